#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/space/detail/arguments.hpp>
#include <semspace/space/detail/cosine.hpp>
#include <semspace/space/detail/factor.hpp>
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

/// Rows shorter than `noise` times the longest count as zeros.
template <LabelType Label, Real Scalar>
ProductView<Label, Label, Scalar> cosine_view(const DenseMatrix<Label, Axis, Scalar>& vectors,
                                              Eigen::VectorXd scales, double noise,
                                              const CosineOptions& options) {
  require_at_least("min_length", options.min_length, 0);
  scales = checked_vector(scales, vectors.cols());
  // Cosines do not depend on the size of the scales, but whether their squares overflow does.
  double unit = std::numeric_limits<double>::min();
  for (const double scale : scales) unit = std::max(unit, std::abs(scale));
  scales /= unit;
  std::vector<double> divisors =
      checked_lengths<Label>(vectors.row_labels(), vectors.values(), scales, options.threads);
  const LengthRule rule{.floor = options.min_length / unit,
                        .noise = divisors.empty() ? 0 : noise * std::ranges::max(divisors)};
  for (double& length : divisors) length = rule.divisor(length);
  const Factor<Label, Scalar> factor{
      vectors.row_labels(), RowStore<Scalar>(vectors.shared_values(), std::move(divisors))};
  return {factor, scales.cwiseAbs2(), factor, rule};
}

/// An SVD leaves rounding errors in the rows that should be zeros, and they have no direction.
template <Real Scalar>
inline constexpr double factor_noise = 4 * std::numeric_limits<Scalar>::epsilon();

}  // namespace detail

/// The predictions U S V', with the column means added back if the SVD took them out.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<RowLabel, ColLabel, Scalar> reconstruct(const Svd<RowLabel, ColLabel, Scalar>& f) {
  return {f.u, f.s.template cast<double>(), f.v, {.cols = f.col_means.template cast<double>()}};
}

/// U S^2 U': the dot products of the rows of U S.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<RowLabel, RowLabel, Scalar> similarity(const Svd<RowLabel, ColLabel, Scalar>& f) {
  return {f.u, f.s.template cast<double>().cwiseAbs2(), f.u};
}

/// V S^2 V': the same between columns, such as features.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<ColLabel, ColLabel, Scalar> col_similarity(const Svd<RowLabel, ColLabel, Scalar>& f) {
  return {f.v, f.s.template cast<double>().cwiseAbs2(), f.v};
}

/// The cosines between the rows of `vectors` diag(`scales`). A row of zeros has cosine 0 with
/// every row. Making the view takes O(rows x k). Throws `InvalidArgument` unless there is one
/// scale for each axis and all is finite.
template <LabelType Label, Real Scalar>
ProductView<Label, Label, Scalar> cosine_similarity(const DenseMatrix<Label, Axis, Scalar>& vectors,
                                                    const Eigen::VectorXd& scales,
                                                    const CosineOptions& options = {}) {
  return detail::cosine_view(vectors, scales, 0, options);
}

/// The cosines between the rows of U S. A row that is zero to within rounding has cosine 0 with
/// every row. Making the view takes O(rows x k).
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<RowLabel, RowLabel, Scalar> cosine_similarity(const Svd<RowLabel, ColLabel, Scalar>& f,
                                                          const CosineOptions& options = {}) {
  return detail::cosine_view(f.u, f.s.template cast<double>(), detail::factor_noise<Scalar>,
                             options);
}

/// The same between the rows of V S.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
ProductView<ColLabel, ColLabel, Scalar> col_cosine_similarity(
    const Svd<RowLabel, ColLabel, Scalar>& f, const CosineOptions& options = {}) {
  return detail::cosine_view(f.v, f.s.template cast<double>(), detail::factor_noise<Scalar>,
                             options);
}

}  // namespace semspace
