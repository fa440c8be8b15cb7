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
#include <semspace/matrix/detail/fit_shifts.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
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

  int threads = 0;  ///< 0 uses every core.
};

/// Shifts the stored entries so that, without damping, those of each row, each column or both have
/// mean 0. `reconstruct(f, shifts)` adds the shifts back. An empty row or column has shift 0.
///
/// Both at once is a least-squares fit, by conjugate gradients on one thread. Ratings and networks
/// take 20 to 200 passes over the entries. Throws `InvalidArgument` on an entry that is not finite,
/// and `ConvergenceError` if the fit does not converge.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Centered<RowLabel, ColLabel, Scalar> center(const SparseMatrix<RowLabel, ColLabel, Scalar>& a,
                                            const CenterOptions& options = {}) {
  if (options.damping != 0) detail::require_positive("damping", options.damping);
  const auto& values = a.values();
  const double total = detail::stored_values(values).template cast<double>().sum();
  const double mean = a.entry_count() == 0 ? 0 : total / static_cast<double>(a.entry_count());
  if (!std::isfinite(mean)) {
    detail::require_finite_entries(a, "centre");
    throw InvalidArgument("cannot centre entries whose sum is too large for a double");
  }

  using detail::Lines;
  Eigen::VectorXd rows = Eigen::VectorXd::Zero(a.rows());
  Eigen::VectorXd cols = Eigen::VectorXd::Zero(a.cols());
  if (options.by == CenterBy::rows) {
    rows = detail::fit_shifts<Lines::rows>(values, mean, options.damping, options.threads);
  } else if (options.by == CenterBy::cols) {
    cols = detail::fit_shifts<Lines::cols>(values, mean, options.damping, options.threads);
  } else {
    const auto both = detail::fit_both_shifts(values, mean, options.damping, options.threads);
    rows = both.head(a.rows());
    cols = both.tail(a.cols());
  }
  const auto shifted = [mean, &rows, &cols](Index i, Index j, double value) {
    return value - mean - rows[i] - cols[j];
  };
  auto centered = detail::map_entries<Scalar>(values, shifted, options.threads);
  return {{a.row_labels(), a.col_labels(), std::move(centered)},
          {mean, {a.row_labels(), std::move(rows)}, {a.col_labels(), std::move(cols)}}};
}

}  // namespace semspace
