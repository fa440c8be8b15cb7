#include <string>
#include <utility>

#include <semspace/matrix/wrap.hpp>

#include "cells.hpp"

TEST_CASE("Any layout of Eigen matrix is wrapped in place") {
  const auto fruit = fruit_colours();
  const auto check = [&](const auto& a) {
    CHECK(a("cherry", "red") == 3);
    CHECK(a.row("apple").values() == Eigen::Vector2d(1, 2));
    CHECK(a.col("green").values() == Eigen::Vector3d(1, 0, 4));
    CHECK((a * ss::Mix<>{"red", "green"}).values() == Eigen::Vector3d(3, 3, 4));
    CHECK((ss::Mix<>{"apple", "lime"} * a).values() == Eigen::Vector2d(5, 2));
    CHECK(nonzero_cells(a.copy()) == nonzero_cells(fruit));
  };
  const auto& rows = fruit.row_labels();
  const auto& cols = fruit.col_labels();

  const Eigen::MatrixXd dense = fruit.values();
  CHECK(&ss::wrap(dense, rows, cols).values() == &dense);
  check(ss::wrap(dense, rows, cols));
  check(ss::wrap(Eigen::MatrixXd::Map(dense.data(), 3, 2), rows, cols));

  Eigen::SparseMatrix<double> sparse = fruit.values();
  check(ss::wrap(Eigen::Map<const Eigen::SparseMatrix<double>>(
                     3, 2, 4, sparse.outerIndexPtr(), sparse.innerIndexPtr(), sparse.valuePtr()),
                 rows, cols));
  const double* stored = sparse.valuePtr();
  const auto taken = ss::wrap(std::move(sparse), rows, cols);
  CHECK(taken.values().valuePtr() == stored);
  check(taken);
  CHECK_THROWS_WITH(ss::wrap(dense, cols, rows), mentions("row labels"));
}

TEST_CASE("The library's own layouts are wrapped as its own matrices") {
  const auto fruit = fruit_colours();
  const ss::SparseMatrix<> sparse =
      ss::wrap(fruit.values(), fruit.row_labels(), fruit.col_labels());
  CHECK(&sparse.values() == &fruit.values());

  ss::DenseValues<double> values = fruit.values();
  const double* stored = values.data();
  const ss::DenseMatrix<std::string, std::string> dense =
      ss::wrap(std::move(values), fruit.row_labels(), fruit.col_labels());
  CHECK(dense.values().data() == stored);
}
