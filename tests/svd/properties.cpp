#include <cmath>
#include <cstdlib>
#include <string>

#include <Eigen/SVD>

#include <semspace/svd/detail/symmetric_eigen.hpp>

#include "svd/checks.hpp"

namespace {
Eigen::VectorXd random_spectrum(ss::Index count, ss::Random& random) {
  const Eigen::ArrayXd place = Eigen::ArrayXd::LinSpaced(count, 0, 1);
  switch (random.below(6)) {
    case 0:
      return 1.001 - place;
    case 1:
      return pow(10, -place * 16 * random.uniform());
    case 2:
      return pow(1 + place * 300, -2 * random.uniform());
    case 3:  // plateaus
      return 1 / (1 + (place * 8 * random.uniform()).floor());
    case 4:  // tight clusters
      return 1 / (1 + (place * 5).floor()) + place * std::pow(10, -10 * random.uniform());
    default:  // a few giants
      return (place < 0.02).select(std::pow(10, 7 * random.uniform()), 2 - place);
  }
}

Eigen::MatrixXd random_sparse(ss::Index rows, ss::Index cols, ss::Random& random) {
  const double density = std::pow(10, -2.5 * random.uniform());
  const bool pattern = random.below(2) == 0;
  return Eigen::MatrixXd::NullaryExpr(rows, cols, [&] {
    if (random.uniform() > density) return 0.0;
    return pattern ? 1 : random.normal();
  });
}

Eigen::VectorXd values_by_jacobi(const Eigen::MatrixXd& a) {
  return Eigen::JacobiSVD<Eigen::MatrixXd>(a).singularValues();
}

/// A longer hunt is one setting away: SEMSPACE_TRIALS=2000.
int trials() {
  const char* chosen = std::getenv("SEMSPACE_TRIALS");
  return chosen != nullptr ? std::stoi(chosen) : 12;
}
}  // namespace

TEMPLATE_TEST_CASE("Any shape, rank, spectrum and scale", "", float, double) {
  for (int seed = 0; seed < trials(); ++seed) {
    INFO("seed " << seed);
    ss::Random random(seed);
    const ss::Index cols = 1 + random.below(200);
    const ss::Index rank = random.below(2) == 0 ? cols : 1 + random.below(cols);
    const double scale = std::pow(10, 30 * random.uniform() - 15);
    const Eigen::VectorXd values = scale * random_spectrum(rank, random);
    const Eigen::MatrixXd a = matrix_with_values(cols + random.below(100), cols, values, random);
    check_svd<TestType>(a, values, 1 + random.below(1 + random.below(cols)));
  }
}

TEMPLATE_TEST_CASE("Most or all triplets, of square matrices too", "", float, double) {
  const double tightest = std::same_as<TestType, float> ? 1e-5 : 1e-13;
  for (int seed = 0; seed < 2 * trials(); ++seed) {
    INFO("seed " << seed);
    ss::Random random(seed, 3);
    const ss::Index cols = 1 + random.below(1 + random.below(90));
    const ss::Index rows = cols + random.below(2) * random.below(40);
    const ss::Index k = cols - random.below(2) * random.below(cols);
    const ss::SvdOptions options{.tolerance = seed % 3 == 0 ? tightest : 0};
    const Eigen::VectorXd values = random_spectrum(1 + random.below(cols), random);
    check_svd<TestType>(matrix_with_values(rows, cols, values, random), values, k, options);
    const Eigen::MatrixXd sparse = random_sparse(rows, cols, random);
    check_svd<TestType>(sparse, values_by_jacobi(sparse), k, options);
  }
}

TEMPLATE_TEST_CASE("Sparse matrices agree with Eigen's dense SVD", "", float, double) {
  for (int seed = 0; seed < trials(); ++seed) {
    INFO("seed " << seed);
    ss::Random random(seed, 1);
    const ss::Index cols = 1 + random.below(120);
    const Eigen::MatrixXd a = random_sparse(cols + random.below(100), cols, random);
    check_svd<TestType>(a, values_by_jacobi(a), 1 + random.below(1 + random.below(cols)));
  }
}

TEMPLATE_TEST_CASE("No value is missed in a cluster a few tolerances wide", "", float, double) {
  const double tolerance = promised_tolerance<TestType>;
  for (int seed = 0; seed < 20 * trials(); ++seed) {
    ss::Random random(seed, 2);
    const ss::Index cluster = 2 + random.below(14);
    const double width = tolerance * std::pow(10, 0.3 + 2 * random.uniform());
    const bool two_levels = random.below(2) == 0;
    Eigen::VectorXd values(200);
    for (ss::Index i = 0; i < values.size(); ++i) {
      const double place = random.uniform();
      values[i] = i >= cluster ? place / 2 : 1 - width * (two_levels ? std::round(place) : place);
    }
    std::sort(values.begin(), values.end(), std::greater{});
    const ss::SparseValues<TestType> a(values.cast<TestType>().asDiagonal());
    const ss::Index k = 1 + random.below(cluster + 2);
    const auto method = seed % 2 == 0 ? ss::SvdMethod::spectra : ss::SvdMethod::block_lanczos;
    const auto f = ss::svd(HiddenEntries<TestType>{a}, k, {.method = method, .seed = random()});
    INFO("seed " << seed);
    REQUIRE((f.s.template cast<double>() - values.head(k)).cwiseAbs().maxCoeff() <= tolerance);
  }
}

TEMPLATE_TEST_CASE("Every instruction set and thread count is right, and repeats", "", float,
                   double) {
  ss::Random random(4);
  const Eigen::VectorXd values = pow(Eigen::ArrayXd::LinSpaced(403, 1, 403), -0.8);
  const Eigen::MatrixXd a = matrix_with_values(530, 403, values, random);
  for_each_instruction_set([&] { check_svd<TestType>(a, values, 37, {.threads = 3}); });

  const ss::SparseValues<TestType> sparse = a.cast<TestType>().sparseView();
  const auto once = ss::svd(sparse, 9, {.threads = 2});
  const auto again = ss::svd(sparse, 9, {.threads = 2});
  CHECK(once.u.values() == again.u.values());
  CHECK(once.s == again.s);
  const auto other = ss::svd(sparse, 9, {.threads = 1, .seed = 7});
  CHECK((once.u.values() - other.u.values()).norm() < 100 * promised_tolerance<TestType>);
}

TEMPLATE_TEST_CASE("The tolerance trades work for accuracy", "", float, double) {
  ss::Random random(5);
  const Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(300, 1, 0.1);
  const Eigen::MatrixXd a = matrix_with_values(320, 300, values, random);
  const double tightest = std::same_as<TestType, float> ? 1e-5 : 1e-13;
  CHECK(check_svd<TestType>(a, values, 12, {.tolerance = 1e-2}).report.products <
        check_svd<TestType>(a, values, 12, {.tolerance = tightest}).report.products);
}

TEST_CASE("The small eigensolver diagonalises") {
  ss::Random random(6);
  for_each_instruction_set([&] {
    for (const ss::Index n : {1, 2, 3, 17, 64, 301}) {
      const Eigen::MatrixXd half = random_sparse(n, n, random);
      const ss::detail::SmallMatrix a = half + half.transpose();
      const ss::detail::SymmetricEigen eigen(ss::detail::panel_of(a), 2);
      const Eigen::MatrixXd y = eigen.vectors(0, n).transpose();
      const auto values = ss::detail::as_vector(eigen.values().data(), n);
      CHECK((a * y - y * values.asDiagonal()).norm() <= 1e-13 * a.norm());
      CHECK((y.transpose() * y).isIdentity(1e-13));
      CHECK(std::is_sorted(eigen.values().begin(), eigen.values().end(), std::greater{}));
    }
  });
}
