#pragma once

#include <string>
#include <string_view>

#include <semspace/core/error.hpp>
#include <semspace/core/progress.hpp>

namespace semspace {

struct DecodeOptions {
  /// 0 for every core. Small codes start none, and the answer never depends on it.
  int threads = 0;
  /// For look-ups, such as `set_contains`: whether to decode the whole code, however long that
  /// takes, where one dot product or search is not conclusive. If not, they throw `DecodeError`
  /// once they have done the work of about two searches of 100,000 items.
  bool decode_if_unsure = false;
  /// Counts searches of the memory. Stopping throws `Stopped`.
  ProgressCallback progress{};
};

/// A decoder found nothing that encodes to exactly this code, or cannot rule out a second answer.
/// The code is too full for its dimensions, has been changed, or comes from another memory.
class DecodeError : public ConvergenceError {
 public:
  DecodeError(std::string_view structure, std::string_view cause)
      : ConvergenceError("cannot decode the " + std::string(structure) + ": " +
                         std::string(cause)) {}
};

}  // namespace semspace
