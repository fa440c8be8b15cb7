#include <cmath>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/space/print.hpp>
#include <semspace/space/views.hpp>

#include "space/fixtures.hpp"
#include "support/test.hpp"

namespace {

// Views ask nothing of their factors but their shapes, so these need not be orthonormal.
template <class Scalar = double>
ss::Svd<int, int, Scalar> some_factors() {
  return {{int_labels(300), normal_values<Scalar>(300, 9, 1)},
          Eigen::VectorX<Scalar>::LinSpaced(9, 20, 1),
          {int_labels(410), normal_values<Scalar>(410, 9, 2)}};
}

template <class Scalar>
Eigen::MatrixXd scaled(const ss::DenseMatrix<int, ss::Axis, Scalar>& factor,
                       const Eigen::VectorX<Scalar>& s) {
  return factor.values().template cast<double>() * s.template cast<double>().asDiagonal();
}

Eigen::MatrixXd cosines_of(const Eigen::MatrixXd& rows, double min_length = 0) {
  const Eigen::VectorXd divisors = rows.rowwise().norm().cwiseMax(min_length);
  const Eigen::MatrixXd unit = divisors.cwiseInverse().asDiagonal() * rows;
  return unit * unit.transpose();
}

// Every way into a view gives the cells of `expected`.
template <class Scalar>
void check_view(const ss::ProductView<int, int, Scalar>& view, const Eigen::MatrixXd& expected) {
  REQUIRE(view.to_dense().values().template cast<double>().isApprox(expected, 1e-6));
  CHECK(view(1003, 1007) == Approx(expected(3, 7)));
  CHECK(view.transpose()(1007, 1003) == Approx(expected(3, 7)));
  CHECK(view.row(1003)(1007) == view(1003, 1007));
  CHECK(view.col(1007).to_dense().values().template cast<double>().isApprox(expected.col(7), 1e-6));
  for (const int i : {5, 6, 7}) {
    check_same_ranking(view.row(first_label + i).top(7), sorted_top(expected.row(i), 7));
    check_same_ranking(view.col(first_label + i).top(7), sorted_top(expected.col(i), 7));
  }
  auto lowest = sorted_top(-expected.row(2), 4);
  for (auto& entry : lowest) entry.score *= -1;
  check_same_ranking(view.row(1002).bottom(4), lowest);
  CHECK(view.top_each({1004, 1001}, 3)[1] == view.row(1001).top(3));

  check_same_ranking(view.mix_rows({1001, {1002, 2.5}, {1009, -1}}).top(5),
                     sorted_top(expected.row(1) + 2.5 * expected.row(2) - expected.row(9), 5));
  const ss::Vector<int> weights({1009, 7, 1002, 1003}, Eigen::Vector4d(-1, 5, 2.5, 0));
  check_same_ranking(view.mix_rows(weights).top(5),
                     view.mix_rows({{1002, 2.5}, {1009, -1}}).top(5));
  check_same_ranking(view.mix_cols({1001, 1002, 1003}).top(5),
                     sorted_top(expected.middleCols(1, 3).rowwise().sum(), 5));

  const auto part = view.select_rows({1009, 1002}).filter_cols([](int j) { return j % 100 == 3; });
  CHECK(part.rows() == 2);
  CHECK(part.to_dense().values()(1, 2) == Approx(expected(2, 203)));
  CHECK(part.col(1103)(1009) == Approx(expected(9, 103)));
}

}  // namespace

TEMPLATE_TEST_CASE("The views of an SVD are the products that they stand for", "", float, double) {
  const auto f = some_factors<TestType>();
  const Eigen::MatrixXd us = scaled(f.u, f.s);
  const Eigen::MatrixXd vs = scaled(f.v, f.s);
  check_view(ss::reconstruct(f), us * f.v.values().template cast<double>().transpose());
  check_view(ss::similarity(f), us * us.transpose());
  check_view(ss::col_similarity(f), vs * vs.transpose());
  check_view(ss::cosine_similarity(f), cosines_of(us));
  check_view(ss::col_cosine_similarity(f), cosines_of(vs));
  check_view(ss::cosine_similarity(f, {.min_length = 35}), cosines_of(us, 35));
}

TEST_CASE("A tall view is formed in several bands, and equal columns stay equal") {
  const auto left = normal_values<double>(2100, 7, 1);
  const ss::DenseValues<double> right = normal_values<double>(1, 7, 2).replicate(251, 1);
  const ss::ProductView<int> view({int_labels(2100), left}, Eigen::VectorXd::Ones(7),
                                  {int_labels(251), right});
  for_each_instruction_set([&] {
    const ss::DenseValues<double> cells = view.to_dense(2).values();
    CHECK(cells.isApprox(left * right.transpose()));
    CHECK(cells == cells.col(0).replicate(1, 251));
  });
}

TEST_CASE("Float cells are formed even if their terms are too large for floats") {
  const auto u = some_factors<float>().u;
  const Eigen::VectorXd weights = Eigen::VectorXd::Constant(u.cols(), 1e50);
  const ss::DenseValues<float> tiny = u.values() * 1e-30F;
  const ss::ProductView<int, int, float> view(u, weights, {u.row_labels(), tiny});
  const Eigen::MatrixXd expected =
      1e50 * u.values().cast<double>() * tiny.cast<double>().transpose();
  CHECK(view.to_dense().values().cast<double>().isApprox(expected, 1e-6));
}

TEST_CASE("Shifts and column means are added to the cells") {
  auto f = some_factors();
  const Eigen::VectorXd row_shifts = 30 * normal_values<double>(300, 1, 3);
  f.col_means = 30 * normal_values<double>(410, 1, 4);
  Eigen::MatrixXd expected = scaled(f.u, f.s) * f.v.values().transpose();
  expected.rowwise() += f.col_means.transpose();
  check_view(ss::reconstruct(f), expected);

  expected.colwise() += row_shifts;
  const ss::ProductView view(f.u, f.s, f.v, {.rows = row_shifts, .cols = f.col_means});
  check_view(view, expected);
  CHECK(view.row_for(f.u.values().row(8), row_shifts[8]).top(5) == view.row(1008).top(5));
  CHECK(view.col_for(f.v.row(1008), f.col_means[8]).top(5) == view.col(1008).top(5));
}

TEST_CASE("A view shares its factors, and its rows outlive it") {
  const auto f = some_factors();
  CHECK(ss::reconstruct(f).right().values().data() == f.v.values().data());
  CHECK(ss::cosine_similarity(f).left().values().data() == f.u.values().data());
  const auto row = ss::similarity(some_factors()).row(1004);
  CHECK(row.top(3) == ss::similarity(f).row(1004).top(3));
}

TEST_CASE("A new row of a cosine view is divided by its length") {
  const auto f = some_factors();
  const auto view = ss::cosine_similarity(f);
  check_same_ranking(view.row_for(7 * f.u.values().row(8)).top(5), view.row(1008).top(5));
  CHECK(view.row_for(Eigen::VectorXd::Zero(9)).to_dense().values().isZero(0));
}

TEST_CASE("A row of zeros has cosine 0, and a tiny or huge row keeps its direction") {
  const double size = GENERATE(5e-324, 1e-17, 1e308);
  const ss::Svd<> f{{{"a", "empty", "b"}, ss::DenseValues<double>{{1, 1}, {0, 0}, {size, size}}},
                    Eigen::Vector2d(2, 1),
                    {}};
  const auto cosines = ss::cosine_similarity(f);
  const Eigen::Vector3d real(1, 0, 1);
  CHECK(cosines.to_dense().values().isApprox(real * real.transpose()));
  CHECK(cosines("b", "b") == Approx(1));
  CHECK(cosines("b", "empty") == 0);
  CHECK(cosines.row_for(f.u.row("b"))("b") == Approx(1));
  CHECK(ss::cosine_similarity(f.u, Eigen::Vector2d::Zero()).to_dense().values().isZero(0));
  CHECK(ss::cosine_similarity(f.u, Eigen::Vector2d(1e300, 1))("a", "a") == 1);
}

TEST_CASE("A lazy row ranks under a filter, and without labels that are known") {
  const auto row = ss::reconstruct(some_factors()).row(1000);
  const auto best = row.top(5);
  CHECK(row.without({best[1].label, 7, best[0].label}).top(3) ==
        ss::Ranking<int>(best.begin() + 2, best.end()));
  CHECK(row.top(1, {.filter = [&](int label) { return label != best[0].label; }})[0] == best[1]);
  CHECK(row.top(9, {.min_score = best[4].score}) == best);
  const auto worst = row.bottom(5, 1);
  CHECK(row.bottom(2, {.min_score = worst[3].score}) == ss::Ranking<int>{worst[3], worst[4]});
}

TEST_CASE("Lazy rows of one view are ranked as a batch") {
  const auto view = ss::reconstruct(some_factors());
  const std::vector rows{view.mix_rows({1001, 1002}), -view.row(1003),
                         view.row(1004).without({view.row(1004).top(1)[0].label})};
  CHECK(ss::top_each(rows, 3) == std::vector{rows[0].top(3), rows[1].top(3), rows[2].top(3)});
  CHECK_THROWS_WITH(ss::top_each(std::vector{rows[0], view.col(1000)}), mentions("one view"));
}

TEST_CASE("A moved-from view or row is empty") {
  auto view = ss::cosine_similarity(some_factors());
  auto row = view.row(1000);
  const auto kept = std::pair(std::move(view), std::move(row));
  CHECK(view.to_dense().rows() == 0);  // NOLINT(bugprone-use-after-move)
  CHECK(row.bottom(3).empty());        // NOLINT(bugprone-use-after-move)
  CHECK(kept.second.size() == 300);
}

TEST_CASE("Bad input to a view is named") {
  const auto f = some_factors();
  using View = ss::ProductView<int>;
  const Eigen::VectorXd nans = f.s * std::nan("");
  CHECK_THROWS_WITH(ss::reconstruct(f)(1000, 77), mentions("77"));
  CHECK_THROWS_WITH(ss::reconstruct(f).select_cols({77}), mentions("77"));
  CHECK_THROWS_WITH(ss::reconstruct(f).row_for(f.s.head(3)), mentions("9 dimensions"));
  CHECK_THROWS_WITH(ss::reconstruct(f).row_for(f.s, nans[0]), mentions("shift"));
  CHECK_THROWS_WITH(View(f.u, f.s.head(3), f.v), mentions("9 weights"));
  CHECK_THROWS_WITH(View(f.u, nans, f.v), mentions("not finite"));
  CHECK_THROWS_WITH(View(f.u, f.s, ss::truncate(f, 2).v), mentions("right factor"));
  CHECK_THROWS_WITH(View(f.u, f.s, f.v, {.cols = f.s}), mentions("410 column shifts"));
  CHECK_THROWS_WITH(ss::cosine_similarity(f, {.min_length = -1}), mentions("min_length"));
}

TEST_CASE("Views and their rows print previews") {
  const ss::DenseMatrix<> factor({"a", "b"}, ss::DenseValues<double>{{1}, {2}});
  const ss::ProductView view(factor, Eigen::VectorXd::Constant(1, 3), factor);
  std::ostringstream out;
  out << view << view.row("b");
  CHECK(out.str() ==
        "ProductView (2 by 2)\n   a  b\na  3  6\nb  6  12\nVector (2 entries)\na  6\nb  12\n");
}
