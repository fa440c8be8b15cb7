#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/mix.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/center.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/space/lazy_vector.hpp>
#include <semspace/space/product_view.hpp>
#include <semspace/space/views.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {

/// The predictions U S V' with the shifts that `center` took out added back, matched by label.
/// Throws `UnknownLabel` if the shifts lack a row or a column of `f`.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<RowLabel, ColLabel, Scalar> reconstruct(const Svd<RowLabel, ColLabel, Scalar>& f,
                                                    const Shifts<RowLabel, ColLabel>& shifts) {
  const auto on_labels = [](const auto& shift, const auto& labels) -> Eigen::VectorXd {
    if (shift.labels() == labels) return shift.values();
    return shift.values()(shift.labels().positions(labels));
  };
  ViewShifts added{.rows = on_labels(shifts.rows, f.u.row_labels()).array() + shifts.mean,
                   .cols = on_labels(shifts.cols, f.v.row_labels())};
  if (f.col_means.size() > 0) added.cols += f.col_means.template cast<double>();
  return {f.u, f.s.template cast<double>(), f.v, std::move(added)};
}

/// The cosines between the rows of U exp(sqrt(S) / 2). For the SVD of an association matrix, this
/// scores paths of every length between two concepts, the longer ones for less. A concept that no
/// axis touches has cosine 0 with all. Making the view takes O(rows x k).
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<RowLabel, RowLabel, Scalar> spreading_activation(
    const Svd<RowLabel, ColLabel, Scalar>& f, CosineOptions options = {}) {
  detail::require_at_least("min_length", options.min_length, 0);
  // In units of the largest scale, which may itself overflow.
  const Eigen::ArrayXd exponents = f.s.template cast<double>().array().sqrt() / 2;
  const double largest = exponents.size() == 0 ? 0 : exponents.maxCoeff();
  options.min_length *= std::exp(-largest);
  // An axis whose value is 0 has an arbitrary direction.
  const Eigen::VectorXd scales = (exponents > 0).select((exponents - largest).exp(), 0);
  return cosine_similarity(f.u, scales, options);
}

/// A row of `predictions` whose `top` and `bottom` pass over the cells that `known` stores.
/// Throws `UnknownLabel` if `predictions` lacks the row; `known` need not have it.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar, Real KnownScalar>
LazyVector<ColLabel, Scalar> new_predictions(
    const ProductView<RowLabel, ColLabel, Scalar>& predictions,
    const SparseMatrix<RowLabel, ColLabel, KnownScalar>& known, LabelView<RowLabel> row) {
  std::vector<ColLabel> stored;
  if (const auto position = known.row_labels().find(row)) {
    using Cell = typename SparseValues<KnownScalar>::InnerIterator;
    for (Cell cell(known.values(), *position); cell; ++cell) {
      stored.push_back(known.col_labels()[cell.col()]);
    }
  }
  return predictions.row(row).without(stored);
}

/// The weighted sum of the members' rows, in O(members x k). Throws `UnknownLabel`.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
LazyVector<ColLabel, Scalar> operator*(const Mix<RowLabel>& category,
                                       const ProductView<RowLabel, ColLabel, Scalar>& view) {
  return view.mix_rows(category);
}

/// The same for columns.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
LazyVector<RowLabel, Scalar> operator*(const ProductView<RowLabel, ColLabel, Scalar>& view,
                                       const Mix<ColLabel>& category) {
  return view.mix_cols(category);
}

/// The rows, weighted by `x` and summed over the labels that both have.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar, Real Weight>
LazyVector<ColLabel, Scalar> operator*(const Vector<RowLabel, Weight>& x,
                                       const ProductView<RowLabel, ColLabel, Scalar>& view) {
  return view.mix_rows(x);
}

/// The same for columns.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar, Real Weight>
LazyVector<RowLabel, Scalar> operator*(const ProductView<RowLabel, ColLabel, Scalar>& view,
                                       const Vector<ColLabel, Weight>& x) {
  return x * view.transpose();
}

}  // namespace semspace
