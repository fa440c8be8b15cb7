#pragma once

#include <cstdint>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/progress.hpp>

namespace semspace {

/// For `link_predictor` and `recommender`, which choose all else on data that they hold out.
struct PredictorOptions {
  /// Up to this many concepts, users or items, the ridge regression is exact, and takes their
  /// number squared in memory and cubed in time.
  int max_exact = 4096;

  /// Beyond `max_exact` it keeps this many axes of an SVD, and grows linearly.
  int axes = 256;

  int threads = 0;  ///< 0 uses every core.
  std::uint64_t seed = 1;
  ProgressCallback progress{};  ///< Stopping throws `Stopped`.
};

/// For `rank_held_out` and `evaluate_links`.
struct HeldOutOptions {
  int threads = 0;              ///< 0 uses every core.
  ProgressCallback progress{};  ///< Stopping throws `Stopped`.
};

namespace detail {

inline void validate(const PredictorOptions& options) {
  require_at_least("max_exact", options.max_exact, 0);
  require_at_least("axes", options.axes, 1);
  require_at_least("threads", options.threads, 0);
}

}  // namespace detail
}  // namespace semspace
