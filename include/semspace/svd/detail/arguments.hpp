#pragma once

#include <cmath>
#include <concepts>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/svd/detail/solution.hpp>
#include <semspace/svd/detail/workspace.hpp>
#include <semspace/svd/options.hpp>

namespace semspace::detail {

template <Real Scalar>
inline constexpr double default_svd_tolerance = std::same_as<Scalar, float> ? 1e-4 : 1e-8;

/// Any less, and rounding errors alone would exceed it.
template <Real Scalar>
inline constexpr double least_svd_tolerance = std::same_as<Scalar, float> ? 1e-5 : 1e-13;

template <Real Scalar>
void check_svd_arguments(Index k, const SvdOptions& options) {
  require_at_least("k", k, 1);
  require_at_least("threads", options.threads, 0);
  require_at_least("max_products", options.max_products, 0);
  if (options.tolerance == 0) return;
  require_at_least("the tolerance for this scalar type", options.tolerance,
                   least_svd_tolerance<Scalar>);
  if (options.tolerance >= 1) {
    throw InvalidArgument("the tolerance must be below 1, but is " +
                          number_text(options.tolerance));
  }
}

inline void require_finite_cell(double value, Index row, Index col, const CellName& name) {
  if (std::isfinite(value)) return;
  throw InvalidArgument("svd needs finite entries, but the cell " + name(row, col) + " is " +
                        number_text(value));
}

/// Throws `InvalidArgument`, naming the cell, if an entry is not finite.
template <Real Scalar>
double largest_finite_entry(const SparseValues<Scalar>& a, const CellName& name) {
  const double largest = largest_magnitude(a.valuePtr(), a.nonZeros());
  for (Index row = 0; !std::isfinite(largest) && row < a.rows(); ++row) {
    for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
      require_finite_cell(entry.value(), row, entry.col(), name);
    }
  }
  return largest;
}

}  // namespace semspace::detail
