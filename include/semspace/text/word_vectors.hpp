#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/svd/svd.hpp>
#include <semspace/text/cooccurrence.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/ppmi.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

struct WordVectorOptions {
  /// If unset it is 300, or half the square root of the number of tokens if that is fewer, but at
  /// least 10. There are never more than words.
  std::optional<int> dimensions{};

  int window = 10;  ///< See `CooccurrenceOptions`.

  /// See `VocabularyOptions`. If unset it is 10 from a million tokens on, and falls with their
  /// square root to 2, or to 1 below a thousand.
  std::optional<int> min_count{};

  int max_words = 0;                                ///< See `VocabularyOptions`.
  std::vector<std::string> stop_words{};            ///< See `VocabularyOptions`.
  WindowWeights weights = WindowWeights::harmonic;  ///< See `CooccurrenceOptions`.
  WindowSide side = WindowSide::both;               ///< See `CooccurrenceOptions`.

  /// See `CooccurrenceOptions`. If unset it is 2e-4, or as much more as spares every word that is
  /// seen at most 1,000 times, because a small corpus has no evidence to throw away.
  std::optional<double> subsample{};

  double smoothing = 0.75;  ///< See `PpmiOptions`.
  double shift = 1;         ///< See `PpmiOptions`.

  /// Each axis is scaled by its singular value to this power, from 0 to 1.
  double power = 0.5;

  /// Adds each word's vector as a context, so that words that occur together are also near.
  bool add_contexts = true;

  /// See `SvdOptions`. Word vectors gain nothing from exact singular vectors.
  double tolerance = 0.05;

  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 uses every core.
  ProgressCallback progress{};
};

namespace detail {

/// A short text has too little evidence for many dimensions, and too few words to drop rare ones.
inline int dimensions_for(std::int64_t tokens, const WordVectorOptions& options) {
  const double suited = std::clamp(std::sqrt(tokens) / 2, 10.0, 300.0);
  return options.dimensions.value_or(static_cast<int>(suited));
}

inline VocabularyOptions vocabulary_options(const WordVectorOptions& options, std::int64_t tokens) {
  const double suited = std::clamp(std::sqrt(tokens) / 100, tokens < 1000 ? 1.0 : 2.0, 10.0);
  return {.min_count = options.min_count.value_or(static_cast<int>(suited)),
          .max_words = options.max_words,
          .stop_words = options.stop_words};
}

inline CooccurrenceOptions counting_options(const WordVectorOptions& options,
                                            std::int64_t kept_tokens) {
  const double gentle = std::max(2e-4, 1000 / static_cast<double>(kept_tokens));
  return {.window = options.window,
          .weights = options.weights,
          .side = options.side,
          .subsample = options.subsample.value_or(gentle),
          .seed = options.seed,
          .threads = options.threads,
          .progress = options.progress};
}

inline PpmiOptions ppmi_options(const WordVectorOptions& options) {
  return {options.smoothing, options.shift, options.threads};
}

inline SvdOptions svd_options(const WordVectorOptions& options) {
  return {.tolerance = options.tolerance,
          .threads = options.threads,
          .seed = options.seed,
          .progress = options.progress};
}

inline void check_options(const WordVectorOptions& options) {
  require_at_least("dimensions", options.dimensions.value_or(1), 1);
  require_at_least("tolerance", options.tolerance, 0);
  require_at_least("power", options.power, 0);
  if (options.power > 1) {
    throw InvalidArgument("power must be at most 1, but is " + number_text(options.power));
  }
  check_options(vocabulary_options(options, 1));
  check_options(counting_options(options, 1));
  check_options(ppmi_options(options));
}

/// Takes the number of entries in the counts and in their PPMI.
inline void require_associations(Index counted, Index positive) {
  if (counted == 0) {
    throw InvalidArgument("no line holds two words of the vocabulary; expected a sentence a line");
  }
  if (positive == 0) {
    throw InvalidArgument("no two words occur together more often than chance times the shift");
  }
}

inline Vocabulary words_to_learn(const Corpus& corpus, const WordVectorOptions& options) {
  const WordCounts all = count_every_word(corpus, options.threads, options.progress);
  const VocabularyOptions choice = vocabulary_options(options, all.total());
  Vocabulary vocabulary = choose_words(all, corpus.tokenizer(), choice);
  require_words(vocabulary, choice.min_count);
  return vocabulary;
}

/// The PPMI matrix. It is a function of its own so that the counts are freed before the SVD.
template <Real Scalar>
SparseMatrix<std::string, std::string, Scalar> word_associations(const Corpus& corpus,
                                                                 const Vocabulary& vocabulary,
                                                                 const WordVectorOptions& options) {
  const auto [counts, tokens] = count_windows<double>(
      corpus, vocabulary, counting_options(options, vocabulary.kept_tokens()));
  require_same_corpus(vocabulary.corpus_tokens(), tokens);
  auto values = ppmi_values<Scalar>(counts.values(), col_counts(counts, options.threads),
                                    ppmi_options(options));
  require_associations(counts.entry_count(), values.nonZeros());
  return {vocabulary.words(), vocabulary.words(), std::move(values)};
}

/// (U + V) S^power.
template <Real Scalar>
Embedding<std::string, Scalar> combine_factors(const Svd<std::string, std::string, Scalar>& f,
                                               const WordVectorOptions& options) {
  Eigen::VectorX<Scalar> scales = f.s.array().pow(static_cast<Scalar>(options.power));
  scales.tail(scales.size() - f.report.rank).setZero();  // those axes point anywhere
  DenseValues<Scalar> vectors = uninitialized_values<Scalar>(f.u.rows(), scales.size());
  if (options.add_contexts) {
    vectors.noalias() = (f.u.values() + f.v.values()) * scales.asDiagonal();
  } else {
    vectors.noalias() = f.u.values() * scales.asDiagonal();
  }
  return {f.u.row_labels(), std::move(vectors), options.threads};
}

}  // namespace detail

/// A vector for each word, the most frequent first: (U + V) S^power, where U S V' is the truncated
/// SVD of the `ppmi` of the `cooccurrence` counts. A word with no component on any axis, such as
/// one without neighbours, gets zeros.
///
/// Throws `InvalidArgument` on a bad option, or if the corpus leaves nothing to learn from.
template <Real Scalar = float>
Embedding<std::string, Scalar> word_vectors(const Corpus& corpus,
                                            const WordVectorOptions& options = {}) {
  detail::check_options(options);
  const Vocabulary vocabulary = detail::words_to_learn(corpus, options);
  const auto a = detail::word_associations<Scalar>(corpus, vocabulary, options);
  const auto f = svd(a, detail::dimensions_for(vocabulary.corpus_tokens(), options),
                     detail::svd_options(options));
  return detail::combine_factors(f, options);
}

}  // namespace semspace
