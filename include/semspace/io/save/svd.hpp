#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/io/save/matrix.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {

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

  static void check(const Factors& f) {
    detail::require_count("columns of U", f.u.cols(), f.s.size());
    detail::require_count("columns of V", f.v.cols(), f.s.size());
    if (f.col_means.size() > 0) detail::require_count("means", f.col_means.size(), f.v.rows());
    detail::require_at_least("the rank", f.report.rank, 0);
    detail::require_at_least("the number of singular values", f.s.size(), f.report.rank);
  }
};

}  // namespace semspace
