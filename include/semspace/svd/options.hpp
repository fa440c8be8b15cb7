#pragma once

#include <cstdint>

#include <semspace/core/progress.hpp>

namespace semspace {

struct SvdOptions {
  /// The largest residual allowed, as a share of the first singular value.
  /// 0 means 1e-4 in float and 1e-8 in double.
  double tolerance = 0;

  /// Subtracts each column's mean, which makes the SVD a principal component analysis.
  /// A sparse matrix stays sparse.
  bool center = false;

  /// How many vectors the matrix may be multiplied with before `svd` gives up and throws
  /// `ConvergenceError`. 0 means a limit that only a stalled solver reaches.
  int max_products = 0;

  int threads = 0;  ///< 0 uses every core.
  std::uint64_t seed = 1;
  ProgressCallback progress{};
};

}  // namespace semspace
