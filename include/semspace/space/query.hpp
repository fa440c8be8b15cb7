#pragma once

#include <functional>
#include <limits>
#include <string>

#include <semspace/core/label.hpp>
#include <semspace/core/mix.hpp>
#include <semspace/core/progress.hpp>

namespace semspace {

/// What narrows a search. Both limits apply before the top n are chosen.
template <LabelType Label = std::string>
struct SearchOptions {
  /// Only labels that it accepts are returned. It is called on the calling thread alone, at most
  /// once for each label.
  std::function<bool(const Label&)> filter{};

  /// Lower scores are left out.
  double min_score = -std::numeric_limits<double>::infinity();

  /// 0 is every core. The answer does not depend on it.
  int threads = 0;

  /// Counts the questions of a batch. Stopping throws `Stopped`.
  ProgressCallback progress{};
};

}  // namespace semspace
