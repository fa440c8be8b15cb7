#pragma once

#include <cmath>
#include <ostream>
#include <string>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/ranking.hpp>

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

/// Each label with its score, as a `Ranking` prints.
template <LabelType Label>
std::ostream& operator<<(std::ostream& out, const std::vector<Match<Label>>& matches) {
  Ranking<Label> ranking;
  ranking.reserve(matches.size());
  for (const Match<Label>& match : matches) ranking.push_back({match.label, match.score});
  return out << ranking;
}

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

template <LabelType Label>
std::vector<std::vector<Match<Label>>> matches_of(const std::vector<Ranking<Label>>& rankings,
                                                  int dimensions, double chance) {
  std::vector<std::vector<Match<Label>>> matches(rankings.size());
  for (Index query = 0; query < std::ssize(rankings); ++query) {
    matches[query].reserve(rankings[query].size());
    for (const auto& [label, score] : rankings[query])
      matches[query].push_back(match_of(label, score, dimensions, chance));
  }
  return matches;
}

}  // namespace detail
}  // namespace semspace
