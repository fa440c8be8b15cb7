#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include <Eigen/SVD>

#include <semspace/matrix/builder.hpp>

#include "svd/checks.hpp"

namespace {
Eigen::MatrixXd diagonal_matrix(const Eigen::VectorXd& values, ss::Index extra_rows = 3) {
  Eigen::MatrixXd a = Eigen::MatrixXd::Zero(values.size() + extra_rows, values.size());
  a.diagonal() = values;
  return a;
}

Eigen::VectorXd copies_of_ramp(int top, int copies) {
  return Eigen::VectorXd::LinSpaced(top, 1, top).replicate(copies, 1);
}
}  // namespace

TEMPLATE_TEST_CASE("Every copy of a repeated value is found, at any scale", "", float, double) {
  for (const double scale : {1.0, 1e-12, 1e12, 1e-35, 1e35}) {
    const Eigen::VectorXd values = copies_of_ramp(60, 3) * scale;
    check_svd<TestType>(diagonal_matrix(values), values, 5);
    const Eigen::VectorXd few = copies_of_ramp(4, 3) * scale;
    check_svd<TestType>(diagonal_matrix(few), few, 5);
  }
}

TEMPLATE_TEST_CASE("More copies than a block holds are found", "", float, double) {
  const Eigen::VectorXd values = copies_of_ramp(20, 25);
  for (const int k : {5, 24, 30, 60}) check_svd<TestType>(diagonal_matrix(values), values, k);

  Eigen::VectorXd just_above = Eigen::VectorXd::LinSpaced(400, 0.995, 0);
  just_above.head(20).setOnes();
  check_svd<TestType>(diagonal_matrix(just_above), just_above, 22);

  const Eigen::VectorXd ones = Eigen::VectorXd::Ones(200);
  check_svd<TestType>(diagonal_matrix(ones), ones, 40);
}

TEST_CASE("An orthogonal matrix, whose values are equal but for rounding, is solved") {
  ss::Random random(1);
  const Eigen::VectorXd ones = Eigen::VectorXd::Ones(60);
  for (int trial = 0; trial < 40; ++trial) {
    check_svd<double>(matrix_with_values(70, 60, ones, random), ones, 1 + trial % 4);
  }
}

TEMPLATE_TEST_CASE("Rank one gives exact zeros and whole factors", "", float, double) {
  ss::Random random(1);
  for (const auto& [rows, cols] : {std::pair(200, 300), std::pair(5, 7)}) {
    const Eigen::VectorXd value = Eigen::VectorXd::Constant(1, 779.228);
    const Eigen::MatrixXd dense = value[0] * gaussian_matrix(rows, 1, random).normalized() *
                                  gaussian_matrix(1, cols, random).normalized();
    Eigen::MatrixXd one_cell = Eigen::MatrixXd::Zero(rows, cols);
    one_cell(2, 3) = value[0];
    for (const auto& a : {dense, one_cell}) {
      const auto f = check_svd<TestType>(a, value, 3);
      CHECK(f.report.rank == 1);
      CHECK(f.s.tail(2).isZero(0));
      CHECK(f.report.explained == Approx(1));
    }
  }
}

TEMPLATE_TEST_CASE("A matrix with no entries has rank 0", "", float, double) {
  for (const int rows : {3, 30, 300}) {
    const Eigen::MatrixXd a = Eigen::MatrixXd::Zero(rows, rows + 10);
    const auto f = check_svd<TestType>(a, Eigen::VectorXd::Zero(1), 3);
    CHECK(f.report.rank == 0);
    CHECK(f.s.isZero(0));
  }
}

TEMPLATE_TEST_CASE("A k at or above the shorter side gives the full SVD", "", float, double) {
  ss::Random random(2);
  for (const auto& [rows, cols] : {std::pair(1, 1), std::pair(1, 500), std::pair(70, 90)}) {
    const Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(rows, 2, 9);
    const Eigen::MatrixXd a = matrix_with_values(rows, cols, values, random);
    CHECK(check_svd<TestType>(a, values, rows).report.rank == rows);
    check_svd<TestType>(a, values, 1'000'000'000);
  }
}

TEMPLATE_TEST_CASE("Values over many orders of magnitude stay accurate", "", float, double) {
  ss::Random random(3);
  const double lowest = std::same_as<TestType, float> ? -5 : -10;
  for (const int rows : {24, 300}) {
    for (const int count : {11, 24}) {
      const Eigen::VectorXd values = pow(10, Eigen::ArrayXd::LinSpaced(count, 0, lowest));
      const Eigen::MatrixXd a = matrix_with_values(rows, rows + 50, values, random);
      for (const int k : {count / 2, count - 2, count}) check_svd<TestType>(a, values, k);
    }
  }
}

TEMPLATE_TEST_CASE("Close values are told apart", "", float, double) {
  const Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(200, 300, 101);
  check_svd<TestType>(diagonal_matrix(values), values, 30);
}

TEMPLATE_TEST_CASE("The sign rule is the same on every path", "", float, double) {
  for (const int size : {2, 200}) {
    Eigen::MatrixX<TestType> a = Eigen::MatrixX<TestType>::Zero(size, size + 1);
    a(0, 0) = -3;
    a(1, 1) = 2;
    for (const auto& f : {ss::svd(a, 2), ss::svd(a.transpose(), 2), ss::svd(a.sparseView(), 2)}) {
      CHECK(f.s[0] == Approx(3));
      CHECK(f.u(0, 0) == Approx(1));
      CHECK(f.v(0, 0) == Approx(-1));
      CHECK(f.u(1, 1) == Approx(1));
      CHECK(f.v(1, 1) == Approx(1));
    }
  }
}

TEMPLATE_TEST_CASE("Bad arguments are named", "", float, double) {
  const double bad = GENERATE(std::nan(""), -std::numeric_limits<double>::infinity());
  ss::SparseMatrixBuilder<std::string, std::string, TestType> builder;
  builder.add("apple", "red", 1);
  builder.add("apple", "round", 1);
  builder.add("pear", "green", bad);
  const auto a = std::move(builder).build();
  const ss::DenseMatrix<std::string, std::string, TestType> dense(a.row_labels(), a.col_labels(),
                                                                  a.values().toDense());
  CHECK_THROWS_WITH(ss::svd(a, 1), mentions("(pear, green)"));
  CHECK_THROWS_WITH(ss::svd(dense, 1), mentions("(pear, green)"));
  CHECK_THROWS_WITH(ss::svd(dense.transpose(), 1), mentions("(green, pear)"));
  CHECK_THROWS_WITH(ss::svd(a, 0), mentions("k must be at least 1, but is 0"));
  CHECK_THROWS_WITH(ss::svd(a, 1, {.tolerance = 1e-20}), mentions("tolerance"));
  CHECK_THROWS_WITH(ss::svd(Eigen::MatrixX<TestType>(0, 4), 1), mentions("0 by 4"));
}

TEMPLATE_TEST_CASE("Too little work is an error, never a partial result", "", float, double) {
  ss::Random random(5);
  const Eigen::MatrixX<TestType> a =
      matrix_with_values(303, 300, copies_of_ramp(300, 1), random).cast<TestType>();
  using enum ss::SvdMethod;
  for (const auto method : {spectra, block_lanczos, direct}) {
    const auto solve = [&](int limit) {
      return ss::svd(a, 10, {.max_products = limit, .method = method});
    };
    const ss::SvdReport report = solve(0).report;
    const auto needed = static_cast<int>(report.products);
    CHECK(report.method == method);
    CHECK(solve(needed).s[0] == Approx(300));
    for (const int limit : {1, needed / 2, needed - 1})
      CHECK_THROWS_AS(solve(limit), ss::ConvergenceError);
  }
}

TEST_CASE("A float matrix with 200,000 like entries in a column or a row stays accurate") {
  constexpr int count = 200'000;
  Eigen::MatrixXd groups = Eigen::MatrixXd::Zero(count, GENERATE(3, 12));
  for (int i = 0; i < count; ++i) groups(i, i % 4 / 3) = 1;
  check_svd<float>(groups, Eigen::Vector2d(0.75 * count, 0.25 * count).cwiseSqrt(), 2);

  const ss::SparseValues<float> tenths = (groups / 10).cast<float>().sparseView();
  CHECK(ss::svd(tenths, 1, {.center = true}).col_means[1] == Approx(0.025).epsilon(2e-5));

  ss::SparseValues<float> star(count, count);
  star.startVec(0);
  for (int i = 0; i < count; ++i) star.insertBack(0, i) = 1;
  star.finalize();
  CHECK(ss::svd(star, 1).s[0] == Approx(std::sqrt(count)).epsilon(1e-4));
}

TEMPLATE_TEST_CASE("Centring equal rows leaves rank 0", "", float, double) {
  for (const auto& [rows, cols] : {std::pair(3, 7), std::pair(300, 70), std::pair(70, 300)}) {
    const Eigen::MatrixX<TestType> a =
        Eigen::RowVectorX<TestType>::LinSpaced(cols, 0.1F, 7).replicate(rows, 1);
    CHECK(ss::svd(a, 3, {.center = true}).report.rank == 0);
    CHECK(ss::svd(a.sparseView(), 3, {.center = true}).report.rank == 0);
  }
}

TEMPLATE_TEST_CASE("Copies just above a cluster are found from any start", "", float, double) {
  Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(195, 0.24, 0);
  values.head(10).setConstant(1 - 8.78 * promised_tolerance<TestType>);
  values.head(3).setOnes();
  const HiddenEntries<TestType> a{ss::SparseValues<TestType>(values.cast<TestType>().asDiagonal())};
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto f = ss::svd(a, 3, {.method = ss::SvdMethod::spectra, .seed = seed});
    REQUIRE(f.s[2] == Approx(1).epsilon(promised_tolerance<TestType>));
  }
}

TEST_CASE("Spectra converges on a cluster that is wider than its first basis") {
  Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(120, 0.9, 0);
  values.head(30) = 1 - 1e-5 * Eigen::ArrayXd::LinSpaced(30, 0, 1);
  const HiddenEntries<double> a{ss::SparseValues<double>(values.asDiagonal())};
  const auto f = ss::svd(a, 2, {.method = ss::SvdMethod::spectra});
  check_factors(f, diagonal_matrix(values, 0), values, 2);
}

TEST_CASE("A mean of 1e12 costs principal components no accuracy") {
  ss::Random random(4);
  for (const auto& [rows, cols] : {std::pair(200, 90), std::pair(90, 200)}) {
    const Eigen::MatrixXd a = gaussian_matrix(rows, cols, random).array() + 1e12;
    Eigen::MatrixXd centered = a.array() - 1e12;  // exact
    centered.rowwise() -= centered.colwise().mean().eval();
    const Eigen::VectorXd values = Eigen::JacobiSVD<Eigen::MatrixXd>(centered).singularValues();
    check_factors(ss::svd(a, 5, {.center = true}), centered, values, 5);
    check_factors(ss::svd(a.sparseView(), 5, {.center = true}), centered, values, 5);
  }
}
