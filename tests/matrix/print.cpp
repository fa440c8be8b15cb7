#include <sstream>
#include <string>
#include <utility>

#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/print.hpp>

#include "support/test.hpp"

TEST_CASE("A preview shows labels and tells stored zeros from empty cells") {
  ss::SparseMatrixBuilder<std::string> builder;
  builder.add("café", "warm", 3.6095841);
  builder.add("two\nlines", "cold", 0);
  const auto m = std::move(builder).build();
  std::ostringstream out;
  out << m << m.row("café");
  CHECK(out.str() ==
        "SparseMatrix (2 by 2)\n"
        "           warm      cold\n"
        "café       3.609584  ---\n"
        "two lines  ---       0\n"
        "Vector (2 entries)\n"
        "warm  3.609584\n"
        "cold  0\n");
}

TEST_CASE("A preview shows the columns that fit a line, and at least five") {
  const auto preview = [](int cols, double value) {
    std::ostringstream out;
    out << ss::DenseMatrix<int>(ss::LabelIndex<int>::numbered(500),
                                ss::DenseValues<double>::Constant(500, cols, value));
    return out.str();
  };
  CHECK_THAT(preview(9, 1), mentions("(500 by 9)\n   0  1  2  3  4  5  6  7  8\n"));
  CHECK_THAT(preview(9, 1), mentions("9  1  1  1  1  1  1  1  1  1\n...\n"));
  CHECK_THAT(preview(300, 0.1234567), mentions("  7          ...\n"));

  ss::SparseMatrixBuilder<std::string> builder;
  for (const char letter : std::string("abcdef")) builder.add("row", std::string(40, letter), 1);
  std::ostringstream out;
  out << std::move(builder).build();
  CHECK_THAT(out.str(), mentions("eeee  ...\n"));
}
