#pragma once

#include <algorithm>
#include <string>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/svd/options.hpp>

namespace semspace {

/// What `svd` measured about its own result.
struct SvdReport {
  /// The largest of |A v - s u| and |A' u - s v| over the triplets, as a share of the first value.
  double residual = 0;

  /// How many of the k values can be told from 0.
  Index rank = 0;

  /// The share of A's squared Frobenius norm that the k values hold; 1 for a zero matrix, and
  /// NaN for an operator that does not tell its norm.
  double explained = 1;

  /// The work done: how many vectors were multiplied with A'A.
  Index products = 0;

  /// The method that ran on the largest connected component; `automatic` if that is not known.
  SvdMethod method = SvdMethod::automatic;
};

/// A = U diag(s) V', cut to the k largest values.
///
/// The values are in descending order, and the columns of U and of V are orthonormal. In each
/// column of U the entry of largest magnitude is positive; of entries that tie to within 0.1%, the
/// first. A row of U or V whose connected component has no axis is exactly 0, except on axes whose
/// value is 0. Other rows that would be mostly error are solved for again, or else set to 0, where
/// the tolerance allows the change.
template <LabelType RowLabel = std::string, LabelType ColLabel = RowLabel, Real Scalar = double>
struct Svd {
  DenseMatrix<RowLabel, Axis, Scalar> u;  ///< rows x k, sharing A's row labels.
  Eigen::VectorX<Scalar> s;
  DenseMatrix<ColLabel, Axis, Scalar> v;  ///< cols x k, sharing A's column labels.

  /// Empty, unless A was centred. Then A = U diag(s) V' with these added to every row.
  Eigen::VectorX<Scalar> col_means{};

  SvdReport report{};
};

/// The first k triplets, or all if there are fewer. Throws `InvalidArgument` if k < 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Svd<RowLabel, ColLabel, Scalar> truncate(const Svd<RowLabel, ColLabel, Scalar>& f, Index k) {
  detail::require_at_least("k", k, 1);
  if (k >= f.s.size()) return f;
  SvdReport report = f.report;
  report.rank = std::min(report.rank, k);
  if (f.s[0] > 0) {
    const Eigen::VectorXd shares = (f.s / f.s[0]).template cast<double>();
    report.explained *= shares.head(k).squaredNorm() / shares.squaredNorm();
  }
  return {{f.u.row_labels(), f.u.values().leftCols(k)},
          f.s.head(k),
          {f.v.row_labels(), f.v.values().leftCols(k)},
          f.col_means,
          report};
}

}  // namespace semspace
