#pragma once

#include <cstdint>

#include <semspace/core/progress.hpp>

namespace semspace {

/// How `svd` finds the eigenvectors of A'A. Every method keeps the same promises.
enum class SvdMethod : std::uint8_t {
  automatic,      ///< Whichever of the others suits k and the matrix.
  spectra,        ///< Spectra's implicitly restarted Lanczos method, a vector at a time.
  block_lanczos,  ///< 8 or 16 vectors at a time. Where k leaves no room for that, `direct`.
  direct,         ///< Forms all of A'A: O(n^2) memory and O(n^3) time for a shorter side of n.
};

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

  SvdMethod method = SvdMethod::automatic;
  int threads = 0;  ///< 0 uses every core.
  std::uint64_t seed = 1;
  ProgressCallback progress{};
};

}  // namespace semspace
