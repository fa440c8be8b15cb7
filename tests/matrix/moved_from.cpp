#include <utility>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/matrix/product.hpp>
#include <semspace/matrix/stack.hpp>
#include <semspace/matrix/wrap.hpp>

#include "cells.hpp"

// NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is what is tested

TEST_CASE("A moved-from matrix or vector is empty") {
  const auto check = [](auto a) {
    auto x = a.row("apple");
    auto other = a.col("red");
    other = std::move(x);
    const auto kept = std::move(a);
    CHECK(x.size() == 0);
    CHECK(x.top(3).empty());
    CHECK((x + other).values() == other.values());
    CHECK((a * other).size() == 0);
    CHECK(ss::normalize_rows(a).rows() == 0);
    CHECK(nonzero_cells(a + kept) == nonzero_cells(kept));
    CHECK(nonzero_cells(ss::stack_rows(a, kept)) == nonzero_cells(kept));
    CHECK(nonzero_cells(ss::stack_cols(kept, a)) == nonzero_cells(kept));
  };
  check(fruit_colours());
  check(ss::to_dense(fruit_colours()));
}

TEST_CASE("A builder starts afresh once it has built") {
  ss::SparseMatrixBuilder<> builder;
  builder.add("a", "x", 1);
  CHECK(std::move(builder).build().rows() == 1);
  builder.add("b", "y", 2);
  CHECK(nonzero_cells(std::move(builder).build()) == CellMap{{{"b", "y"}, 2}});
}

TEST_CASE("A moved-from wrapper of a map throws, since a map cannot be empty") {
  const Eigen::MatrixXd cells = Eigen::MatrixXd::Ones(1, 1);
  auto a = ss::wrap(Eigen::MatrixXd::Map(cells.data(), 1, 1), ss::LabelIndex<>{"a"},
                    ss::LabelIndex<>{"x"});
  const auto kept = std::move(a);
  CHECK(kept("a", "x") == 1);
  CHECK_THROWS_WITH(a.rows(), mentions("moved from"));
}

// NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
