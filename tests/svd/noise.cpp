#include <cmath>

#include <Eigen/SVD>

#include <semspace/io/network_table.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/svd/fold.hpp>

#include "svd/checks.hpp"

namespace {
/// A connected block of 150 by 120 with values from about 30 down to 1, and room for more.
Eigen::MatrixXd block_with_margin(ss::Index margin, ss::Random& random) {
  Eigen::MatrixXd a = Eigen::MatrixXd::Zero(150 + margin, 120 + margin);
  const Eigen::VectorXd values = 30 * pow(Eigen::ArrayXd::LinSpaced(120, 1, 120), -0.7);
  a.topLeftCorner(150, 120) = matrix_with_values(150, 120, values, random);
  return a;
}

/// Calls `check(u, v)` for `a` as every kind of input and by every method.
template <ss::Real Scalar, class Check>
void for_each_path(const Eigen::MatrixXd& a, ss::Index k, ss::SvdOptions options,
                   const Check& check) {
  const ss::SparseValues<Scalar> sparse = a.cast<Scalar>().sparseView(0, 0);
  using enum ss::SvdMethod;
  for (const auto method : {spectra, block_lanczos, direct}) {
    INFO("method " << static_cast<int>(method) << ", tolerance " << options.tolerance);
    options.method = method;
    for (const auto& f : {ss::svd(sparse, k, options), ss::svd(a.cast<Scalar>(), k, options),
                          ss::svd(HiddenEntries<Scalar>{sparse}, k, options)}) {
      check(f.u.values().leftCols(f.report.rank).template cast<double>().eval(),
            f.v.values().leftCols(f.report.rank).template cast<double>().eval());
    }
  }
}

template <class Matrix>
double cosine_of_rows(const Matrix& a, ss::Index i, ss::Index j) {
  return a.row(i).stableNormalized().dot(a.row(j).stableNormalized());
}
}  // namespace

TEMPLATE_TEST_CASE("Isolated pairs below the last value are exactly 0", "", float, double) {
  ss::Random random(1);
  Eigen::MatrixXd a = block_with_margin(42, random);
  for (int i = 0; i < 40; ++i) a(150 + i, 120 + (i ^ 1)) = 1 + i % 4;  // the last two stay empty
  for (const double tolerance : {0.0, 0.05}) {
    for_each_path<TestType>(a, 9, {.tolerance = tolerance}, [](const auto& u, const auto& v) {
      CHECK(u.bottomRows(42).isZero(0));
      CHECK(v.bottomRows(42).isZero(0));
      CHECK(u.topRows(150).rowwise().norm().minCoeff() > 0);
    });
  }
}

TEMPLATE_TEST_CASE("Components with equal values share no axis", "", float, double) {
  ss::Random random(2);
  Eigen::MatrixXd a = block_with_margin(60, random);
  for (int i = 0; i < 60; i += 2) a.block(150 + i, 120 + i, 2, 2) << 12, 3, 1, 2;
  const ss::SparseValues<TestType> sparse = a.cast<TestType>().sparseView();
  for (const auto& f :
       {ss::svd(sparse, 10), ss::svd(a.cast<TestType>(), 10, {.tolerance = 0.05})}) {
    const auto pairs = f.u.values().bottomRows(60);
    CHECK((pairs.array() != 0).count() == 2 * 7);
    CHECK((pairs.array() != 0).colwise().count().maxCoeff() == 2);
    CHECK((f.u.values().topRows(150).array() != 0).colwise().any().count() == 3);
  }
}

TEMPLATE_TEST_CASE("A tiny row or column keeps its direction", "", float, double) {
  ss::Random random(3);
  for (const double weight : {1e-4, 1e-9, 1e-14}) {
    INFO("weight " << weight);
    Eigen::MatrixXd a = block_with_margin(1, random);
    a.row(150) = weight * a.row(2);
    a.col(120) = weight * a.col(3);
    for (const double tolerance : {0.0, 0.05}) {
      for_each_path<TestType>(a, 9, {.tolerance = tolerance}, [](const auto& u, const auto& v) {
        CHECK(cosine_of_rows(u, 150, 2) > 0.999);
        CHECK(cosine_of_rows(v, 120, 3) > 0.99);
      });
    }
  }
}

TEMPLATE_TEST_CASE("Down a chain, each row is right or is 0", "", float, double) {
  ss::Random random(4);
  Eigen::MatrixXd a = block_with_margin(30, random);
  for (int i = 0; i < 30; ++i) a.block(150 + i, 119 + i, 1, 2).setConstant(0.5);
  // At depth d, v is the one before times t, where t + 1 / t = 4 s^2 - 2.
  const Eigen::JacobiSVD<Eigen::MatrixXd> exact(a, Eigen::ComputeThinV);
  const Eigen::ArrayXd half = 2 * exact.singularValues().head(9).array().square() - 1;
  const Eigen::ArrayXd ratios = 1 / (half + (half.square() - 1).sqrt());
  const auto f = ss::svd(ss::SparseValues<TestType>(a.cast<TestType>().sparseView()), 9);
  Eigen::ArrayXd expected = exact.matrixV().row(119).head(9).cwiseAbs().transpose();
  for (int depth = 0; depth < 25; ++depth) {
    INFO("depth " << depth);
    expected *= ratios;
    const Eigen::VectorXd found = f.v.values().row(120 + depth).cwiseAbs().template cast<double>();
    if (depth > 1 && found.isZero(0)) continue;
    CHECK(found.stableNormalized().dot(expected.matrix().stableNormalized()) > 0.99);
  }
}

TEMPLATE_TEST_CASE("Empty rows are 0 also below full rank, and constant columns when centred", "",
                   float, double) {
  ss::Random random(5);
  Eigen::MatrixXd a = Eigen::MatrixXd::Zero(152, 122);
  a.topLeftCorner(150, 120) = gaussian_matrix(150, 4, random) * gaussian_matrix(4, 120, random);
  for_each_path<TestType>(a, 9, {}, [](const auto& u, const auto& v) {
    CHECK(u.cols() == 4);
    CHECK(u.bottomRows(2).isZero(0));
    CHECK(v.bottomRows(2).isZero(0));
  });

  for (Eigen::MatrixXd b :
       {block_with_margin(2, random), Eigen::MatrixXd(block_with_margin(2, random).transpose())}) {
    b.rightCols(1).setConstant(0.1);
    const Eigen::MatrixX<TestType>& dense = b.cast<TestType>();
    for (const auto& f :
         {ss::svd(dense, 9, {.center = true}), ss::svd(dense.sparseView(), 9, {.center = true})}) {
      CHECK(f.v.values().bottomRows(2).isZero(0));
    }
  }
}

TEMPLATE_TEST_CASE("No axis touches Africa in the sample network", "", float, double) {
  const auto a = ss::normalize_all(
                     ss::concept_feature_matrix(ss::read_network(project_file("data/network.tsv"))))
                     .template cast<TestType>();
  const ss::Index africa = a.row_labels().position("Africa");
  for (const double tolerance : {0.0, 0.05}) {
    const auto f = ss::svd(a, 30, {.tolerance = tolerance});
    CHECK(f.u.values().row(africa).isZero(0));
    CHECK(ss::fold_rows(f, a).values().row(africa).isZero(0));
    CHECK_FALSE(f.u.row("piano").values().isZero(0));
    CHECK(ss::svd(HiddenEntries<TestType>{a.values()}, 30, {.tolerance = tolerance})
              .u.values()
              .row(africa)
              .isZero(0));
  }
}
