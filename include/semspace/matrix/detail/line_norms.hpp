#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// The Euclidean norm of each row or column, for entries of any size.

namespace semspace::detail {

/// The norm of each line once it is multiplied by a power of two that keeps its squares from
/// underflow and overflow. The true norm may be subnormal, or too large for a double.
struct ScaledNorms {
  Eigen::VectorXd norms;
  std::vector<double> scales;  ///< Empty if all are 1, as is usual.

  [[nodiscard]] double scale(Index line) const { return scales.empty() ? 1 : scales[line]; }
};

/// A norm is not finite only if an entry is not.
template <Lines lines, Real Scalar>
ScaledNorms scaled_norms(const SparseValues<Scalar>& a, int threads) {
  Eigen::VectorXd squares = line_sums<lines>(a, threads, [](Index, Index, double value) {
    // Only a line of zeros may sum to 0.
    return std::max(value * value, value == 0 ? 0 : std::numeric_limits<double>::min());
  });
  std::vector<double> scales;
  for (Index line = 0; line < squares.size(); ++line) {
    if (squares[line] == 0 || (squares[line] > 1e-280 && squares[line] < 1e280)) continue;
    if (scales.empty()) scales.assign(static_cast<std::size_t>(squares.size()), 1);
    scales[line] = squares[line] < 1 ? 0x1p600 : 0x1p-600;
    squares[line] = 0;
  }
  for (Index row = 0; !scales.empty() && row < a.rows(); ++row) {
    for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
      const Index line = lines == Lines::rows ? row : entry.col();
      const double scaled = entry.value() * scales[line];
      if (scales[line] != 1) squares[line] += scaled * scaled;
    }
  }
  squares = squares.cwiseSqrt();
  return {std::move(squares), std::move(scales)};
}

template <Lines lines, Real Scalar>
Eigen::VectorXd norms_of(const SparseValues<Scalar>& a, int threads) {
  auto [norms, scales] = scaled_norms<lines>(a, threads);
  for (Index line = 0; const double scale : scales) norms[line++] /= scale;
  return std::move(norms);  // a structured binding is not moved implicitly
}

struct LineNorms {
  Eigen::VectorXd rows;
  Eigen::VectorXd cols;
};

template <Real Scalar>
LineNorms line_norms(const SparseValues<Scalar>& a) {
  return {norms_of<Lines::rows>(a, 1), norms_of<Lines::cols>(a, 1)};
}

}  // namespace semspace::detail
