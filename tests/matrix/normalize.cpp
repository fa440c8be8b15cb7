#include <cmath>
#include <string>
#include <utility>

#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/normalize.hpp>

#include "support/test.hpp"

TEST_CASE("Normalising ignores scale, and leaves empty rows at zero") {
  const double scale = GENERATE(1.0, 1e-200, 1e200);
  ss::SparseMatrixBuilder<std::string> builder;
  builder.add("a", "x", 3 * scale);
  builder.add("a", "y", 4 * scale);
  builder.add("b", "y", -3 * scale);
  builder.add("zero", "z", 0);
  builder.add_row("empty");
  const auto m = std::move(builder).build();

  CHECK(ss::normalize_rows(m)("a", "x") == Approx(0.6));
  CHECK(ss::normalize_cols(m)("b", "y") == Approx(-0.6));
  CHECK(ss::normalize_all(m)("a", "x") == Approx(3 / std::sqrt(5 * 3)));
  for (const auto& result : {ss::normalize_rows(m), ss::normalize_cols(m), ss::normalize_all(m)}) {
    CHECK(result.row("zero").values().isZero(0));
    CHECK(result.row("empty").values().isZero(0));
  }

  const auto dense = ss::normalize_rows(ss::DenseMatrix<>(m.row_labels(), m.values().toDense()));
  CHECK(dense("a", 1) == Approx(0.8));
  CHECK(dense.row("zero").values().isZero(0));
}
