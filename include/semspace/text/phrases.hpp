#pragma once

#include <cmath>
#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/text/cooccurrence.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

struct PhraseOptions {
  int min_count = 5;  ///< Pairs seen fewer times are no phrases.

  /// The least score of a phrase, from -1 to 1. Independent words score 0, and words that occur
  /// only together score 1.
  double threshold = 0.5;

  std::vector<std::string> stop_words{};  ///< No phrase holds one.
  int threads = 0;                        ///< 0 uses every core.
  ProgressCallback progress{};
};

/// Pairs of adjacent words that belong together, spelt as "new_york", best first. The score is the
/// normalised PMI, ln(P(a b) / (P(a) P(b))) / -ln P(a b) (Bouma 2009).
///
/// Reads the corpus twice. Memory follows the number of distinct pairs.
template <std::same_as<double> Count = double>  // a template, so that only callers compile it
Ranking<std::string> find_phrases(const Corpus& corpus, const PhraseOptions& options = {}) {
  detail::require_at_least("min_count", options.min_count, 0);
  if (!(std::abs(options.threshold) <= 1)) {
    throw InvalidArgument("threshold must be from -1 to 1, but is " +
                          detail::number_text(options.threshold));
  }
  // Every word is kept, since leaving one out would make neighbours of the words round it.
  const Vocabulary vocabulary =
      build_vocabulary(corpus, {.threads = options.threads, .progress = options.progress});
  const auto [pairs, tokens] = detail::count_windows<Count>(corpus, vocabulary,
                                                            {.window = 1,
                                                             .side = WindowSide::right,
                                                             .threads = options.threads,
                                                             .progress = options.progress});
  detail::require_same_corpus(vocabulary.corpus_tokens(), tokens);

  const auto stopped = detail::stop_tokens(options.stop_words, corpus.tokenizer());
  const auto& words = vocabulary.words();
  const auto log_share = [total = static_cast<double>(tokens)](auto count) {
    return std::log(static_cast<double>(count) / total);
  };
  LabelIndex<std::string> phrases;
  TopN best(pairs.entry_count());
  for (Index a = 0; a < words.size(); ++a) {
    for (typename SparseValues<Count>::InnerIterator pair(pairs.values(), a); pair; ++pair) {
      const Index b = pair.col();
      if (pair.value() < options.min_count) continue;
      const double together = log_share(pair.value());
      const double apart = log_share(vocabulary.counts()[a]) + log_share(vocabulary.counts()[b]);
      const double score = (together - apart) / -together;
      const std::string phrase = words[a] + '_' + words[b];
      if (score < options.threshold || phrases.contains(phrase)) continue;
      if (stopped.contains(words[a]) || stopped.contains(words[b])) continue;
      best.offer(phrases.add(phrase), score);
    }
  }
  return std::move(best).ranked(phrases);
}

/// Another tokenizer's tokens, with each pair that is a phrase joined into one. Where two phrases
/// overlap, the left one is taken.
template <Tokenizer Split = WhitespaceTokenizer>
class PhraseTokenizer {
 public:
  /// Takes phrases spelt as "new_york", from words spelt as `tokenizer` spells them.
  explicit PhraseTokenizer(LabelIndex<std::string> phrases, Split tokenizer = {})
      : phrases_(std::move(phrases)), tokenizer_(std::move(tokenizer)) {}

  /// Takes what `find_phrases` returns.
  template <std::same_as<Ranking<std::string>> Found>
  explicit PhraseTokenizer(const Found& found, Split tokenizer = {})
      : tokenizer_(std::move(tokenizer)) {
    for (const auto& phrase : found) phrases_.add(phrase.label);
  }

  [[nodiscard]] const LabelIndex<std::string>& phrases() const noexcept { return phrases_; }
  [[nodiscard]] const Split& tokenizer() const noexcept { return tokenizer_; }

  void operator()(std::string_view line, const TokenSink& emit) const {
    std::string held;  // the last word, while it may yet begin a phrase
    tokenizer_(line, [&](std::string_view word) {
      if (word.empty()) return;
      if (const auto size = held.size(); size > 0) {
        const bool joined = phrases_.contains(held.append("_").append(word));
        emit(std::string_view(held).substr(0, joined ? held.size() : size));
        if (joined) return held.clear();
      }
      held = word;
    });
    if (!held.empty()) emit(held);
  }

 private:
  LabelIndex<std::string> phrases_;
  Split tokenizer_;
};

/// The same text, read with the phrases that `find_phrases` found as single tokens. Finding phrases
/// in the result gives longer ones, such as "new_york_times".
inline Corpus join_phrases(const Corpus& corpus, const Ranking<std::string>& phrases) {
  return {[corpus](const PassageSink& sink) { corpus.read(sink); },
          PhraseTokenizer(phrases, corpus.tokenizer()), corpus.bytes()};
}

}  // namespace semspace
