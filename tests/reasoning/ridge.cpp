#include <algorithm>
#include <vector>

#include <Eigen/LU>

#include <semspace/core/random.hpp>
#include <semspace/reasoning/detail/ridge_problem.hpp>
#include <semspace/reasoning/detail/softmax_fit.hpp>

#include "support/test.hpp"

namespace {

ss::DenseValues<double> sparse_noise(ss::Random& random, int rows, int cols) {
  return ss::DenseValues<double>::NullaryExpr(
      rows, cols, [&] { return random.below(3) == 0 ? random.normal() : 0; });
}

}  // namespace

TEST_CASE("The blocked inverse inverts, from the lower triangle alone") {
  ss::Random random(1);
  const int n = GENERATE(1, 96, 200);
  const Eigen::MatrixXd x = sparse_noise(random, n, 5);
  const Eigen::MatrixXd a = x.lazyProduct(x.transpose()) + Eigen::MatrixXd::Identity(n, n);
  ss::DenseValues<double> inverse = a.triangularView<Eigen::Lower>();
  ss::detail::invert_positive_definite(inverse, 2);
  const Eigen::VectorXd v = sparse_noise(random, n, 1).array() + 1;
  CHECK((inverse * (a * v)).isApprox(v, 1e-10));
}

TEST_CASE("Leverage gives the fit of a column by the other columns, exactly and by SVD") {
  ss::Random random(2);
  ss::DenseValues<double> columns = sparse_noise(random, 30, 12);
  columns.leftCols(2).array() += 0.5;  // the SVD leaves out a column with one entry
  const ss::SparseValues<double> sparse = columns.sparseView();
  const auto ridge =
      ss::detail::RidgeProblem<double>(sparse, {.max_exact = GENERATE(0, 12)}).solve(3);

  const Eigen::MatrixXd others = columns.bottomRows(29).transpose();
  const Eigen::VectorXd x = columns.row(0);
  const Eigen::MatrixXd gram = others.transpose() * others + 3 * Eigen::MatrixXd::Identity(29, 29);
  const Eigen::VectorXd expected = others * gram.inverse() * others.transpose() * x;
  const auto row = ss::detail::sparse_row(sparse, 0);
  const double leverage = ridge.leverage(row);
  CHECK(((ridge.fit(row) - leverage * x) / (1 - leverage)).isApprox(expected, 1e-6));
  CHECK(ridge.solve(row).dot(x) == Approx(leverage));
  CHECK(ridge.row_leverage(4) == Approx(ridge.fit(ss::detail::unit_row<double>(4))[4]));
}

TEST_CASE("The softmax has the right derivatives, and its fit is a minimum within the bounds") {
  using Loss = ss::detail::SoftmaxLoss<double>;
  ss::Random random(3);
  std::vector<ss::detail::RankingExample<double>> examples(5);
  std::vector<const ss::detail::RankingExample<double>*> all;
  all.reserve(examples.size());
  for (auto& example : examples) {
    example = {.answers = 2,
               .signals = sparse_noise(random, ss::detail::Signal::count, 6) / 100,
               .multiplicities = Eigen::ArrayXd::LinSpaced(6, 1, 3)};
    all.push_back(&example);
  }
  const ss::detail::CurveWeights<double> start = ss::detail::prior_weights<double>() / 10;
  const Loss loss(all, start);
  for (const int i : {0, 17, 41}) {
    const ss::detail::CurveWeights<double> step = 1e-5 * ss::detail::CurveWeights<double>::Unit(i);
    const Loss up(all, start + step);
    const Loss down(all, start - step);
    CHECK((up.value - down.value) / 2e-5 == Approx(loss.gradient[i]).margin(1e-6));
    CHECK(((up.gradient - down.gradient) / 2e-5).isApprox(loss.hessian.col(i), 1e-4));
  }

  const auto fitted = ss::detail::fit_softmax<double>(all, start, start, 1);
  const Eigen::VectorXd gradient = Loss(all, fitted).gradient + (fitted - start).transpose();
  for (int i = 0; i < ss::detail::weight_count; ++i) {
    const bool bounded = ss::detail::curve_priors[i / ss::detail::knots_per_signal].increasing;
    if (bounded) CHECK(fitted[i] >= 0);
    CHECK((bounded && fitted[i] == 0 ? std::min(gradient[i], 0.0) : gradient[i]) ==
          Approx(0).margin(0.1));
  }
}
