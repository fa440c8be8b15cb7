#pragma once

#include <limits>
#include <string>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/space/product_view.hpp>
#include <semspace/space/views.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {

/// `prediction` = `baseline` + the sum of the `reasons`, to within the SVD's residual.
template <LabelType ColLabel = std::string>
struct Explanation {
  double prediction = 0;

  /// What a row would get if nothing were known about it. It is 0 unless the data were centred.
  double baseline = 0;

  /// Each stored cell of the row with its contribution: the strongest for first, against last.
  Ranking<ColLabel> reasons{};
};

/// Why `predictions` gives the cell (row, col) its value. The view must be U W V' for the factors
/// of `f`, with any weights and shifts, and `a` the matrix of which `f` is the SVD.
///
/// Since U S = A V, the prediction is a sum over the row's known cells g of
/// a(row, g) (V W / S V')(g, col): how strongly g is known, times how well it goes with `col`.
///
/// O(k) for each known cell, or O(cols x k) if the SVD was centred. Throws `UnknownLabel`, and
/// `InvalidArgument` if the three do not belong together.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Explanation<ColLabel> explain(const ProductView<RowLabel, ColLabel, Scalar>& predictions,
                              const Svd<RowLabel, ColLabel, Scalar>& f,
                              const SparseMatrix<RowLabel, ColLabel, Scalar>& a,
                              LabelView<RowLabel> row, LabelView<ColLabel> col) {
  const auto row_of = [](const auto& factor, Index i) -> Eigen::VectorXd {
    return factor.values().row(i).template cast<double>();
  };
  const auto named_row = [&](const auto& factor, const auto& label) {
    return row_of(factor, factor.row_labels().position(label));
  };
  const Eigen::ArrayXd s = f.s.template cast<double>();
  const Eigen::VectorXd u = named_row(f.u, row);
  const Eigen::VectorXd v = named_row(f.v, col);
  if (predictions.weights().size() != s.size() || named_row(predictions.left(), row) != u ||
      named_row(predictions.right(), col) != v) {
    throw InvalidArgument("the view to explain was not made from this SVD");
  }
  const Eigen::VectorXd target = (s > 0).select(predictions.weights().array() * v.array() / s, 0);

  Eigen::VectorXd position = Eigen::VectorXd::Zero(s.size());  // becomes this row of A V
  for (Index g = 0; g < f.col_means.size(); ++g) position -= f.col_means[g] * row_of(f.v, g);
  Explanation<ColLabel> result{.prediction = predictions(row, col),
                               .baseline = predictions.shift(row, col) + position.dot(target)};

  TopN reasons(a.cols());
  const Index i = a.row_labels().position(row);
  for (typename SparseValues<Scalar>::InnerIterator cell(a.values(), i); cell; ++cell) {
    const auto g = f.v.row_labels().find(a.col_labels()[cell.col()]);
    if (!g) continue;  // a row that was folded in may know more than the SVD does
    const Eigen::VectorXd term = cell.value() * row_of(f.v, *g);
    position += term;
    reasons.offer(cell.col(), term.dot(target));
  }
  result.reasons = std::move(reasons).ranked(a.col_labels());

  // Without this check, the matrix from before a normalisation would give plausible nonsense.
  const double allowed = 2 * f.report.residual + 100 * std::numeric_limits<Scalar>::epsilon();
  if (((position.array() - u.array() * s).abs() > allowed * s.maxCoeff() && s > 0).any()) {
    throw InvalidArgument("the row \"" + LabelTraits<RowLabel>::text(row) +
                          "\" is not the one in the SVD: explain needs the matrix as it was given "
                          "to svd, after any normalising or centring");
  }
  return result;
}

/// Explains a cell of `reconstruct(f)`.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Explanation<ColLabel> explain(const Svd<RowLabel, ColLabel, Scalar>& f,
                              const SparseMatrix<RowLabel, ColLabel, Scalar>& a,
                              LabelView<RowLabel> row, LabelView<ColLabel> col) {
  return explain(reconstruct(f), f, a, row, col);
}

}  // namespace semspace
