#include <cmath>
#include <string>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/category.hpp>
#include <semspace/matrix/product.hpp>

#include "cells.hpp"

namespace {

CellMap product_by_brute_force(const CellMap& a, const CellMap& b) {
  CellMap product;
  for (const auto& [left, x] : a) {
    for (auto at = b.lower_bound({left.second, ""});
         at != b.end() && at->first.first == left.second; ++at) {
      product[{left.first, at->first.second}] += x * at->second;
    }
  }
  return without_zeros(product);
}

}  // namespace

TEST_CASE("Matrix products sum over the inner labels that both have") {
  ss::Random random(2);
  for (int trial = 0; trial < 12; ++trial) {
    const auto a = random_integers(random, 20, 5 + 3 * trial, 25 * trial);
    const auto b = random_integers(random, 18, 1 + 7 * trial, 400);
    const CellMap expected = product_by_brute_force(nonzero_cells(a), nonzero_cells(b));
    REQUIRE(nonzero_cells(a * b) == expected);
    for_each_instruction_set([&] {
      REQUIRE(nonzero_cells(a * ss::to_dense(b)) == expected);
      REQUIRE(nonzero_cells(ss::to_dense(a) * b) == expected);
      REQUIRE(nonzero_cells(ss::to_dense(a) * ss::to_dense(b)) == expected);
    });
  }
}

TEST_CASE("Large products are the same on any number of threads") {
  ss::Random random(3);
  // Narrow and wide rows are put in order by different methods.
  for (const int cols : {40, 100'000}) {
    const auto a = random_integers(random, 20'000, 9000, 30'000);
    const auto b = random_integers(random, 9000, cols, 30'000);
    const CellMap expected = product_by_brute_force(nonzero_cells(a), nonzero_cells(b));
    for (const int threads : {1, 3}) CHECK((nonzero_cells(ss::product(a, b, threads)) == expected));
    if (cols == 40) CHECK((nonzero_cells(ss::product(a, ss::to_dense(b), 3)) == expected));
  }
}

TEST_CASE("A vector multiplies either side by label") {
  const auto check = [](const auto& a) {
    const ss::Vector<> colours({"blue", "red"}, Eigen::Vector2d(9, 2));
    CHECK((a * colours).values() == Eigen::Vector3d(4, 6, 0));
    const ss::Vector<> fruit({"lime", "plum", "apple"}, Eigen::Vector3d(1, 9, -1));
    CHECK((fruit * a).values() == Eigen::Vector2d(3, -2));
    CHECK((a * a.row("apple")).labels().shares_with(a.row_labels()));
  };
  check(fruit_colours());
  check(ss::to_dense(fruit_colours()));
}

TEST_CASE("A category multiplies either side, and refuses a label that is not there") {
  const auto check = [](const auto& a) {
    const ss::Mix<> fruit{"apple", "cherry", {"lime", -0.5}, "apple"};
    CHECK((fruit * a).values() == Eigen::Vector2d(0, 7));
    CHECK((a * ss::Mix<>{"red", {"green", -1}}).values() == Eigen::Vector3d(1, 3, -4));
    const ss::Mix<> misspelt{"aple", "lime"};
    CHECK_THROWS_WITH(misspelt * a, mentions("aple"));
    CHECK((ss::only_known(misspelt, a.row_labels()) * a).values() == a.row("lime").values());
    CHECK_THROWS_WITH((a * ss::Mix<>{{"red", NAN}}), mentions("red"));
  };
  check(fruit_colours());
  check(ss::to_dense(fruit_colours()));
}

TEMPLATE_TEST_CASE("Products with a dense matrix of any width agree with Eigen's", "", float,
                   double) {
  ss::Random random(6);
  const auto a = random_integers(random, 30, 20, 200).cast<TestType>();
  for (const int width : {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, 63, 65, 100, 127, 129, 300}) {
    ss::DenseValues<TestType> cells(a.cols(), width);
    for (auto& cell : cells.reshaped()) cell = static_cast<TestType>(random.below(9));
    const ss::DenseMatrix<std::string, ss::Axis, TestType> b(a.col_labels(), cells);
    const ss::DenseValues<TestType> expected = a.values() * cells;
    for_each_instruction_set([&] {
      REQUIRE(((a * b).values() == expected));
      REQUIRE(((b.transpose() * a.transpose()).transpose().values() == expected));
    });
  }
}

TEST_CASE("An infinity under a label that the other operand lacks is left out of a product") {
  const auto a = matrix_of({{{"r", "both"}, 2}, {{"r", "left"}, INFINITY}});
  const auto b = matrix_of({{{"both", "c"}, 3}, {{"right", "c"}, 1}, {{"other", "c"}, INFINITY}});
  CHECK((a * b)("r", "c") == 6);
  CHECK((ss::to_dense(a) * ss::to_dense(b))("r", "c") == 6);
  CHECK(ss::dot(a.row("r"), b.col("c")) == 6);
}
