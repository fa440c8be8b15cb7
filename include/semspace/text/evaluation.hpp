#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <semspace/core/correlation.hpp>
#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/strings.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/text/questions.hpp>

// Public test sets write names with capitals, and most vectors are in lower case. So a word that
// is not held as written is looked up again with A to Z in lower case.

namespace semspace {

struct WordPairScores {
  double spearman = 0;  ///< 0 if fewer than two pairs were used.
  Index used = 0;
  Index skipped = 0;  ///< Pairs with an unknown word.
};

struct AnalogyScore {
  std::string section{};
  Index correct = 0;
  Index used = 0;
  Index skipped = 0;  ///< Questions with an unknown word, which may be the answer.

  /// 0 if no question was used.
  [[nodiscard]] double accuracy() const noexcept {
    return used == 0 ? 0 : static_cast<double>(correct) / static_cast<double>(used);
  }
};

struct AnalogyScores {
  AnalogyScore total{};
  std::vector<AnalogyScore> sections{};
};

struct AnalogyOptions {
  AnalogyRule rule = AnalogyRule::addition;
  int max_words = 0;  ///< Only this many of the first words count as known; 0 is all.
  int threads = 0;    ///< 0 uses every core.
};

namespace detail {

inline std::optional<std::string> spelling_in(const LabelIndex<std::string>& words,
                                              const std::string& word) {
  if (words.contains(word)) return word;
  if (std::string lower = ascii_lowercase(word); words.contains(lower)) return lower;
  return std::nullopt;
}

template <Real Scalar>
AnalogyScore score_section(const Embedding<std::string, Scalar>& words,
                           const AnalogySection& section, const AnalogyOptions& options) {
  std::vector<std::array<std::string, 3>> asked;
  std::vector<std::string> expected;
  for (const auto& question : section.questions) {
    const auto known = [&](std::size_t i) { return spelling_in(words.labels(), question[i]); };
    if (const auto a = known(0), b = known(1), c = known(2), d = known(3); a && b && c && d) {
      asked.push_back({*a, *b, *c});
      expected.push_back(*d);
    }
  }
  AnalogyScore score{.section = section.name,
                     .used = std::ssize(asked),
                     .skipped = std::ssize(section.questions) - std::ssize(asked)};
  const auto answers = words.analogy_each(asked, 1, options.rule, {.threads = options.threads});
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (!answers[i].empty() && answers[i].front().label == expected[i]) ++score.correct;
  }
  return score;
}

}  // namespace detail

/// Spearman's correlation between the pairs' scores and their cosines. Ties share their mean rank.
template <Real Scalar>
WordPairScores evaluate_word_pairs(const Embedding<std::string, Scalar>& words,
                                   const std::vector<WordPair>& pairs) {
  std::vector<double> given;
  std::vector<double> cosines;
  for (const WordPair& pair : pairs) {
    const auto first = detail::spelling_in(words.labels(), pair.first);
    const auto second = detail::spelling_in(words.labels(), pair.second);
    if (!first || !second) continue;
    given.push_back(pair.score);
    cosines.push_back(words.similarity(*first, *second));
  }
  return {spearman(given, cosines), std::ssize(given), std::ssize(pairs) - std::ssize(given)};
}

/// How often the best answer to "a is to b as c is to what?", other than a, b and c, is d.
/// O(questions x words x dimensions), in batches.
template <Real Scalar>
AnalogyScores evaluate_analogies(Embedding<std::string, Scalar> words,
                                 const std::vector<AnalogySection>& sections,
                                 const AnalogyOptions& options = {}) {
  detail::require_at_least("max_words", options.max_words, 0);
  if (options.max_words > 0 && options.max_words < words.size()) {
    const std::string* first = words.labels().begin();
    words = words.select(LabelIndex<std::string>(std::vector(first, first + options.max_words)));
  }
  AnalogyScores scores{.total = {.section = "total"}};
  for (const AnalogySection& section : sections) {
    const auto& score =
        scores.sections.emplace_back(detail::score_section(words, section, options));
    scores.total.correct += score.correct;
    scores.total.used += score.used;
    scores.total.skipped += score.skipped;
  }
  return scores;
}

}  // namespace semspace
