#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/io/save/matrix.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {
namespace detail {

/// Zeroes the first `rank` axes of each row whose length in `factor` diag(s) is at most 4 epsilon
/// times the longest.
template <LabelType Label, Real Scalar>
DenseMatrix<Label, Axis, Scalar> without_rounding_errors(
    const DenseMatrix<Label, Axis, Scalar>& factor, const Eigen::VectorX<Scalar>& s, Index rank) {
  DenseValues<Scalar> values = factor.values();
  std::vector<double> squares(values.rows());
  double longest = 0;
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < rank; ++j) {
      const double coordinate = static_cast<double>(s[j]) / s[0] * values(i, j);
      squares[i] += coordinate * coordinate;
    }
    longest = std::max(longest, squares[i]);
  }
  constexpr double share = 4 * std::numeric_limits<Scalar>::epsilon();
  for (Index i = 0; i < values.rows(); ++i) {
    if (squares[i] <= share * share * longest) std::fill_n(&values(i, 0), rank, Scalar{0});
  }
  return {factor.row_labels(), factor.col_labels(), std::move(values)};
}

}  // namespace detail

/// The last array holds the count of products and then, where it is known, the method.
template <>
struct SaveTraits<SvdReport> {
  static auto parts(const SvdReport& r) {
    std::vector<std::int64_t> work{r.products, static_cast<std::int64_t>(r.method)};
    if (r.method == SvdMethod::automatic) work.pop_back();
    return std::tuple(r.residual, r.rank, r.explained, std::move(work));
  }

  static SvdReport from_parts(double residual, Index rank, double explained,
                              const std::vector<std::int64_t>& work) {
    if (work.size() == 1) return {residual, rank, explained, work[0]};
    detail::require_count("numbers for the work of an SVD", std::ssize(work), 2);
    if (work[1] < 0 || work[1] > static_cast<std::int64_t>(SvdMethod::direct)) {
      throw InvalidArgument("the SVD's method is unknown");
    }
    return {residual, rank, explained, work[0], static_cast<SvdMethod>(work[1])};
  }
};

template <PortableLabel RowLabel, PortableLabel ColLabel, Real Scalar>
struct SaveTraits<Svd<RowLabel, ColLabel, Scalar>> {
  using Factors = Svd<RowLabel, ColLabel, Scalar>;

  static std::string name() { return detail::saved_name<RowLabel, ColLabel, Scalar>("Svd"); }
  static auto parts(const Factors& f) { return std::tie(f.u, f.s, f.v, f.col_means, f.report); }

  static Factors from_parts(DenseMatrix<RowLabel, Axis, Scalar> u, Eigen::VectorX<Scalar> s,
                            DenseMatrix<ColLabel, Axis, Scalar> v, Eigen::VectorX<Scalar> col_means,
                            const SvdReport& report) {
    Factors f{std::move(u), std::move(s), std::move(v), std::move(col_means), report};
    check(f);
    // Solvers that named no method left rounding errors in rows that should be 0.
    if (report.method == SvdMethod::automatic && report.products > 0 && report.rank > 0) {
      f.u = detail::without_rounding_errors(f.u, f.s, report.rank);
      f.v = detail::without_rounding_errors(f.v, f.s, report.rank);
    }
    return f;
  }

  static void check(const Factors& f) {
    detail::require_count("columns of U", f.u.cols(), f.s.size());
    detail::require_count("columns of V", f.v.cols(), f.s.size());
    if (f.col_means.size() > 0) detail::require_count("means", f.col_means.size(), f.v.rows());
    detail::require_at_least("the rank", f.report.rank, 0);
    detail::require_at_least("the number of singular values", f.s.size(), f.report.rank);
  }
};

}  // namespace semspace
