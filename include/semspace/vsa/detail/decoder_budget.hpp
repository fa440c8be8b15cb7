#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/vsa/decoding.hpp>

namespace semspace::detail {

/// Counts a decoder's work, reports it and limits it. Work is in the nanoseconds that `scan_cost`
/// estimates, and is never timed, so an answer does not depend on the machine or on its load.
class DecoderBudget {
 public:
  /// With a `refusal`, the work is for a look-up, and that is thrown if it comes to too much.
  /// The options must outlive the budget.
  explicit DecoderBudget(const DecodeOptions& options, std::optional<DecodeError> refusal = {})
      : options_(options), refusal_(std::move(refusal)) {}

  [[nodiscard]] int threads() const { return options_.threads; }
  [[nodiscard]] Index spent() const { return spent_; }

  void require_affordable(Index work) const {
    if (refusal_ && !options_.decode_if_unsure && spent_ + work > lookup_limit)
      throw DecodeError(*refusal_);
  }

  /// Call it on the caller's thread, before the work.
  void spend(Index searches, Index work) {
    require_affordable(work);
    continue_or_throw(options_.progress, {.stage = "decoding", .done = searches_});
    searches_ += searches;
    spent_ += work;
  }

  /// Whether to give up, when nothing has been gained since `spent()` was `last_gain`.
  [[nodiscard]] bool has_stalled(Index last_gain, Index work_of_a_round) const {
    return spent_ - last_gain > std::max(stall_limit, work_of_a_round);
  }

 private:
  static constexpr Index lookup_limit = 30'000'000;
  static constexpr Index stall_limit = 250'000'000;

  const DecodeOptions& options_;
  std::optional<DecodeError> refusal_;
  Index searches_ = 0;
  Index spent_ = 0;
};

}  // namespace semspace::detail
