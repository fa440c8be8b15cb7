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

/// Adds up the ranks' counters in pairs, in log2(ranks) steps. Only rank 0's result holds words.
inline WordCounter merge_on_first(mpi::Ranks& ranks, WordCounter counter) {
  for (int step = 1; step < ranks.size(); step *= 2) {
    const int place = ranks.rank() % (2 * step);
    const int to = place == step ? ranks.rank() - step : transfer::nobody;
    const bool receives = place == 0 && ranks.rank() + step < ranks.size();
    const int from = receives ? ranks.rank() + step : transfer::nobody;

    Vocabulary sent;
    if (to != transfer::nobody) sent = choose_words(std::exchange(counter, {}), {}, {});
    const auto words =
        unpack_labels<std::string>(transfer::pass(ranks, pack_labels(sent.words()), to, from));
    const auto counts = transfer::pass(ranks, sent.counts(), to, from);
    for (Index i = 0; i < words.size(); ++i) counter.count_of(words[i]) += counts[i];
  }
  return counter;
}

}  // namespace detail

namespace mpi {

/// `semspace::build_vocabulary` of all the ranks' shares, on every rank. Rank 0's options choose
/// the words, and its memory follows the number of distinct tokens in the whole corpus.
inline Vocabulary build_vocabulary(Ranks& ranks, const Corpus& share,
                                   const VocabularyOptions& options = {}) {
  return ranks.together([&] {
    namespace transfer = detail::transfer;
    detail::check_options(options);
    const Vocabulary chosen = detail::choose_words(
        detail::merge_on_first(ranks, detail::count_every_word(share, options)), share.tokenizer(),
        options);
    const std::string words = transfer::from_first(ranks, detail::pack_labels(chosen.words()));
    auto counts = transfer::from_first(ranks, chosen.counts());
    const std::int64_t tokens = transfer::total(ranks, chosen.corpus_tokens());
    return Vocabulary(detail::unpack_labels<std::string>(words), std::move(counts), tokens);
  });
}

}  // namespace mpi
}  // namespace semspace
