#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/random.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/detail/scan.hpp>
#include <semspace/text/detail/window_counter.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

/// The widest window, in words on each side.
inline constexpr int max_window = 100'000;

/// What a neighbour at distance d counts for, in a window of w words.
enum class WindowWeights : std::uint8_t {
  flat,      ///< 1.
  linear,    ///< (w + 1 - d) / w, the mean of word2vec's shrinking windows.
  harmonic,  ///< 1 / d, as in GloVe.
};

/// Where the column's word stands, seen from the row's.
enum class WindowSide : std::uint8_t { both, left, right };

struct CooccurrenceOptions {
  int window = 5;  ///< How many words on each side are neighbours.

  int min_count = 1;                      ///< See `VocabularyOptions`.
  int max_words = 0;                      ///< See `VocabularyOptions`.
  std::vector<std::string> stop_words{};  ///< See `VocabularyOptions`.

  WindowWeights weights = WindowWeights::flat;
  WindowSide side = WindowSide::both;

  /// A word that is a share f of the kept tokens is kept with probability sqrt(subsample / f),
  /// where that is below 1 (Mikolov et al. 2013). 0 keeps every word.
  double subsample = 0;

  std::uint64_t seed = 1;  ///< For subsampling.
  int threads = 0;         ///< 0 uses every core.
  ProgressCallback progress{};
};

namespace detail {

inline void check_options(const CooccurrenceOptions& options) {
  require_at_least("window", options.window, 1);
  require_at_least("subsample", options.subsample, 0);
  if (options.window <= max_window) return;
  throw LimitExceeded("window must be at most " + number_text(max_window) + ", but is " +
                      number_text(options.window));
}

inline Window make_window(const CooccurrenceOptions& options) {
  // Linear weights are summed as whole numbers, so that they are exact.
  const bool linear = options.weights == WindowWeights::linear;
  std::vector<double> weights(options.window, 1);
  for (int distance = 1; distance <= options.window; ++distance) {
    if (linear) weights[distance - 1] = options.window + 1 - distance;
    if (options.weights == WindowWeights::harmonic) weights[distance - 1] = 1.0 / distance;
  }
  Window window{.left = weights, .right = weights, .divisor = linear ? options.window : 1.0};
  if (options.side == WindowSide::left) window.right.clear();
  if (options.side == WindowSide::right) window.left.clear();
  return window;
}

/// Drops frequent words at random. It draws in the corpus's order, so threads change nothing.
class Subsampler {
 public:
  Subsampler(const Vocabulary& vocabulary, const CooccurrenceOptions& options)
      : random_(options.seed) {
    if (options.subsample == 0) return;
    const double threshold = options.subsample * static_cast<double>(vocabulary.kept_tokens());
    for (const std::int64_t count : vocabulary.counts()) {
      chances_.push_back(count == 0 ? 1 : std::sqrt(threshold / static_cast<double>(count)));
    }
  }

  void thin(std::vector<int>& text) {
    if (chances_.empty()) return;
    auto kept = text.begin();
    for (const int word : text) {
      *kept = word;
      kept += word < 0 || random_.uniform() < chances_[word] ? 1 : 0;
    }
    text.erase(kept, text.end());
  }

 private:
  std::vector<double> chances_;
  Random random_;
};

/// Appends the corpus's kept words to `counter`, and returns the number of tokens that were read.
template <class Counter>
std::int64_t feed_counter(Counter& counter, const Corpus& corpus, const Vocabulary& vocabulary,
                          const CooccurrenceOptions& options) {
  Subsampler subsampler(vocabulary, options);
  return scan_positions(corpus, {"counting", options.threads, options.progress}, vocabulary.words(),
                        [&](std::vector<int>& text) {
                          subsampler.thin(text);
                          counter.append(text);
                        });
}

/// The counts, and the number of tokens that were read.
template <Real Count>
std::pair<SparseMatrix<std::string, std::string, Count>, std::int64_t> count_windows(
    const Corpus& corpus, const Vocabulary& vocabulary, const CooccurrenceOptions& options) {
  const auto& words = vocabulary.words();
  WindowCounter<Count> counter(words.size(), make_window(options), options.threads);
  const std::int64_t tokens = feed_counter(counter, corpus, vocabulary, options);
  return {{words, words, std::move(counter).finish()}, tokens};
}

}  // namespace detail

/// How often each word (the column) stands within `window` words of each word (the row), with
/// both in the order of `build_vocabulary`. Words that are left out or subsampled away are
/// removed before the windows are laid, and no window crosses a line's end.
///
/// Reads the corpus twice, in O(tokens x window) time. Memory follows the vocabulary and the
/// result, not the corpus. Flat counts are exact up to 2^53, and no result depends on `threads`.
/// Throws `LimitExceeded` as soon as the counts pass `max_entries`.
template <std::same_as<double> Count = double>  // a template, so that only callers compile it
SparseMatrix<> cooccurrence(const Corpus& corpus, const CooccurrenceOptions& options = {}) {
  detail::check_options(options);
  const Vocabulary vocabulary = build_vocabulary(corpus, detail::vocabulary_options(options));
  auto [counts, tokens] = detail::count_windows<Count>(corpus, vocabulary, options);
  detail::require_same_corpus(vocabulary.corpus_tokens(), tokens);
  return std::move(counts);
}

/// The same in one reading, over a given vocabulary, which may come from another corpus. The
/// result shares its index. Throws `InvalidArgument` if an option asks for another vocabulary.
template <std::same_as<double> Count = double>
SparseMatrix<> cooccurrence(const Corpus& corpus, const Vocabulary& vocabulary,
                            const CooccurrenceOptions& options) {
  detail::check_options(options);
  if (options.min_count != 1 || options.max_words != 0 || !options.stop_words.empty()) {
    throw InvalidArgument(
        "min_count, max_words and stop_words cannot change a given vocabulary: pass them to "
        "build_vocabulary");
  }
  return detail::count_windows<Count>(corpus, vocabulary, options).first;
}

}  // namespace semspace
