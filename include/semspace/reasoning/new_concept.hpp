#pragma once

#include <string>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/mix.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/assemble.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/space/lazy_vector.hpp>
#include <semspace/space/product_view.hpp>
#include <semspace/space/views.hpp>
#include <semspace/svd/fold.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {

/// A row that the SVD never saw, placed among those that it did.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar = double>
struct NewConcept {
  /// The row of U that it would have. `row_for` takes it to any other view.
  Eigen::VectorX<Scalar> coordinates;

  /// `top` and `bottom` pass over the features that it was described by.
  LazyVector<ColLabel, Scalar> predictions;

  /// Its row of `similarity(f)`.
  LazyVector<RowLabel, Scalar> neighbours;

  /// How many of its features were left out, because the SVD lacks them.
  Index skipped = 0;
};

namespace detail {

/// The known features as a matrix of one row. Throws `InvalidArgument` if there are none.
template <Real Scalar, LabelType Label>
SparseMatrix<int, Label, Scalar> described_row(const Mix<Label>& features,
                                               const LabelIndex<Label>& labels) {
  std::vector<Cell> cells;
  for_each_member(only_known(features, labels), labels, [&](Index col, double weight) {
    cells.push_back({0, static_cast<int>(col), weight});
  });
  if (cells.empty()) {
    throw InvalidArgument(
        "a new concept needs a feature that the SVD has" +
        (features.empty() ? "" : ", and \"" + label_text(features[0].label) + "\" is not one"));
  }
  return {{0}, labels, assemble<Scalar>(1, labels.size(), cells, sum_repeats, 1)};
}

/// `row` is `features` in the units of the matrix under `f`.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
NewConcept<RowLabel, ColLabel, Scalar> place_row(
    const ProductView<RowLabel, ColLabel, Scalar>& predictions,
    const Svd<RowLabel, ColLabel, Scalar>& f, const SparseMatrix<int, ColLabel, Scalar>& row,
    const Mix<ColLabel>& features) {
  std::vector<ColLabel> given;
  for (const auto& feature : only_known(features, row.col_labels())) given.push_back(feature.label);
  const Eigen::VectorX<Scalar> point = fold_rows(f, row, {.threads = 1}).values().row(0);
  return {point, predictions.row_for(point).without(given), similarity(f).row_for(point),
          std::ssize(features) - std::ssize(given)};
}

}  // namespace detail

/// Predictions and neighbours for a concept that is described by a few features, in O(k) for each.
/// The weights are taken as entries of the matrix under `f`; `AnalogySpace::new_concept` first
/// normalises them as its matrix was. Throws `InvalidArgument` if `f` has none of the features.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
NewConcept<RowLabel, ColLabel, Scalar> new_concept(const Svd<RowLabel, ColLabel, Scalar>& f,
                                                   const Mix<ColLabel>& features) {
  return detail::place_row(reconstruct(f), f,
                           detail::described_row<Scalar>(features, f.v.row_labels()), features);
}

}  // namespace semspace
