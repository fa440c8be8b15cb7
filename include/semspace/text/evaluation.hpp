#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <semspace/core/correlation.hpp>
#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/label_index.hpp>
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

/// Points into `words`, or is null.
inline const std::string* spelling_in(const LabelIndex<std::string>& words,
                                      const std::string& word) {
  auto found = words.find(word);
  if (!found) found = words.find(ascii_lowercase(word));
  return found ? &words[*found] : nullptr;
}

template <Real Scalar>
AnalogyScore score_section(const Embedding<std::string, Scalar>& words,
                           const AnalogySection& section, const AnalogyOptions& options) {
  std::vector<std::array<std::string, 3>> asked;
  std::vector<const std::string*> expected;
  asked.reserve(section.questions.size());
  for (const auto& question : section.questions) {
    std::array<const std::string*, 4> known{};
    std::ranges::transform(question, known.begin(), [&](const std::string& word) {
      return spelling_in(words.labels(), word);
    });
    if (const auto [a, b, c, d] = known; std::ranges::count(known, nullptr) == 0) {
      asked.push_back({*a, *b, *c});
      expected.push_back(d);
    }
  }
  AnalogyScore score{.section = section.name,
                     .used = std::ssize(asked),
                     .skipped = std::ssize(section.questions) - std::ssize(asked)};
  const auto answers = words.analogy_each(asked, 1, options.rule, {.threads = options.threads});
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (!answers[i].empty() && answers[i].front().label == *expected[i]) ++score.correct;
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
    const std::string* first = detail::spelling_in(words.labels(), pair.first);
    const std::string* second = detail::spelling_in(words.labels(), pair.second);
    if (first == nullptr || second == nullptr) continue;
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
    words = words.select(LabelIndex<std::string>(std::vector(first, first + options.max_words)),
                         options.threads);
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
