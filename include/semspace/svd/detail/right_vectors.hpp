#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/components.hpp>
#include <semspace/svd/detail/eigenpairs.hpp>
#include <semspace/svd/detail/gram_eigenvectors.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/triplets.hpp>

// The singular values and V. Each connected component is solved apart, so every axis is exactly 0
// outside its own component, also where components have values in common.

namespace semspace::detail {

/// An eigenpair of one component.
template <Real Scalar>
struct ComponentAxis {
  double value;
  const Scalar* vector;
  std::span<const int> cols;  ///< Where the entries of `vector` belong.
};

/// The `axes`, with their vectors as the columns of V.
template <Real Scalar>
Triplets<Scalar> assemble_axes(const std::vector<ComponentAxis<Scalar>>& axes, Index n,
                               int threads) {
  const Index k = std::ssize(axes);
  Triplets<Scalar> f{.s = std::vector<double>(k), .v = uninitialized_values<Scalar>(n, k)};
  for (Index j = 0; j < k; ++j) f.s[j] = std::sqrt(std::max(axes[j].value, 0.0));
  parallel_shares(n, threads_for(n * k, threads), [&](Share share) {
    constexpr Index band = 64;  // rows that stay in cache while each axis is written
    std::vector<Index> next(k);
    for (Index j = 0; j < k; ++j) {
      const std::span<const int> cols = axes[j].cols;
      next[j] = std::lower_bound(cols.begin(), cols.end(), share.begin) - cols.begin();
    }
    for (Index begin = share.begin; begin < share.end; begin += band) {
      const Index end = std::min(begin + band, share.end);
      std::fill_n(&f.v(begin, 0), (end - begin) * k, Scalar{0});
      for (Index j = 0; j < k; ++j) {
        const auto [value, vector, cols] = axes[j];
        Index at = next[j];
        for (; at < std::ssize(cols) && cols[at] < end; ++at) f.v(cols[at], j) = vector[at];
        next[j] = at;
      }
    }
  });
  return f;
}

/// Triplets without U. If `components` lists none, the matrix is solved as a whole.
template <Real Scalar>
Triplets<Scalar> find_right_vectors(SvdProblem<Scalar>& problem, const Components& components) {
  const Index k = problem.k;
  std::vector<Eigenpairs<Scalar>> solved;
  std::vector<ComponentAxis<Scalar>> axes;  // the best k so far, in descending order
  const auto count_from = [&](double least) {
    const auto is_ahead = [least](const ComponentAxis<Scalar>& axis) {
      return axis.value >= least;
    };
    return std::partition_point(axes.begin(), axes.end(), is_ahead) - axes.begin();
  };
  const auto solve = [&](GramOperator<Scalar>& g, std::span<const int> cols, Index wanted) {
    Eigenpairs<Scalar> found = find_eigenpairs(problem, g, std::min(wanted, g.cols()));
    Index taken = 0;
    for (; taken < found.count() && count_from(found.values[taken]) < k; ++taken) {
      const double value = found.values[taken];
      axes.insert(axes.begin() + count_from(value), {value, found.room[taken], cols});
      if (std::ssize(axes) > k) axes.pop_back();
    }
    if (taken > 0) solved.push_back(std::move(found));
  };

  std::vector<int> all;
  if (components.squared_norms.empty()) {
    all = numbers_below(problem.a.cols());
    solve(problem.a, all, k);
  }
  for (const Index i : descending_order(components.squared_norms)) {
    // No value of a component is above its squared norm.
    const double bound = components.squared_norms[i];
    const Index wanted = k - count_from(bound - problem.allowed_residual(bound) / 32);
    if (wanted == 0) break;
    solve(*problem.a.submatrix({components.rows[i], components.cols[i]}), components.cols[i],
          wanted);
  }
  return assemble_axes(axes, problem.a.cols(), problem.threads);
}

}  // namespace semspace::detail
