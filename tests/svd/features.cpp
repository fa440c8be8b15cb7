#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/SVD>

#include <semspace/matrix/builder.hpp>
#include <semspace/svd/fold.hpp>

#include "svd/checks.hpp"

namespace {
template <ss::Real T>
struct StoredOperator {
  using Scalar = T;
  ss::DenseValues<T> a;

  [[nodiscard]] ss::Index rows() const { return a.rows(); }
  [[nodiscard]] ss::Index cols() const { return a.cols(); }
  void multiply(const ss::DenseValues<T>& x, ss::DenseValues<T>& y) const { y = a.lazyProduct(x); }
  void multiply_transposed(const ss::DenseValues<T>& x, ss::DenseValues<T>& y) const {
    y = a.transpose().lazyProduct(x);
  }
};

struct OperatorWithNorm : StoredOperator<double> {
  [[nodiscard]] double squared_norm() const { return a.squaredNorm(); }
};

ss::SparseMatrix<std::string, int> random_ratings(ss::Random& random) {
  ss::SparseMatrixBuilder<std::string, int> builder;
  for (int i = 0; i < 3000; ++i) {
    const auto row = "user " + std::to_string(random.below(150));
    const auto col = static_cast<int>(1000 + random.below(120));
    builder.add(row, col, random.uniform());
  }
  return std::move(builder).build();
}
}  // namespace

TEMPLATE_TEST_CASE("An operator needs only its products", "", float, double) {
  ss::Random random(7);
  for (const auto& [rows, cols] : {std::pair(150, 110), std::pair(110, 150), std::pair(5, 8)}) {
    const Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(std::min(rows, cols), 1e-20, 1e-21);
    const Eigen::MatrixXd a = matrix_with_values(rows, cols, values, random);
    StoredOperator<TestType> products{a.cast<TestType>()};
    const auto f = ss::svd(products, 6);
    check_factors(f, a, values, 6);
    CHECK(std::isnan(f.report.explained));
    products.a(1, 2) = std::numeric_limits<TestType>::quiet_NaN();
    CHECK_THROWS_WITH(ss::svd(products, 6), mentions("NaN"));
  }
}

TEST_CASE("The report gives the share of the norm, also after truncating") {
  ss::Random random(8);
  const Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(100, 1e9, 1e7);
  const Eigen::MatrixXd a = matrix_with_values(120, 100, values, random);
  const auto share = [&](int k) { return values.head(k).squaredNorm() / values.squaredNorm(); };
  CHECK(ss::svd(OperatorWithNorm{{a}}, 10).report.explained == Approx(share(10)));

  const auto f = ss::svd(a, 10);
  const auto cut = ss::truncate(f, 4);
  CHECK(f.report.explained == Approx(share(10)));
  CHECK(cut.report.explained == Approx(share(4)));
  CHECK(cut.report.rank == 4);
  CHECK(cut.v.values() == f.v.values().leftCols(4));
  CHECK(cut.u.row_labels().shares_with(f.u.row_labels()));
  CHECK(ss::truncate(f, 99).s.size() == 10);
  CHECK_THROWS_AS(ss::truncate(f, 0), ss::InvalidArgument);
}

TEMPLATE_TEST_CASE("Centring equals the SVD of the centred matrix", "", float, double) {
  ss::Random random(9);
  for (const auto& [rows, cols] : {std::pair(140, 90), std::pair(90, 140), std::pair(9, 6)}) {
    Eigen::MatrixX<TestType> a =
        gaussian_matrix(rows, cols, random).cwiseMax(1).template cast<TestType>();
    a.array() -= 1;
    const auto check = [&](const auto& input) {
      const Eigen::RowVectorXd means = a.template cast<double>().colwise().mean();
      const Eigen::MatrixXd centered = a.template cast<double>().rowwise() - means;
      const auto values = Eigen::JacobiSVD<Eigen::MatrixXd>(centered).singularValues().eval();
      const auto f = ss::svd(input, 5, {.center = true});
      check_factors(f, centered, values, 5);
      CHECK(f.col_means.template cast<double>().isApprox(means.transpose(), 1e-6));
      return f.report.explained / (values.head(5).squaredNorm() / values.squaredNorm());
    };
    check(StoredOperator<TestType>{a});
    CHECK(check(a.sparseView()) == Approx(1));
    a.col(2).array() += 1e5;  // a mean that dwarfs the spread, as a year or an id does
    CHECK(check(a.sparseView()) == Approx(1));
    CHECK(check(a) == Approx(1));
  }
}

TEST_CASE("A training row or column folds in to its own vector") {
  ss::Random random(10);
  const auto a = random_ratings(random);
  const bool center = GENERATE(false, true);
  const auto f = ss::svd(a, 8, {.center = center});
  CHECK(f.u.row_labels().shares_with(a.row_labels()));
  CHECK(ss::fold_rows(f, a).values().isApprox(f.u.values(), 1e-7));
  CHECK(ss::fold_cols(f, a).values().isApprox(f.v.values(), 1e-7));

  // The same cells under new names, in another order, beside one with unknown labels.
  ss::SparseMatrixBuilder<std::string, int> row;
  ss::SparseMatrixBuilder<std::string, int> col;
  row.add("twin", -1, 5);
  col.add("stranger", 7, 5);
  for (int j = 1119; j >= 1000; --j) row.add("twin", j, a("user 3", j));
  for (int i = 0; i < 150; ++i) {
    const auto user = "user " + std::to_string(i);
    col.add(user, 7, a(user, 1005));
  }
  ss::Index skipped = 0;
  const auto more_rows = ss::with_rows(f, std::move(row).build(), {.skipped = &skipped});
  const auto more_cols = ss::with_cols(f, std::move(col).build());
  CHECK(skipped == 1);
  CHECK(more_rows.u.row("twin").values().isApprox(f.u.row("user 3").values(), 1e-7));
  CHECK(more_cols.v.row(7).values().isApprox(f.v.row(1005).values(), 1e-7));
  if (center) CHECK(more_cols.col_means[120] == Approx(a.col(1005).values().mean()));
  CHECK_FALSE(f.u.row_labels().contains("twin"));
  CHECK_THROWS_WITH(ss::with_rows(f, a), mentions(a.row_labels()[0]));
}

TEST_CASE("Progress rises to its total, and can stop the work") {
  ss::Random random(11);
  const auto a = random_ratings(random);
  std::vector<ss::Progress> seen;
  ss::svd(a, 8, {.progress = [&](const ss::Progress& progress) {
            seen.push_back(progress);
            return true;
          }});
  CHECK(std::ranges::is_sorted(seen, {}, &ss::Progress::done));
  CHECK(std::ranges::count_if(seen, [](const auto& p) { return p.done >= p.total; }) == 1);
  for (const auto stop : {seen[0].done, seen[5].done, seen.back().done - 1}) {
    const auto until = [&](const ss::Progress& progress) { return progress.done < stop; };
    CHECK_THROWS_AS(ss::svd(a, 8, {.progress = until}), ss::Stopped);
  }
}
