#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/svd/detail/eigenpairs.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/spectra_lanczos.hpp>
#include <semspace/svd/detail/symmetric_eigen.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// The direct method, for a k so large that Lanczos would multiply as many vectors as G has columns.

namespace semspace::detail {

/// G itself, from the operator if it has a short way, and otherwise as G times the identity.
template <Real Scalar>
SmallMatrix form_gram(SvdProblem<Scalar>& problem, GramOperator<Scalar>& g) {
  const Index n = g.cols();
  problem.expected_products = problem.products + n;
  if (auto gram = g.gram()) {
    problem.spend(n);
    return std::move(*gram);
  }
  SmallMatrix gram(n, n);
  Workspace<Scalar> memory;
  const auto room = RowVectors<Scalar>::allocate(memory, 2 * max_block, n, 1);
  for (Index first = 0; first < n; first += max_block) {
    const Index count = std::min(max_block, n - first);
    const RowVectors<Scalar> x = room.range(0, count);
    const RowVectors<Scalar> y = room.range(count, count);
    x.clear();
    for (Index i = 0; i < count; ++i) x[i][first + i] = 1;
    problem.multiply(g, x, y);
    copy_panel(y.panel(), panel_of(gram).middle_rows(first, count));
  }
  mirror_lower_half(panel_of(gram));
  return gram;
}

/// Z G Z' for the vectors Z that complete the basis of `found`.
template <Real Scalar>
SmallMatrix project_gram(SvdProblem<Scalar>& problem, GramOperator<Scalar>& g,
                         const Eigenpairs<Scalar>& found) {
  const Index size = g.cols() - found.count();
  problem.expected_products = problem.products + size;
  SmallMatrix projection(size, size);
  for (Index first = 0; first < size; first += max_block) {
    const Index count = std::min(max_block, size - first);
    const RowVectors<Scalar> y = found.spare(size, count);
    problem.multiply(g, found.spare(first, count), y);
    y.project_out(found.vectors());
    copy_transposed(panel_of(found.spare(0, first + count).dots(y)),
                    panel_of(projection).middle_rows(first, count));
  }
  mirror_lower_half(panel_of(projection));
  return projection;
}

/// The k largest eigenpairs of `g`. Values that are lost in the rounding errors of the largest come
/// from G projected on the vectors that remain, unless all of those are negligible.
template <Real Scalar>
Eigenpairs<Scalar> solve_whole_gram(SvdProblem<Scalar>& problem, GramOperator<Scalar>& g, Index k) {
  const Index n = g.cols();
  Eigenpairs<Scalar> found(n + max_block, n, problem.threads);
  const auto take_resolved = [&](const std::vector<double>& values) {
    problem.largest_value = std::max(problem.largest_value, values[0]);
    for (const double value : values) {
      if (found.count() == k || (value < values[0] && !problem.resolves(value, values[0]))) break;
      found.values.push_back(value);
    }
  };
  const SymmetricEigen eigen(panel_of(form_gram(problem, g)), problem.threads);
  const auto write_vectors = [&](Index first, Index end) {
    const RowVectors<Scalar> to = found.room.range(first, end - first);
    copy_panel(panel_of(eigen.vectors(first, end)), to.panel());
    to.clear_padding();
  };
  take_resolved(eigen.values());
  write_vectors(0, found.count());
  if (found.count() == k) return found;

  const double negligible = problem.allowed_residual(0) / 16;
  if (largest_remaining(problem, g, found, negligible, 1e-3) <= negligible) {
    write_vectors(found.count(), k);
    found.values.resize(k);
    return found;
  }
  write_vectors(found.count(), n);
  while (found.count() < k) {
    const Index size = n - found.count();
    const SymmetricEigen rest(panel_of(project_gram(problem, g, found)), problem.threads);
    const RowVectors<Scalar> basis = found.spare(0, size);
    take_resolved(rest.values());
    basis.combine(panel_of(rest.vectors(0, found.count() == k ? k - (n - size) : size)));
  }
  return found;
}

}  // namespace semspace::detail
