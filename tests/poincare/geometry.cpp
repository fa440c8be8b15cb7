#include <cmath>
#include <limits>

#include <semspace/core/random.hpp>
#include <semspace/poincare/geometry.hpp>

#include "support/test.hpp"

namespace {

ss::BallVector random_direction(ss::Random& random) {
  return ss::BallVector::NullaryExpr(4, [&] { return random.normal(); }).normalized();
}

ss::BallVector point_with_gap(double gap, ss::Random& random) {
  return std::sqrt(1 - gap) * random_direction(random);
}

}  // namespace

TEST_CASE("distances from the origin have their known values") {
  const Eigen::Vector2d origin(0, 0);
  CHECK(ss::poincare_distance(origin, Eigen::Vector2d(0.5, 0)) ==
        Approx(std::log(3)).epsilon(1e-14));
  CHECK(ss::poincare_distance(origin, Eigen::Vector2d(0.99999, 0)) ==
        Approx(12.20607).margin(5e-6));
  CHECK(ss::poincare_distance(origin, Eigen::Vector2d(1e-20, 0)) == Approx(2e-20).epsilon(1e-14));
  // 1 - x² = 2^-44 - 2^-90, whose second term a plain product loses.
  CHECK(ss::rim_gap(Eigen::Vector2d(1 - 0x1p-45, 0)) == 0x1p-44 - 0x1p-90);
}

TEST_CASE("the laws of the ball hold from the origin to a gap of 1e-6") {
  const double gap_x = GENERATE(1.0, 0.5, 1e-2, 1e-4, 1e-6);
  const double gap_y = GENERATE(0.9, 1e-3, 1e-6);
  CAPTURE(gap_x, gap_y);
  ss::Random random(7);
  for (int trial = 0; trial < 20; ++trial) {
    const auto x = point_with_gap(gap_x, random);
    const auto y = point_with_gap(gap_y, random);
    const auto z = point_with_gap(0.3, random);
    const double d = ss::poincare_distance(x, y);
    const auto close_to = [](double value) { return Approx(value).epsilon(1e-7); };

    // A metric, which translations preserve.
    REQUIRE(ss::poincare_distance(x, x) == 0);
    REQUIRE(ss::poincare_distance(y, x) == d);
    REQUIRE(d <= ss::poincare_distance(x, z) + ss::poincare_distance(z, y));
    REQUIRE(ss::poincare_distance(ss::mobius_add(z, x), ss::mobius_add(z, y)) == close_to(d));

    // Identity, inverse and left cancellation.
    REQUIRE((ss::mobius_add(x, ss::BallVector::Zero(4)) - x).norm() < 1e-15);
    REQUIRE(ss::mobius_add(-x, x).norm() == 0);
    REQUIRE((ss::mobius_add(-x, ss::mobius_add(x, y)) - y).norm() < 1e-14 / gap_x);

    // The logarithm has the distance as its length, and the exponential undoes it.
    const auto v = ss::log_map(x, y);
    REQUIRE(2 * v.norm() / gap_x == close_to(d));
    REQUIRE((ss::exp_map(x, v) - y).norm() < 1e-14 / gap_x);

    // A geodesic has constant speed, and is the exponential's path.
    const double t = random.uniform();
    const auto between = ss::geodesic(x, y, t);
    REQUIRE(ss::poincare_distance(x, between) == close_to(t * d));
    REQUIRE(ss::poincare_distance(between, y) == close_to((1 - t) * d));
    REQUIRE((ss::exp_map(x, t * v) - between).norm() < 1e-14 / gap_x);

    // Central differences give the gradient, and the exponential's velocity at zero.
    const auto along = random_direction(random);
    const double h = 1e-3 * gap_x * std::min(1.0, d);
    const double rise =
        ss::poincare_distance(x + h * along, y) - ss::poincare_distance(x - h * along, y);
    REQUIRE(rise / (2 * h) ==
            Approx(ss::poincare_distance_gradient(x, y).dot(along)).margin(1e-4 / gap_x));
    const ss::BallVector moved = ss::exp_map(x, h * along) - ss::exp_map(x, -h * along);
    REQUIRE((moved / (2 * h) - along).norm() < 1e-4);
  }
}

TEST_CASE("nearer to the rim, results stay finite and inside") {
  ss::Random random(8);
  const double gap = GENERATE(1e-9, 1e-13, 2e-15);
  for (int trial = 0; trial < 50; ++trial) {
    const auto x = point_with_gap(gap, random);
    const auto y = trial == 0 ? x : point_with_gap(gap, random);
    REQUIRE(std::isfinite(ss::poincare_distance(x, y)));
    REQUIRE(ss::log_map(x, y).allFinite());
    REQUIRE(ss::poincare_distance_gradient(x, y).allFinite());
    REQUIRE(ss::rim_gap(ss::mobius_add(x, y)) > 0);
    REQUIRE(ss::rim_gap(ss::exp_map(x, 1e300 * y)) > 0);
    REQUIRE(ss::rim_gap(ss::exp_map(x, -y)) > 0);
    REQUIRE(ss::rim_gap(ss::geodesic(x, y, random.uniform())) > 0);
  }
}

TEST_CASE("the geometry refuses what is no point of the ball") {
  const Eigen::Vector2d x(0.1, 0.2);
  const Eigen::Vector2d not_a_number(std::numeric_limits<double>::quiet_NaN(), 0);
  CHECK_THROWS_WITH(ss::poincare_distance(x, Eigen::Vector2d(1, 0)), mentions("norm 1"));
  CHECK_THROWS_AS(ss::mobius_add(x, not_a_number), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::exp_map(x, not_a_number), ss::InvalidArgument);
  CHECK_THROWS_WITH(ss::log_map(x, Eigen::Vector3d(0, 0, 0)), mentions("expected 2 coordinates"));
  CHECK_THROWS_WITH(ss::geodesic(x, x, 1.5), mentions("1.5"));
}
