#pragma once

#include <string>
#include <tuple>

#include <semspace/core/detail/checks.hpp>
#include <semspace/io/save/matrix.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {

template <>
struct SaveTraits<SvdReport> {
  static auto parts(const SvdReport& r) {
    return std::tie(r.residual, r.rank, r.explained, r.products);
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
