#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/vector.hpp>

// Centring of the stored entries alone, for data such as ratings, where a missing cell is unknown
// and not zero. The matrix stays as sparse as it was.

namespace semspace {

/// What centring took from each stored cell (i, j): `mean` + `rows`(i) + `cols`(j).
template <LabelType RowLabel = std::string, LabelType ColLabel = RowLabel>
struct Shifts {
  double mean = 0;  ///< Of all stored entries.
  Vector<RowLabel> rows{};
  Vector<ColLabel> cols{};
};

template <LabelType RowLabel = std::string, LabelType ColLabel = RowLabel, Real Scalar = double>
struct Centered {
  SparseMatrix<RowLabel, ColLabel, Scalar> matrix;
  Shifts<RowLabel, ColLabel> shifts;
};

enum class CenterBy : std::uint8_t { rows, cols, both };

struct CenterOptions {
  CenterBy by = CenterBy::both;

  /// Each row and column counts as having this many more entries at the overall mean, so that a
  /// few extreme entries do not give it an extreme shift.
  double damping = 0;
};

namespace detail {

/// The shifts x, rows first, that minimise the sum over stored cells of
/// (a(i, j) - mean - x(i) - x(rows + j))^2, plus damping |x|^2.
template <Real Scalar>
Eigen::VectorXd fit_shifts(const SparseValues<Scalar>& a, double mean,
                           const CenterOptions& options) {
  const Index size = a.rows() + a.cols();
  // For each row and each column, the sum of `term(i, rows + j, value)` over its cells.
  const auto line_sums = [&](const auto& term) {
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(size);
    for (Index row = 0; row < a.rows(); ++row) {
      double row_sum = 0;
      for (typename SparseValues<Scalar>::InnerIterator cell(a, row); cell; ++cell) {
        const double value = term(row, a.rows() + cell.col(), cell.value());
        row_sum += value;
        sums[a.rows() + cell.col()] += value;
      }
      sums[row] = row_sum;
    }
    if (options.by == CenterBy::rows) sums.tail(a.cols()).setZero();
    if (options.by == CenterBy::cols) sums.head(a.rows()).setZero();
    return sums;
  };
  const Eigen::ArrayXd counts =
      line_sums([](Index, Index, double) { return 1.0; }).array() + options.damping;
  const Eigen::VectorXd per_entry = (counts > 0).select(1 / counts, 0);
  Eigen::VectorXd residual = line_sums([&](Index, Index, double value) { return value - mean; });
  Eigen::VectorXd direction = residual.cwiseProduct(per_entry);
  if (options.by != CenterBy::both || a.nonZeros() == 0) return direction;

  // Conjugate gradients, preconditioned by the counts. Taking out row and column means by turns
  // has the same limit, but needs many times the passes.
  constexpr int most_passes = 500;
  const double unit = (a.coeffs().template cast<double>() - mean).matrix().stableNorm();
  Eigen::VectorXd x = Eigen::VectorXd::Zero(size);
  if (unit == 0) return x;
  residual /= unit;  // so that its square stays in range
  direction /= unit;
  double error = residual.dot(direction);
  for (int pass = 0; pass < most_passes && error > 1e-20; ++pass) {
    const Eigen::VectorXd change =
        line_sums([&](Index i, Index j, double) { return direction[i] + direction[j]; }) +
        options.damping * direction;
    const double step = error / direction.dot(change);
    x += unit * step * direction;
    residual -= step * change;
    const double before = std::exchange(error, residual.dot(residual.cwiseProduct(per_entry)));
    direction = residual.cwiseProduct(per_entry) + error / before * direction;
  }
  return x;
}

}  // namespace detail

/// Shifts the stored entries so that, without damping, those of each row, each column or both have
/// mean 0. `reconstruct(f, shifts)` adds the shifts back. An empty row or column has shift 0.
///
/// Both at once is a least-squares fit, which takes some tens of passes over the entries and stops
/// at 500. Throws `InvalidArgument` on an entry that is not finite.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Centered<RowLabel, ColLabel, Scalar> center(const SparseMatrix<RowLabel, ColLabel, Scalar>& a,
                                            const CenterOptions& options = {}) {
  if (options.damping != 0) detail::require_positive("damping", options.damping);
  for (const auto [row, col, value] : entries(a)) {
    if (std::isfinite(value)) continue;
    throw InvalidArgument("cannot centre the cell (" + label_text(row) + ", " + label_text(col) +
                          "), which is " + detail::number_text(value));
  }
  const double mean = a.entry_count() == 0 ? 0 : a.values().coeffs().template cast<double>().mean();
  const Eigen::VectorXd x = detail::fit_shifts(a.values(), mean, options);
  const Index rows = a.rows();
  const auto shifted = [&](Index i, Index j, double value) {
    return value - mean - x[i] - x[rows + j];
  };
  return {{a.row_labels(), a.col_labels(), detail::map_entries<Scalar>(a.values(), shifted)},
          {mean, {a.row_labels(), x.head(rows)}, {a.col_labels(), x.tail(a.cols())}}};
}

}  // namespace semspace
