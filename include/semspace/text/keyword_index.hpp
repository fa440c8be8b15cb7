#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/documents.hpp>
#include <semspace/text/term_weights.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

struct KeywordOptions {
  int min_count = 1;                      ///< See `VocabularyOptions`.
  int max_words = 0;                      ///< See `VocabularyOptions`.
  std::vector<std::string> stop_words{};  ///< See `VocabularyOptions`.
  TermWeighting weighting = TermWeighting::tf_idf;
  int threads = 0;  ///< 0 uses every core.
  ProgressCallback progress{};
};

/// Ranks documents by the cosine of their weighted terms with a query's. It finds only documents
/// that share a word with the query, but unlike `LsaIndex` it loses no rare term.
template <LabelType Label = std::string, Tokenizer Split = WhitespaceTokenizer>
class KeywordIndex {
 public:
  /// `postings` is the transpose of `weights.apply(counts)`. Throws `InvalidArgument` unless its
  /// rows are the terms of `weights`, and its values are finite and not negative.
  KeywordIndex(TermWeights weights, SparseMatrix<std::string, Label> postings, Split tokenizer = {})
      : weights_(std::move(weights)),
        postings_(std::move(postings)),
        tokenizer_(std::move(tokenizer)) {
    if (postings_.row_labels() != weights_.terms()) {
      throw InvalidArgument("the postings must have a row for each term, in the same order");
    }
    const auto values = postings_.values().coeffs();
    if (!(values >= 0 && values <= std::numeric_limits<double>::max()).all()) {
      throw InvalidArgument("the postings must be finite and not negative");
    }
  }

  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return postings_.col_labels(); }
  [[nodiscard]] const TermWeights& weights() const noexcept { return weights_; }
  [[nodiscard]] const SparseMatrix<std::string, Label>& postings() const { return postings_; }
  [[nodiscard]] const Split& tokenizer() const noexcept { return tokenizer_; }

  /// Tokenizes and weights `text` as the documents were, and counts the words that it skips.
  [[nodiscard]] WeightedText weigh(std::string_view text) const {
    return weights_.apply(tokenize(text, tokenizer_));
  }

  /// The n best documents of those with a cosine above 0. Unknown words are skipped.
  /// The time follows the occurrences of the query's terms, not the number of documents.
  [[nodiscard]] Ranking<Label> search(std::string_view query, Index n = 10) const {
    const Eigen::SparseVector<double> terms = weigh(query).weights;
    std::vector<SparseValues<double>::InnerIterator> lists;
    for (Eigen::SparseVector<double>::InnerIterator term(terms); term; ++term) {
      lists.emplace_back(postings_.values(), term.index());
    }

    // Documents are summed a block at a time, which stays in the cache.
    const Index block = std::min<Index>(labels().size(), 4096);
    std::vector<double> sums(block);
    std::vector<int> touched(block + 1);
    TopN best(n, std::numeric_limits<double>::min());
    for (Index first = 0, next = 0; first < labels().size(); first = next) {
      next = labels().size();
      Index count = 0;
      for (Index term = 0; auto& rest : lists) {
        const double weight = terms.valuePtr()[term++];
        auto entry = rest;
        for (; entry && entry.col() < first + block; ++entry) {
          double& sum = sums[entry.col() - first];
          const double part = weight * entry.value();
          touched[count] = entry.index();
          count += sum == 0 && part > 0 ? 1 : 0;
          sum += part;
        }
        if (entry) next = std::min(next, entry.col());
        rest = entry;
      }
      for (const int document : std::span(touched).first(count)) {
        best.offer(document, std::exchange(sums[document - first], 0));
      }
    }
    return std::move(best).ranked(labels());
  }

 private:
  TermWeights weights_;
  SparseMatrix<std::string, Label> postings_;
  Split tokenizer_;
};

/// Indexes a range of (label, text), which is read as by `document_counts`.
template <DocumentRange Documents, Tokenizer Split = WhitespaceTokenizer>
KeywordIndex<DocumentLabel<Documents>, Split> keyword_index(Documents&& documents,
                                                            const KeywordOptions& options = {},
                                                            Split tokenizer = {}) {
  const auto counts = document_counts(std::forward<Documents>(documents),
                                      detail::vocabulary_options(options), tokenizer);
  const TermWeights weights = fit_term_weights(counts, options.weighting);
  return {weights, weights.apply(counts).transpose(options.threads), std::move(tokenizer)};
}

}  // namespace semspace
