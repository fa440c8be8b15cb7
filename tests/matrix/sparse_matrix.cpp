#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/dense_matrix.hpp>

#include "support/test.hpp"

TEST_CASE("A built matrix holds the sums of its cells") {
  ss::Random random(1);
  ss::SparseMatrixBuilder<int, std::string> builder;
  std::map<std::pair<int, std::string>, double> oracle;
  for (int i = 0; i < 60'000; ++i) {
    const auto row = static_cast<int>(1000 - 3 * random.below(600));
    const auto col = std::to_string(random.below(50));
    const double value = random.normal();
    builder.add(row, col, value);
    oracle[{row, col}] += value;
  }
  const auto m = std::move(builder).build();
  const auto transposed = m.transpose();
  const auto rounded = m.cast<float>();
  REQUIRE(m.entry_count() == std::ssize(oracle));
  CHECK(transposed.col_labels().shares_with(m.row_labels()));
  for (const auto& [cell, sum] : oracle) {
    REQUIRE(m(cell.first, cell.second) == sum);
    REQUIRE(transposed(cell.second, cell.first) == sum);
    REQUIRE(rounded(cell.first, cell.second) == static_cast<float>(sum));
  }
}

TEST_CASE("Repeated cells are summed, replaced, averaged or refused") {
  const auto build = [](ss::Repeats repeats) {
    ss::SparseMatrixBuilder<std::string> builder({.repeats = repeats});
    for (const double value : {1, 8, 3}) builder.add("apple", "red", value);
    return std::move(builder).build()("apple", "red");
  };
  CHECK(build(ss::Repeats::sum) == 12);
  CHECK(build(ss::Repeats::replace) == 3);
  CHECK(build(ss::Repeats::average) == 4);
  CHECK_THROWS_WITH(build(ss::Repeats::refuse), mentions("(apple, red)"));
}

TEST_CASE("Sums in a float matrix do not stall at 2^24") {
  ss::SparseMatrixBuilder<int, int, float> builder;
  builder.add(0, 0, 1U << 24U);
  for (int i = 0; i < 100; ++i) builder.add(0, 0, 1);
  const auto m = std::move(builder).build();
  CHECK(m(0, 0) == (1U << 24U) + 100);
}

TEST_CASE("Rows and columns are labelled vectors, and integer labels are not positions") {
  ss::SparseMatrixBuilder<int> builder;
  builder.add(1, 2, 5);
  builder.add(1, 1, -4);
  builder.add(0, 0, 0);
  builder.add_row(9);
  const auto m = std::move(builder).build();
  CHECK(m.entry_count() == 3);
  CHECK(m(0, 0) == 0);
  CHECK(m.values().coeff(0, 0) == 5);
  CHECK(m.row(1).top(9) == ss::Ranking<int>{{2, 5}, {0, 0}, {1, -4}});
  CHECK(m.col(1).bottom(2) == ss::Ranking<int>{{1, -4}, {0, 0}});
  CHECK((-m.row(1))(1) == 4);
  CHECK(m.row(9).top(0).empty());
  CHECK_THROWS_WITH(m(2, 0), mentions("\"2\""));
}

TEST_CASE("100,000 by 100,000 with only its last cell set") {
  const auto labels = ss::LabelIndex<int>::numbered(100'000);
  ss::SparseMatrixBuilder<int> builder(labels, labels);
  builder.add(99'999, 99'999, 7);
  const auto m = std::move(builder).build();
  CHECK(m.row_labels().shares_with(labels));
  CHECK(m.transpose().col(99'999).top(1) == ss::Ranking<int>{{99'999, 7}});
}

TEST_CASE("An Eigen matrix takes labels without being copied") {
  const ss::LabelIndex<std::string> labels{"a", "b"};
  ss::SparseValues<double> values(2, 2);
  values.setIdentity();
  const double* address = values.valuePtr();
  CHECK_THROWS_WITH(ss::SparseMatrix<>({"a"}, labels, values), mentions("2 row labels"));
  const ss::SparseMatrix<> m(labels, labels, std::move(values));
  CHECK(m.values().valuePtr() == address);
  CHECK(ss::SparseMatrix<>({"x", "y"}, labels, m.shared_values()).values().valuePtr() == address);
  CHECK(ss::SparseMatrix<>().rows() == 0);
}

TEST_CASE("A dense matrix numbers its axes") {
  const ss::DenseMatrix<> m({"cat", "dog"}, ss::DenseValues<double>{{1, 2, 3}, {6, 5, 4}});
  CHECK(m("dog", 2) == 4);
  CHECK(m.col(0).top(1) == ss::Ranking<>{{"dog", 6}});
  CHECK(labels_of(m.row("cat").top(2)) == std::vector<int>{2, 1});
  CHECK(m.transpose().cast<float>()(1, "dog") == 5);
  CHECK_THROWS_AS(m("cat", 3), ss::UnknownLabel);
}
