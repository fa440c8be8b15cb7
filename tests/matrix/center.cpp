#include <cmath>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/center.hpp>

#include "cells.hpp"

TEST_CASE("Centred rows and columns sum to zero, and the shifts undo it") {
  ss::Random random(4);
  const auto a = random_integers(random, 300, 200, 900);
  for (const auto by : {ss::CenterBy::rows, ss::CenterBy::cols, ss::CenterBy::both}) {
    const auto [centered, shifts] = ss::center(a, {.by = by});
    REQUIRE(centered.entry_count() == a.entry_count());
    for (const auto [row, col, value] : ss::entries(centered)) {
      const double restored = value + shifts.mean + shifts.rows(row) + shifts.cols(col);
      REQUIRE(restored == Approx(a(row, col)).margin(1e-12));
    }
    const Eigen::MatrixXd cells = centered.values();
    CHECK(cells.rowwise().sum().isZero(1e-7) == (by != ss::CenterBy::cols));
    CHECK(cells.colwise().sum().isZero(1e-7) == (by != ss::CenterBy::rows));
  }
}

TEST_CASE("Damping shrinks the shift of a row with few entries") {
  const auto a = ss::reindex_rows(fruit_colours(), {"apple", "cherry", "lime", "unrated"});
  const auto shifts = ss::center(a, {.by = ss::CenterBy::rows, .damping = 2}).shifts;
  CHECK(shifts.mean == 2.5);
  CHECK(shifts.rows.values().isApprox(Eigen::Vector4d(-2.0 / 4, 0.5 / 3, 1.5 / 3, 0)));

  // At the optimum, what remains in a line is what the damping holds back.
  const auto both = ss::center(a, {.damping = 2});
  const Eigen::MatrixXd cells = both.matrix.values();
  CHECK(cells.rowwise().sum().isApprox(2 * both.shifts.rows.values(), 1e-8));
}

TEST_CASE("Centring copes with nothing to centre, and names a bad entry") {
  CHECK(ss::center(ss::SparseMatrix<>()).shifts.mean == 0);
  const auto constant = ss::transform_values(fruit_colours(), [](double) { return 0.1; });
  CHECK(ss::center(constant).matrix.values().coeffs().isZero(1e-15));
  CHECK_THROWS_WITH(ss::center(matrix_of({{{"a", "b"}, NAN}})), mentions("(a, b)"));
  CHECK_THROWS_WITH(ss::center(constant, {.damping = -1}), mentions("damping"));
}

TEST_CASE("The shifts scale with the entries") {
  const auto shifts = ss::center(fruit_colours()).shifts;
  for (const double scale : {1e-200, 1e200}) {
    const auto scaled = ss::center(fruit_colours() * scale).shifts;
    CHECK((scaled.rows.values() / scale).isApprox(shifts.rows.values()));
  }
}
