#pragma once

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/mix.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/product.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/matrix/vector.hpp>

// A category on either side of a matrix. Someone has typed its labels, so one that the matrix
// lacks throws `UnknownLabel`, where in a `Vector` it would count for nothing.

namespace semspace {

/// The category's weights, with a zero for every other one of `labels`.
template <Real Scalar = double, LabelType Label>
Vector<Label, Scalar> to_vector(const Mix<Label>& category, const LabelIndex<Label>& labels) {
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(labels.size());
  detail::for_each_member(category, labels,
                          [&](Index position, double weight) { weights[position] += weight; });
  return {labels, weights.cast<Scalar>()};
}

/// The weighted sum of the members' rows. O(cols + their entries).
template <StoredMatrix M>
Vector<ColOf<M>, ScalarOf<M>> operator*(const Mix<RowOf<M>>& category, const M& a) {
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(a.cols());
  detail::for_each_member(category, a.row_labels(), [&](Index row, double weight) {
    detail::add_weighted_row(a.values(), row, weight, sum.data());
  });
  return {a.col_labels(), sum.cast<ScalarOf<M>>()};
}

/// The weighted sum of the members' columns. A sparse matrix is stored by rows, so this is its
/// `product` with the category's `to_vector`, and reads it whole.
template <StoredMatrix M>
Vector<RowOf<M>, ScalarOf<M>> operator*(const M& a, const Mix<ColOf<M>>& category) {
  if constexpr (Sparse<M>) {
    return product(a, to_vector<ScalarOf<M>>(category, a.col_labels()));
  } else {
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(a.rows());
    detail::for_each_member(category, a.col_labels(), [&](Index col, double weight) {
      if (weight != 0) sum += weight * a.values().col(col).template cast<double>();
    });
    return {a.row_labels(), sum.cast<ScalarOf<M>>()};
  }
}

}  // namespace semspace
