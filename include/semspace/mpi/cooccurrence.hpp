#pragma once

#include <cstdint>
#include <utility>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/mpi/detail/packing.hpp>
#include <semspace/mpi/detail/row_exchange.hpp>
#include <semspace/mpi/detail/share_counter.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/mpi/vocabulary.hpp>
#include <semspace/text/cooccurrence.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/detail/scan.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {
namespace detail {

/// This rank's rows of the counts. `vocabulary` is that of the same shares.
inline SparseMatrix<> count_shares(mpi::Ranks& ranks, const Corpus& share,
                                   const Vocabulary& vocabulary, CooccurrenceOptions options,
                                   Index least_round_pairs = Index{1} << 26U) {
  transfer::require_same(
      ranks, "window, weights, side or subsample",
      fingerprint({static_cast<double>(options.window), static_cast<double>(options.weights),
                   static_cast<double>(options.side), options.subsample}));
  const auto& words = vocabulary.words();
  options.threads = ranks.allowed_threads(options.threads);
  options.seed ^= mix_bits(ranks.rank());  // which leaves rank 0's as it is
  ShareCounter counter(ranks, words.size(), make_window(options), options.threads,
                       least_round_pairs);
  const std::int64_t tokens = feed_counter(counter, share, vocabulary, options);
  SparseValues<double> counts = std::move(counter).finish();
  require_same_corpus(vocabulary.corpus_tokens(), transfer::total(ranks, tokens));
  return {words.subset(rows_kept_by(ranks.rank(), ranks.size(), words.size())), words,
          std::move(counts)};
}

}  // namespace detail

namespace mpi {

/// This rank's rows of `semspace::cooccurrence` of all the ranks' shares. Rank r of p keeps the
/// rows r, r + p, r + 2p and so on, with every column.
///
/// Flat and linear counts equal those of one process exactly, and harmonic ones to rounding. With
/// `subsample`, each rank draws for its own share, so the counts depend on how the text is shared.
inline SparseMatrix<> cooccurrence(Ranks& ranks, const Corpus& share,
                                   const CooccurrenceOptions& options = {}) {
  return ranks.together([&] {
    detail::check_options(options);
    const auto vocabulary = build_vocabulary(ranks, share, detail::vocabulary_options(options));
    return detail::count_shares(ranks, share, vocabulary, options);
  });
}

}  // namespace mpi
}  // namespace semspace
