#include <cmath>
#include <utility>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/product.hpp>

#include "cells.hpp"

TEST_CASE("Sums and element-wise products match cells by label") {
  ss::Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const auto a = random_integers(random, 12, 9, 3 * trial);
    const auto b = random_integers(random, 8, 15, trial % 7 * 20);
    const CellMap in_a = nonzero_cells(a);
    CellMap sum = in_a;
    CellMap difference = in_a;
    CellMap product;
    for (const auto& [at, value] : nonzero_cells(b)) {
      sum[at] += value;
      difference[at] -= value;
      if (in_a.contains(at)) product[at] = in_a.at(at) * value;
    }
    const auto check = [&](const auto& x, const auto& y) {
      REQUIRE(nonzero_cells(x + y) == without_zeros(sum));
      REQUIRE(nonzero_cells(x - y) == without_zeros(difference));
      REQUIRE(nonzero_cells(-y + x) == without_zeros(difference));
      REQUIRE(nonzero_cells(ss::elementwise_product(x, y)) == product);
      REQUIRE(nonzero_cells((3 * x + x * 5) / 8) == in_a);
    };
    check(a, b);
    check(ss::to_dense(a), ss::to_dense(b));
  }
}

TEST_CASE("A sum has the first operand's labels, then the second's") {
  const auto a = fruit_colours();
  const auto sum = a + matrix_of({{{"banana", "red"}, 1}, {{"lime", "green"}, -4}});
  CHECK(sum.row_labels() == ss::LabelIndex<>{"apple", "cherry", "lime", "banana"});
  CHECK(sum.col_labels().shares_with(a.col_labels()));
  CHECK(sum.entry_count() == 5);
  CHECK(a.rows() == 3);
}

TEST_CASE("Reindexing fills, drops, and shares where the labels agree") {
  const auto a = fruit_colours();
  const auto moved = ss::reindex(a, {"lime", "plum", "apple"}, {"red", "green"});
  CHECK(moved.values().toDense() == Eigen::Matrix<double, 3, 2>{{0, 4}, {0, 0}, {2, 1}});
  CHECK(&ss::reindex(a, {"apple", "cherry", "lime"}, {"green", "red"}).values() == &a.values());
}

TEST_CASE("Values are transformed and converted without changing their cells") {
  const auto a = fruit_colours();
  const auto plus_one = [](double value) { return value + 1; };
  CHECK(ss::transform_values(a, plus_one)("lime", "red") == 0);
  CHECK(ss::transform_values(a, plus_one)("lime", "green") == 5);
  CHECK(ss::transform_values(ss::to_dense(a), plus_one)("lime", "red") == 1);
  CHECK(ss::to_sparse(ss::to_dense(a * 1e-300)).entry_count() == 4);
  CHECK(ss::to_sparse(ss::to_dense(a * NAN)).entry_count() == 4);
}

TEST_CASE("Vectors are matched by label") {
  const ss::Vector<> x({"a", "b"}, Eigen::Vector2d(1, 2));
  const ss::Vector<> y({"c", "b", "d"}, Eigen::Vector3d(4, 3, 5));
  CHECK((x + y).labels() == ss::LabelIndex<>{"a", "b", "c", "d"});
  CHECK((x + y).values() == Eigen::Vector4d(1, 5, 4, 5));
  CHECK((2 * x - y / 2).values() == Eigen::Vector4d(2, 2.5, -2, -2.5));
  CHECK(ss::elementwise_product(x, y).values() == Eigen::Vector4d(0, 6, 0, 0));
  CHECK(ss::dot(x, y) == 6);
  CHECK(ss::dot(y, x) == 6);
}

TEST_CASE("Large sums agree with Eigen's on any number of threads") {
  ss::Random random(7);
  const auto a = random_integers(random, 700, 300, 60'000);
  const auto shuffled = random_integers(random, 700, 300, 90'000);
  const auto b = ss::reindex(shuffled, a.row_labels(), a.col_labels(), 1);
  using Values = ss::SparseValues<double>;
  for (const int threads : {1, 2, 5}) {
    CHECK(same_entries(ss::sum(a, shuffled, threads).values(), Values(a.values() + b.values())));
    CHECK(same_entries(ss::difference(a, a * 3, threads).values(), Values(a.values() * -2)));
    CHECK(same_entries(ss::elementwise_product(b, a, threads).values(),
                       Values(a.values().cwiseProduct(b.values()))));
    CHECK(same_entries(a.transpose(threads).values(), Values(a.values().transpose())));
  }
}

TEST_CASE("A sum's second operand may only extend the labels of the first, or be empty") {
  const auto a = fruit_colours();
  const auto wider = ss::reindex(a, {"apple", "cherry", "lime", "plum"}, {"green", "red", "blue"});
  CHECK(nonzero_cells(a + wider) == nonzero_cells(a * 2));
  CHECK(nonzero_cells(wider + a) == nonzero_cells(a * 2));
  CHECK((a.col("red") + wider.col("red")).values() == Eigen::Vector4d(4, 6, 0, 0));
  CHECK(nonzero_cells(a + ss::SparseMatrix<>()) == nonzero_cells(a));
  CHECK(nonzero_cells(ss::SparseMatrix<>() + a) == nonzero_cells(a));
}

TEMPLATE_TEST_CASE("Dense kernels agree with Eigen at any size, on any threads", "", float,
                   double) {
  ss::Random random(12);
  for (const auto& [rows, cols] :
       {std::pair(0, 3), {3, 0}, {1, 1}, {7, 19}, {67, 5}, {2501, 131}}) {
    ss::DenseValues<TestType> cells(rows, cols);
    for (auto& cell : cells.reshaped()) cell = static_cast<TestType>(random.below(5));
    const ss::DenseMatrix<int, ss::Axis, TestType> a(ss::LabelIndex<int>::numbered(rows), cells);
    const ss::Vector<int, TestType> x(a.row_labels(), cells.rowwise().sum() / 1024);
    const ss::Vector<int, TestType> all(ss::LabelIndex<int>::numbered(cells.size()),
                                        cells.reshaped());
    for_each_instruction_set([&] {
      CHECK((ss::sum(a, ss::quotient(a, 2, 3), 3).values() == cells * 1.5));
      CHECK((a.transpose(3).values() == cells.transpose()));
      CHECK((a.template cast<float>(3).values() == cells.template cast<float>()));
      CHECK((ss::to_dense(ss::to_sparse(a), 3).values() == cells));
      CHECK(ss::dot(all, all) == cells.squaredNorm());
      const Eigen::VectorX<TestType> expected = cells.transpose() * x.values();
      CHECK(ss::product(x, a, 3).values().isApprox(expected));
      CHECK(ss::product(x, ss::to_sparse(a), 3).values().isApprox(expected));
    });
  }
}
