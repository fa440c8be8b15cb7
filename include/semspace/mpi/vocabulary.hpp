#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <semspace/mpi/detail/packing.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {
namespace detail {

/// Adds up the ranks' counts in pairs, in log2(ranks) steps. Only rank 0's result holds words.
inline WordCounts merge_on_first(mpi::Ranks& ranks, WordCounts all) {
  for (int step = 1; step < ranks.size(); step *= 2) {
    const int place = ranks.rank() % (2 * step);
    const int to = place == step ? ranks.rank() - step : transfer::nobody;
    const bool receives = place == 0 && ranks.rank() + step < ranks.size();
    const int from = receives ? ranks.rank() + step : transfer::nobody;

    WordCounts sent;
    if (to != transfer::nobody) std::swap(sent, all);
    all.merge({unpack_labels<std::string>(transfer::pass(ranks, pack_labels(sent.words), to, from)),
               transfer::pass(ranks, sent.counts, to, from)});
  }
  return all;
}

/// The words that rank 0's options choose from all the ranks' counts, on every rank.
inline Vocabulary choose_words(mpi::Ranks& ranks, WordCounts own, const AnyTokenizer& tokenizer,
                               const VocabularyOptions& options) {
  const Vocabulary chosen = choose_words(merge_on_first(ranks, std::move(own)), tokenizer, options);
  const std::string words = transfer::from_first(ranks, pack_labels(chosen.words()));
  auto counts = transfer::from_first(ranks, chosen.counts());
  const std::int64_t tokens = transfer::total(ranks, chosen.corpus_tokens());
  return {unpack_labels<std::string>(words), std::move(counts), tokens};
}

}  // namespace detail

namespace mpi {

/// `semspace::build_vocabulary` of all the ranks' shares, on every rank. Rank 0's options choose
/// the words, and its memory follows the number of distinct tokens in the whole corpus.
inline Vocabulary build_vocabulary(Ranks& ranks, const Corpus& share,
                                   const VocabularyOptions& options = {}) {
  return ranks.together([&] {
    detail::check_options(options);
    const int threads = ranks.allowed_threads(options.threads);
    return detail::choose_words(ranks, detail::count_every_word(share, threads, options.progress),
                                share.tokenizer(), options);
  });
}

}  // namespace mpi
}  // namespace semspace
