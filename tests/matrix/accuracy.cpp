#include <cmath>
#include <limits>
#include <utility>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/category.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/matrix/product.hpp>
#include <semspace/matrix/wrap.hpp>

#include "cells.hpp"

TEST_CASE("Every product in float sums a million tenths to 100,000") {
  constexpr int terms = 1'000'000;
  const auto many = ss::LabelIndex<int>::numbered(terms);
  const ss::LabelIndex<int> one{0};
  const ss::DenseMatrix<int, int, float> row(one, many,
                                             ss::DenseValues<float>::Constant(1, terms, 0.1F));
  const auto column = row.transpose();
  const ss::DenseMatrix<int, int, float> ones(many, one, ss::DenseValues<float>::Ones(terms, 1));
  const auto sparse_row = ss::to_sparse(row);
  const auto sparse_column = sparse_row.transpose();
  const auto sparse_ones = ss::to_sparse(ones);
  const auto x = ones.col(0);

  const auto exact = Approx(100'000).epsilon(1e-6);
  for (const int threads : {1, 3}) {
    CHECK(ss::product(x, sparse_column, threads)(0) == exact);
    CHECK(ss::product(x, column, threads)(0) == exact);
  }
  CHECK((sparse_row * x)(0) == exact);
  CHECK((row * x)(0) == exact);
  CHECK(ss::dot(row.row(0), x) == exact);
  CHECK((sparse_row * sparse_ones)(0, 0) == exact);
  const Eigen::MatrixXf by_cols = row.values();
  CHECK((ss::wrap(by_cols, one, many) * x)(0) == exact);

  const auto near = Approx(100'000).epsilon(3e-5);  // these sum pieces in float
  CHECK((row * ones)(0, 0) == near);
  CHECK((sparse_row * ones)(0, 0) == near);
  CHECK((row * sparse_ones)(0, 0) == near);

  const ss::Mix<int> repeated(100'000, 0);
  CHECK((repeated * sparse_column)(0) == Approx(10'000).epsilon(1e-6));
}

TEMPLATE_TEST_CASE("The least and the largest numbers are normalised", "", float, double) {
  using Limits = std::numeric_limits<TestType>;
  for (const TestType value : {Limits::denorm_min(), Limits::min(), Limits::max()}) {
    const ss::DenseMatrix<int, int, TestType> dense(
        {0, 1}, {0, 1}, ss::DenseValues<TestType>::Constant(2, 2, value));
    const auto sparse = ss::to_sparse(dense);
    const auto expected = Approx(std::sqrt(0.5));
    CHECK(ss::normalize_rows(dense)(1, 0) == expected);
    CHECK(ss::normalize_rows(sparse)(1, 0) == expected);
    CHECK(ss::normalize_cols(sparse)(1, 0) == expected);
    CHECK(ss::normalize_all(sparse)(1, 0) == expected);
  }
}

TEST_CASE("An infinity under a label that a vector lacks is left out of a product") {
  const auto sparse = matrix_of({{{"r", "both"}, 2}, {{"r", "left"}, INFINITY}});
  const ss::Vector<> x({"both"}, Eigen::VectorXd::Constant(1, 3));
  const auto check = [&](const auto& a, const auto& transposed) {
    CHECK((a * x)("r") == 6);
    CHECK((x * transposed)("r") == 6);
    CHECK((a * ss::Mix<>{"both"})("r") == 2);
  };
  const auto wrapped = [](const auto& a) {
    return ss::wrap(Eigen::MatrixXd(a.values()), a.row_labels(), a.col_labels());
  };
  check(sparse, sparse.transpose());
  check(ss::to_dense(sparse), ss::to_dense(sparse.transpose()));
  check(wrapped(sparse), wrapped(sparse.transpose()));
}
