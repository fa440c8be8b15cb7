#pragma once

#include <optional>
#include <string>
#include <utility>

#include <semspace/core/types.hpp>
#include <semspace/matrix/select.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/mpi/cooccurrence.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ppmi.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/mpi/svd.hpp>
#include <semspace/mpi/vocabulary.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/word_vectors.hpp>

namespace semspace {
namespace detail {

inline Vocabulary words_to_learn(mpi::Ranks& ranks, const Corpus& share,
                                 const WordVectorOptions& options) {
  WordCounts own = count_every_word(share, options.threads, options.progress);
  const VocabularyOptions choice = vocabulary_options(options, transfer::total(ranks, own.total()));
  Vocabulary vocabulary = choose_words(ranks, std::move(own), share.tokenizer(), choice);
  require_words(vocabulary, choice.min_count);
  return vocabulary;
}

/// This rank's rows of `word_associations`.
template <Real Scalar>
SparseMatrix<std::string, std::string, Scalar> word_associations(mpi::Ranks& ranks,
                                                                 const Corpus& share,
                                                                 const Vocabulary& vocabulary,
                                                                 const WordVectorOptions& options) {
  const auto counts =
      count_shares(ranks, share, vocabulary, counting_options(options, vocabulary.kept_tokens()));
  auto rows = ppmi_of_shares<Scalar>(ranks, counts, ppmi_options(options));
  const Index counted = transfer::total(ranks, counts.entry_count());
  require_associations(counted, transfer::total(ranks, rows.entry_count()));
  return rows;
}

}  // namespace detail

namespace mpi {

/// `semspace::word_vectors` of all the ranks' shares. Rank 0 alone gets the result.
template <Real Scalar = float>
std::optional<Embedding<std::string, Scalar>> word_vectors(Ranks& ranks, const Corpus& share,
                                                           WordVectorOptions options = {}) {
  options.threads = ranks.allowed_threads(options.threads);
  return ranks.together([&]() -> std::optional<Embedding<std::string, Scalar>> {
    detail::check_options(options);
    const Vocabulary vocabulary = detail::words_to_learn(ranks, share, options);
    const auto rows = detail::word_associations<Scalar>(ranks, share, vocabulary, options);
    auto f = svd(ranks, rows, detail::dimensions_for(vocabulary.corpus_tokens(), options),
                 detail::svd_options(options));
    if (!f) return std::nullopt;
    f->u = select_rows(f->u, rows.col_labels(), options.threads);
    return detail::combine_factors(*f, options);
  });
}

}  // namespace mpi
}  // namespace semspace
