#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <semspace/core/correlation.hpp>
#include <semspace/core/detail/checks.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/wordnet.hpp>
#include <semspace/poincare/embedding.hpp>

namespace semspace {

/// How far people agree that `word` is a kind of `category`.
struct EntailmentPair {
  std::string word{};
  std::string category{};
  double rating = 0;
  PartOfSpeech part_of_speech = PartOfSpeech::noun;

  friend bool operator==(const EntailmentPair&, const EntailmentPair&) = default;
};

struct EntailmentScores {
  double spearman = 0;
  Index used = 0;
  Index skipped = 0;  ///< Pairs with a word that has no sense in the embedding.
};

/// The `kind_of` score of the nearest two senses of the pair's words; nothing if either word has
/// no sense in `ball`.
template <class = void>
std::optional<double> entailment_score(const PoincareEmbedding<std::string>& ball,
                                       const WordNet& wordnet, const EntailmentPair& pair) {
  std::optional<double> score;
  double nearest = std::numeric_limits<double>::infinity();
  const auto categories = wordnet.senses(pair.category, pair.part_of_speech);
  for (const auto& u : wordnet.senses(pair.word, pair.part_of_speech)) {
    for (const auto& v : categories) {
      if (!ball.contains(u) || !ball.contains(v) || ball.distance(u, v) >= nearest) continue;
      nearest = ball.distance(u, v);
      score = ball.kind_of(u, v);
    }
  }
  return score;
}

/// Spearman's correlation of `entailment_score` with the ratings, as on HyperLex. `ball` is
/// labelled with synset names. Throws `InvalidArgument` if fewer than two pairs can be scored.
template <class = void>
EntailmentScores evaluate_entailment(const PoincareEmbedding<std::string>& ball,
                                     const WordNet& wordnet,
                                     std::span<const EntailmentPair> pairs) {
  std::vector<double> scores;
  std::vector<double> ratings;
  for (const auto& pair : pairs) {
    if (const auto score = entailment_score(ball, wordnet, pair)) {
      scores.push_back(*score);
      ratings.push_back(pair.rating);
    }
  }
  detail::require_at_least("the number of pairs with both words embedded", scores.size(), 2);
  return {spearman(scores, ratings), std::ssize(scores), std::ssize(pairs) - std::ssize(scores)};
}

}  // namespace semspace
