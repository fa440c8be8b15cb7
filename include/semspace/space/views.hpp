#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/space/detail/arguments.hpp>
#include <semspace/space/detail/factor.hpp>
#include <semspace/space/detail/row_scale.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/product_view.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {

struct CosineOptions {
  /// A shorter row is divided by this in place of its length, which shrinks its cosines. That
  /// keeps labels about which little is known from crowding a ranking.
  double min_length = 0;

  int threads = 0;
};

namespace detail {

template <Real Scalar>
Eigen::VectorXd squares_of(const Eigen::VectorX<Scalar>& values) {
  Eigen::VectorXd squares(values.size());
  for (Index i = 0; i < values.size(); ++i) squares[i] = static_cast<double>(values[i]) * values[i];
  return squares;
}

}  // namespace detail

/// The predictions U S V', with the column means added back if the SVD took them out.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<RowLabel, ColLabel, Scalar> reconstruct(const Svd<RowLabel, ColLabel, Scalar>& f) {
  return {f.u, f.s.template cast<double>(), f.v, {.cols = f.col_means.template cast<double>()}};
}

/// U S^2 U': the dot products of the rows of U S.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<RowLabel, RowLabel, Scalar> similarity(const Svd<RowLabel, ColLabel, Scalar>& f) {
  return {f.u, detail::squares_of(f.s), f.u};
}

/// V S^2 V': the same between columns, such as features.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<ColLabel, ColLabel, Scalar> col_similarity(const Svd<RowLabel, ColLabel, Scalar>& f) {
  return {f.v, detail::squares_of(f.s), f.v};
}

/// The cosines between the rows of `vectors` diag(`scales`). A row of zeros has cosine 0 with
/// every row. Making the view takes O(rows x k). Throws `InvalidArgument` unless there is one
/// scale for each axis and all is finite.
template <LabelType Label, Real Scalar>
ProductView<Label, Label, Scalar> cosine_similarity(const DenseMatrix<Label, Axis, Scalar>& vectors,
                                                    const Eigen::VectorXd& scales,
                                                    const CosineOptions& options = {}) {
  detail::require_at_least("min_length", options.min_length, 0);
  detail::CosineRule rule{.axis_scales = detail::checked_vector(scales, vectors.cols())};
  // Cosines do not depend on the size of the scales, but whether their squares overflow does.
  double unit = std::numeric_limits<double>::denorm_min();
  for (const double scale : rule.axis_scales) unit = std::max(unit, std::abs(scale));
  Eigen::VectorXd weights(vectors.cols());
  for (Index axis = 0; double& scale : rule.axis_scales) {
    scale /= unit;
    weights[axis++] = scale * scale;
  }
  rule.min_length = options.min_length / unit;

  const auto& labels = vectors.row_labels();
  const detail::Factor<Label, Scalar> factor{
      labels,
      detail::RowStore<Scalar>(
          vectors.shared_values(),
          rule.scales_of(labels.begin(), detail::panel_of(vectors.values()), options.threads))};
  return {factor, std::move(weights), factor,
          std::make_shared<const detail::CosineRule>(std::move(rule))};
}

/// The cosines between the rows of U S. A row that no axis touches has cosine 0 with every
/// row. Making the view takes O(rows x k).
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<RowLabel, RowLabel, Scalar> cosine_similarity(const Svd<RowLabel, ColLabel, Scalar>& f,
                                                          const CosineOptions& options = {}) {
  return cosine_similarity(f.u, f.s.template cast<double>(), options);
}

/// The same between the rows of V S.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<ColLabel, ColLabel, Scalar> col_cosine_similarity(
    const Svd<RowLabel, ColLabel, Scalar>& f, const CosineOptions& options = {}) {
  return cosine_similarity(f.v, f.s.template cast<double>(), options);
}

}  // namespace semspace
