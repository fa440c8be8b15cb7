#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// The Euclidean norm of each row or column, for entries of any size.

namespace semspace::detail {

/// The norm of a line once it is multiplied by `scale`, a power of two that keeps its squares from
/// underflow and overflow. The true norm may be subnormal, or too large for a double.
struct ScaledNorm {
  double scale = 1;
  double norm = 0;
};

/// A norm is not finite only if an entry is not.
template <Lines lines, Real Scalar>
std::vector<ScaledNorm> scaled_norms(const SparseValues<Scalar>& a, int threads) {
  Eigen::VectorXd squares = line_sums<lines>(a, threads, [](Index, Index, double value) {
    // Only a line of zeros may sum to 0.
    return std::max(value * value, value == 0 ? 0 : std::numeric_limits<double>::min());
  });
  std::vector<ScaledNorm> norms(static_cast<std::size_t>(squares.size()));
  bool any_scaled = false;
  for (Index line = 0; line < squares.size(); ++line) {
    if (squares[line] == 0 || (squares[line] > 1e-280 && squares[line] < 1e280)) continue;
    norms[line].scale = squares[line] < 1 ? 0x1p600 : 0x1p-600;
    any_scaled = true;
  }
  if (any_scaled) {
    squares = line_sums<lines>(a, threads, [&](Index line, Index, double value) {
      const double scaled = value * norms[line].scale;
      return scaled * scaled;
    });
  }
  for (Index line = 0; line < squares.size(); ++line) norms[line].norm = std::sqrt(squares[line]);
  return norms;
}

template <Lines lines, Real Scalar>
Eigen::VectorXd norms_of(const SparseValues<Scalar>& a, int threads) {
  Eigen::VectorXd norms(lines == Lines::rows ? a.rows() : a.cols());
  for (Index line = 0; const auto [scale, norm] : scaled_norms<lines>(a, threads)) {
    norms[line++] = norm / scale;
  }
  return norms;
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
