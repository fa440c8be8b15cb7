#pragma once

#include <cmath>
#include <string>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>

namespace semspace {

/// An item that a noisy hypervector resembles. Among random vectors something is always nearest,
/// so a match also says whether to believe it.
template <LabelType Label = std::string>
struct Match {
  Label label;
  double score = 0;          ///< The cosine.
  double sigmas = 0;         ///< Standard deviations above an unrelated vector: score * sqrt(D).
  bool significant = false;  ///< Whether `sigmas` is above the `chance_level` of the search.

  friend bool operator==(const Match&, const Match&) = default;
};

/// How often a search may, by default, take a random vector for something that it knows.
inline constexpr double default_false_alarm = 1e-6;

/// The sigmas that the best of so many unrelated `candidates` exceeds with probability at most
/// `false_alarm`: sqrt(2 ln(candidates / false_alarm)), by Hoeffding's inequality.
/// Throws `InvalidArgument` unless `false_alarm` is in (0, 1] and there is a candidate.
inline double chance_level(double candidates, double false_alarm = default_false_alarm) {
  detail::require_at_least("the number of candidates", candidates, 1);
  if (false_alarm > 0 && false_alarm <= 1)
    return std::sqrt(2 * (std::log(candidates) - std::log(false_alarm)));
  throw InvalidArgument("false_alarm must be above 0 and at most 1, but is " +
                        detail::number_text(false_alarm));
}

namespace detail {

template <LabelType Label>
Match<Label> match_of(const Label& label, double score, int dimensions, double chance) {
  const double sigmas = score * std::sqrt(dimensions);
  return {label, score, sigmas, sigmas > chance};
}

}  // namespace detail
}  // namespace semspace
