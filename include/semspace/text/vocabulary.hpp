#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/detail/scan.hpp>
#include <semspace/text/tokenizer.hpp>

namespace semspace {

struct VocabularyOptions {
  int min_count = 1;  ///< Words seen fewer times are left out.
  int max_words = 0;  ///< Keeps only this many of the most frequent words; 0 keeps all.

  /// Left out, both as written and as the corpus's tokenizer spells them.
  std::vector<std::string> stop_words{};

  int threads = 0;  ///< 0 uses every core.
  ProgressCallback progress{};
};

/// Words with the number of times that each was seen.
class Vocabulary {
 public:
  Vocabulary() = default;

  /// Throws `InvalidArgument` unless there is one count for each word, and none is negative.
  Vocabulary(LabelIndex<std::string> words, std::vector<std::int64_t> counts,
             std::int64_t corpus_tokens)
      : words_(std::move(words)), counts_(std::move(counts)), corpus_tokens_(corpus_tokens) {
    detail::require_count("word counts", std::ssize(counts_), words_.size());
    for (const std::int64_t count : counts_) detail::require_at_least("a word's count", count, 0);
  }

  [[nodiscard]] Index size() const noexcept { return words_.size(); }
  [[nodiscard]] const LabelIndex<std::string>& words() const noexcept { return words_; }
  [[nodiscard]] const std::vector<std::int64_t>& counts() const noexcept { return counts_; }

  /// Throws `UnknownLabel`.
  [[nodiscard]] std::int64_t count(std::string_view word) const {
    return counts_[words_.position(word)];
  }

  /// The sum of the counts.
  [[nodiscard]] std::int64_t kept_tokens() const {
    return std::reduce(counts_.begin(), counts_.end());
  }

  /// The length of the corpus, with the words that were left out.
  [[nodiscard]] std::int64_t corpus_tokens() const noexcept { return corpus_tokens_; }

 private:
  LabelIndex<std::string> words_;
  std::vector<std::int64_t> counts_;
  std::int64_t corpus_tokens_ = 0;
};

namespace detail {

/// Every word so far, in no particular order, and how often it was seen.
struct alignas(64) WordCounts {  // a cache line to each thread
  LabelIndex<std::string> words;
  std::vector<std::int64_t> counts;

  void add_break(int /*kind*/) {}
  void add_token(std::string_view word, std::int64_t times = 1) {
    const Index position = words.add(word);
    if (position == std::ssize(counts)) counts.push_back(0);
    counts[position] += times;
  }

  void merge(const WordCounts& other) {
    for (Index i = 0; const std::string& word : other.words) add_token(word, other.counts[i++]);
  }

  [[nodiscard]] std::int64_t total() const { return std::reduce(counts.begin(), counts.end()); }
};

inline WordCounts count_every_word(const Corpus& corpus, int threads,
                                   const ProgressCallback& progress) {
  std::vector<WordCounts> parts(thread_count(threads));
  scan(corpus, {"vocabulary", threads, progress}, parts, [] {});
  for (; parts.size() > 1; parts.pop_back()) parts.front().merge(parts.back());
  return std::move(parts.front());
}

inline void check_options(const VocabularyOptions& options) {
  require_at_least("min_count", options.min_count, 0);
  require_at_least("max_words", options.max_words, 0);
}

/// Each stop word as written, and as `tokenizer` spells it.
inline LabelIndex<std::string> stop_tokens(const std::vector<std::string>& stop_words,
                                           const AnyTokenizer& tokenizer) {
  LabelIndex<std::string> tokens;
  for (const std::string& word : stop_words) {
    tokens.add(word);
    // "The" stops "the" where case is folded, but "e-mail" must not stop "mail".
    const auto spelt = tokenize(word, tokenizer);
    if (spelt.size() == 1) tokens.add(spelt.front());
  }
  return tokens;
}

inline Vocabulary choose_words(const WordCounts& all, const AnyTokenizer& tokenizer,
                               const VocabularyOptions& options) {
  const auto stopped = stop_tokens(options.stop_words, tokenizer);
  const std::string* const words = all.words.begin();
  std::vector<Index> kept;
  for (Index i = 0; i < all.words.size(); ++i) {
    if (all.counts[i] >= options.min_count && !stopped.contains(words[i])) kept.push_back(i);
  }
  std::ranges::sort(kept, [&](Index a, Index b) {
    return all.counts[a] != all.counts[b] ? all.counts[a] > all.counts[b] : words[a] < words[b];
  });
  if (options.max_words > 0 && std::ssize(kept) > options.max_words) kept.resize(options.max_words);

  std::vector<std::int64_t> counts;
  counts.reserve(kept.size());
  for (const Index i : kept) counts.push_back(all.counts[i]);
  return {all.words.subset(kept), std::move(counts), all.total()};
}

/// The vocabulary's share of another call's options.
template <class Options>
VocabularyOptions vocabulary_options(const Options& options) {
  return {options.min_count, options.max_words, options.stop_words, options.threads,
          options.progress};
}

/// For the calls that can make nothing of an empty vocabulary.
inline void require_words(const Vocabulary& vocabulary, int min_count) {
  if (vocabulary.size() > 0) return;
  if (vocabulary.corpus_tokens() == 0) throw InvalidArgument("the text holds no words");
  throw InvalidArgument("no word is left of " + number_text(vocabulary.corpus_tokens()) +
                        " tokens: each is a stop word or is rarer than min_count, which is " +
                        number_text(min_count));
}

}  // namespace detail

/// Reads the corpus once. The most frequent word comes first, and equally frequent ones are in
/// the order of their bytes. Memory follows the number of distinct tokens.
inline Vocabulary build_vocabulary(const Corpus& corpus, const VocabularyOptions& options = {}) {
  detail::check_options(options);
  return detail::choose_words(detail::count_every_word(corpus, options.threads, options.progress),
                              corpus.tokenizer(), options);
}

}  // namespace semspace
