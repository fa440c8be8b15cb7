#include <cmath>
#include <string>
#include <utility>

#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/normalize.hpp>

#include "cells.hpp"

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

TEST_CASE("A line is normalised whatever the scale of the others") {
  const auto a = matrix_of({{{"huge", "x"}, 1e200}, {{"plain", "y"}, 2}, {{"tiny", "z"}, -1e-200}});
  const CellMap signs{{{"huge", "x"}, 1}, {{"plain", "y"}, 1}, {{"tiny", "z"}, -1}};
  CHECK(nonzero_cells(ss::normalize_rows(a)) == signs);
  CHECK(nonzero_cells(ss::normalize_cols(a)) == signs);
  CHECK(nonzero_cells(ss::normalize_rows(ss::to_dense(a))) == signs);
  CHECK(ss::normalize_all(a)("tiny", "z") == Approx(-1));
}

TEST_CASE("Normalising names an entry that is not finite") {
  const auto a = matrix_of({{{"a", "x"}, 1}, {{"b", "x"}, GENERATE(NAN, INFINITY)}});
  CHECK_THROWS_WITH(ss::normalize_all(a), mentions("(b, x)"));
  CHECK_THROWS_WITH(ss::normalize_cols(a.cast<float>()), mentions("(b, x)"));
  CHECK_THROWS_WITH(ss::normalize_rows(ss::to_dense(a)), mentions("(b, x)"));
}

TEST_CASE("Threads share the work of normalising") {
  ss::Random random(13);
  const auto a = random_integers(random, 800, 300, 90'000);
  CHECK(ss::normalize_all(a, 3).values().isApprox(ss::normalize_all(a, 1).values()));
  CHECK(ss::normalize_rows(ss::to_dense(a), 3)
            .values()
            .isApprox(ss::to_dense(ss::normalize_rows(a, 3)).values()));
}
