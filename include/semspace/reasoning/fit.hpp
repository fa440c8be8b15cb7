#pragma once

#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/reasoning/analogy_space.hpp>
#include <semspace/svd/options.hpp>
#include <semspace/svd/svd.hpp>

// Apart from the class, so that a program that only loads a model does not compile the solver.

namespace semspace {

/// Prepares `known` as the recipe says and takes its SVD. Throws as `svd` does.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
AnalogySpace<RowLabel, ColLabel, Scalar> analogy_space(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& known, const Recipe& recipe = {},
    const SvdOptions& options = {}) {
  return {known, recipe, svd(prepare(known, recipe, options.threads), recipe.axes, options),
          options.threads};
}

}  // namespace semspace
