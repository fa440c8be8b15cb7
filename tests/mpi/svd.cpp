#include <concepts>
#include <limits>

#include <Eigen/Core>

#include <semspace/core/random.hpp>
#include <semspace/matrix/select.hpp>
#include <semspace/mpi/svd.hpp>

#include "mpi/world.hpp"

namespace {

template <ss::Real Scalar>
ss::SparseMatrix<int, int, Scalar> scattered_matrix(int rows, int cols, double scale = 1) {
  ss::Random random(7);
  ss::DenseValues<Scalar> values = ss::DenseValues<Scalar>::Zero(rows, cols);
  for (int i = 0; i < values.size(); ++i) {
    if (random.below(5) > 0 && i > 0) continue;
    values.data()[i] = static_cast<Scalar>(scale * (1 + random.normal()));
  }
  return {ss::LabelIndex<int>::numbered(rows), ss::LabelIndex<int>::numbered(cols),
          ss::SparseValues<Scalar>(values.sparseView())};
}

template <ss::Real Scalar>
auto rows_of(const ss::SparseMatrix<int, int, Scalar>& a, int idle = -1) {
  return ss::filter_rows(a, [&](int row) { return dealt_to(row, idle) == world().rank(); });
}

template <ss::Real Scalar>
void check_same_svd(const ss::SparseMatrix<int, int, Scalar>& a, int k, int idle, bool center) {
  const double tolerance = std::same_as<Scalar, float> ? 1e-5 : 1e-11;
  const ss::SvdOptions options{.tolerance = tolerance, .center = center};
  const auto f = ss::mpi::svd(world(), rows_of(a, idle), k, options);
  REQUIRE(f.has_value() == (world().rank() == 0));
  if (!f) return;

  const auto whole = ss::svd(a, k, options);
  const auto near = [](const auto& x, const auto& y, double allowed) {
    return (x - y).cwiseAbs().maxCoeff() <= allowed;
  };
  REQUIRE(f->s.size() == whole.s.size());
  CHECK(near(f->s, whole.s, 2 * tolerance * whole.s[0]));
  CHECK(near(ss::select_rows(f->u, a.row_labels()).values(), whole.u.values(), 1000 * tolerance));
  CHECK(near(f->v.values(), whole.v.values(), 1000 * tolerance));
  CHECK(f->v.row_labels().shares_with(a.col_labels()));
  CHECK(f->report.explained == Approx(whole.report.explained).epsilon(1e-4));
  if (center) CHECK(near(f->col_means, whole.col_means, tolerance * whole.s[0]));
}

}  // namespace

TEMPLATE_TEST_CASE("The SVD is that of one process, also with an empty share", "", float, double) {
  const int idle = GENERATE(-1, 0, 1);
  const bool center = GENERATE(false, true);
  check_same_svd(scattered_matrix<TestType>(200, 90), 9, idle, center);
  check_same_svd(scattered_matrix<TestType>(70, 160), 5, idle, center);
}

TEMPLATE_TEST_CASE("The SVD takes any scale, and fewer rows than ranks", "", float, double) {
  for (const double scale : {1e-25, 1e-3, 3e4, 1e25}) {
    check_same_svd(scattered_matrix<TestType>(120, 60, scale), 3, -1, false);
  }
  check_same_svd(scattered_matrix<TestType>(1, 30), 4, -1, false);
}

TEST_CASE("A fault in one rank's rows, or in the solver, reaches every rank") {
  const auto a = scattered_matrix<double>(200, 90);
  const auto rows = rows_of(a);

  SECTION("A cell that is not a number") {
    auto values = rows.values();
    if (is_last_rank()) values.valuePtr()[0] = std::numeric_limits<double>::quiet_NaN();
    const ss::SparseMatrix<int, int> spoilt(rows.row_labels(), rows.col_labels(), values);
    CHECK_THROWS_WITH(ss::mpi::svd(world(), spoilt, 3), blames_last_rank("the cell ("));
  }
  SECTION("The solver's own errors") {
    CHECK_THROWS_WITH(ss::mpi::svd(world(), rows, 0), mentions("rank 0: k must be at least 1"));
    CHECK_THROWS_WITH(ss::mpi::svd(world(), rows, 9, {.max_products = 20}),
                      mentions("rank 0: svd did not converge"));
  }
  if (world().size() == 1) return;
  SECTION("A row on two ranks") {
    CHECK_THROWS_WITH(ss::mpi::svd(world(), a, 3), mentions("is repeated"));
  }
  SECTION("Other columns") {
    const ss::SparseMatrix<int, int> shifted(
        rows.row_labels(), ss::LabelIndex<int>::numbered(90, is_last_rank() ? 1 : 0),
        rows.values());
    CHECK_THROWS_WITH(ss::mpi::svd(world(), shifted, 3), blames_last_rank("the column labels"));
  }
}
