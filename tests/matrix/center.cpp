#include <cmath>
#include <utility>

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

TEST_CASE("Rows that are linked only through a long band are centred all the same") {
  const int width = GENERATE(2, 6);
  const double damping = GENERATE(0.0, 1e-6);
  ss::Random random(10);
  ss::SparseMatrixBuilder<int> builder;
  for (int row = 0; row < 5000; ++row) {
    // The gap makes two parts that nothing connects.
    const int first = row < 3000 ? row : row + 10;
    for (int col = first; col < first + width; ++col) builder.add(row, col, random.normal());
  }
  const auto [centered, shifts] = ss::center(std::move(builder).build(), {.damping = damping});
  const auto& cells = centered.values();
  const Eigen::VectorXd row_sums = cells * Eigen::VectorXd::Ones(cells.cols());
  const Eigen::VectorXd col_sums = cells.transpose() * Eigen::VectorXd::Ones(cells.rows());
  CHECK((row_sums - damping * shifts.rows.values()).isZero(1e-7));
  CHECK((col_sums - damping * shifts.cols.values()).isZero(1e-7));
}

TEST_CASE("Shifts do not depend on which side is the rows, or on the threads") {
  ss::Random random(11);
  // The first falls into many parts.
  for (const auto& a :
       {random_integers(random, 300, 500, 400), random_integers(random, 900, 2000, 70'000)}) {
    const auto shifts = ss::center(a, {.threads = 1}).shifts;
    const auto square = ss::reindex_rows(a, ss::label_union(a.row_labels(), a.col_labels()));
    const auto flipped = ss::center(a.transpose(), {.threads = 3}).shifts;
    CHECK((shifts.rows - flipped.cols).values().isZero(1e-7));
    CHECK((shifts.cols - flipped.rows).values().isZero(1e-7));
    CHECK((shifts.cols - ss::center(square).shifts.cols).values().isZero(1e-7));
  }
}

TEST_CASE("A well-connected core with a long tail is centred, with half for each side") {
  ss::Random random(12);
  ss::SparseMatrixBuilder<int> builder;
  const auto in_core = [&] { return -static_cast<int>(random.below(2000)); };
  for (int cell = 0; cell < 9000; ++cell) builder.add(in_core(), in_core(), random.normal());
  for (int row = 0; row < 1500; ++row) {
    for (int col = row; col < row + 3; ++col) builder.add(row, col, random.normal());
  }
  builder.add(0, in_core(), 1);
  const auto [centered, shifts] = ss::center(std::move(builder).build());
  const auto& cells = centered.values();
  CHECK((cells * Eigen::VectorXd::Ones(cells.cols())).isZero(1e-7));
  CHECK((cells.transpose() * Eigen::VectorXd::Ones(cells.rows())).isZero(1e-7));
  double imbalance = 0;
  for (const auto [row, col, value] : ss::entries(centered)) {
    imbalance += shifts.rows(row) - shifts.cols(col);
  }
  CHECK(imbalance == Approx(0).margin(1e-6));
  CHECK(ss::center(centered).shifts.rows.values().isZero(1e-3));
}
