#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/svd/svd.hpp>
#include <semspace/text/detail/scaled_factor.hpp>
#include <semspace/text/documents.hpp>
#include <semspace/text/term_weights.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

struct LsaOptions {
  int dimensions = 100;                   ///< Fewer are kept if the matrix's rank is lower.
  int min_count = 1;                      ///< See `VocabularyOptions`.
  int max_words = 0;                      ///< See `VocabularyOptions`.
  std::vector<std::string> stop_words{};  ///< See `VocabularyOptions`.
  TermWeighting weighting = TermWeighting::log_entropy;
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 uses every core.
  ProgressCallback progress{};
};

/// A text in the space of an `LsaIndex`.
struct FoldedText {
  Eigen::VectorXf vector{};
  Index known_words = 0;
  Index unknown_words = 0;  ///< Tokens that are not among the terms, and were skipped.
};

/// Latent semantic analysis (Deerwester et al. 1990). With the weighted documents by terms
/// A = U S V', a text whose weights are x lies at x V, so the indexed documents lie at U S.
template <LabelType Label = std::string, Tokenizer Split = WhitespaceTokenizer>
class LsaIndex {
 public:
  using Axes = DenseMatrix<std::string, Axis, float>;

  /// Throws `InvalidArgument` unless `axes`, which is V, has a row for each term of `weights` and
  /// the documents' number of dimensions.
  LsaIndex(TermWeights weights, Axes axes, Embedding<Label> documents, Split tokenizer = {})
      : weights_(std::move(weights)),
        axes_(std::move(axes)),
        documents_(std::move(documents)),
        tokenizer_(std::move(tokenizer)) {
    detail::require_count("dimensions", documents_.dimensions(), axes_.cols());
    if (axes_.row_labels() != weights_.terms()) {
      throw InvalidArgument("the axes must have a row for each term, in the same order");
    }
  }

  [[nodiscard]] Index dimensions() const { return axes_.cols(); }
  [[nodiscard]] const TermWeights& weights() const noexcept { return weights_; }
  [[nodiscard]] const Axes& axes() const noexcept { return axes_; }
  [[nodiscard]] const Split& tokenizer() const noexcept { return tokenizer_; }

  /// For comparing documents with each other.
  [[nodiscard]] const Embedding<Label>& documents() const noexcept { return documents_; }

  /// Tokenizes and weights `text` as the documents were, and projects it on the axes.
  /// O(its length x dimensions).
  [[nodiscard]] FoldedText fold(std::string_view text) const {
    const WeightedText weighted = weights_.apply(tokenize(text, tokenizer_));
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(dimensions());
    for (Eigen::SparseVector<double>::InnerIterator term(weighted.weights); term; ++term) {
      sum += term.value() * axes_.values().row(term.index()).transpose().template cast<double>();
    }
    return {sum.cast<float>(), weighted.known_words, weighted.unknown_words};
  }

  /// The n documents of highest cosine with the folded query, or none if the axes hold nothing of
  /// it. Unknown words are skipped; `fold` counts them.
  [[nodiscard]] Ranking<Label> search(std::string_view query, Index n = 10,
                                      const SearchOptions<Label>& options = {}) const {
    const Eigen::VectorXf vector = fold(query).vector;
    return documents_.nearest(vector, vector.isZero(0) ? std::min<Index>(n, 0) : n, options);
  }

  /// Folds in a new document, which later searches can find. The weights and the axes stay as
  /// they are. Throws `InvalidArgument` if the label is already held.
  FoldedText add(LabelView<Label> label, std::string_view text) {
    FoldedText folded = fold(text);
    documents_.add(label, folded.vector);
    return folded;
  }

  /// The n terms that weigh most on an axis, in either direction, with their signed weights.
  [[nodiscard]] Ranking<std::string> top_terms(Axis axis, Index n = 10) const {
    const auto loadings = axes_.values().col(axes_.col_labels().position(axis));
    TopN heaviest(n);
    for (Index term = 0; term < loadings.size(); ++term)
      heaviest.offer(term, std::abs(loadings[term]));
    auto ranking = std::move(heaviest).ranked(axes_.row_labels());
    for (auto& [term, weight] : ranking) weight = axes_(term, axis);
    return ranking;
  }

 private:
  TermWeights weights_;
  Axes axes_;
  Embedding<Label> documents_;
  Split tokenizer_;
};

/// Indexes a range of (label, text), which is read as by `document_counts`. Throws
/// `InvalidArgument` if the documents hold no word.
template <DocumentRange Documents, Tokenizer Split = WhitespaceTokenizer>
LsaIndex<DocumentLabel<Documents>, Split> lsa_index(
    // NOLINTNEXTLINE(cppcoreguidelines-missing-std-forward): some views are not const ranges
    Documents&& documents, const LsaOptions& options = {}, Split tokenizer = {}) {
  detail::require_at_least("dimensions", options.dimensions, 1);
  const auto [counts, vocabulary] =
      detail::count_documents(documents, detail::vocabulary_options(options), tokenizer);
  detail::require_words(vocabulary, options.min_count);
  const TermWeights weights = fit_term_weights(counts, options.weighting);
  const auto a = weights.apply(counts).template cast<float>(options.threads);
  auto f = svd(a, options.dimensions,
               {.threads = options.threads, .seed = options.seed, .progress = options.progress});
  f = truncate(f, std::max<Index>(f.report.rank, 1));

  const detail::LineNorms lengths = detail::line_norms(a.values());
  const Eigen::VectorXf ones = Eigen::VectorXf::Ones(f.s.size());
  DenseValues<float> us = DenseValues<float>::Zero(a.rows(), f.s.size());
  DenseValues<float> v = DenseValues<float>::Zero(a.cols(), f.s.size());
  detail::add_scaled_factor(us, f.u.values(), f.s, f.s, lengths.rows, options.threads);
  detail::add_scaled_factor(v, f.v.values(), ones, f.s, lengths.cols, options.threads);
  return {weights,
          {weights.terms(), std::move(v)},
          {counts.row_labels(), std::move(us), options.threads},
          std::move(tokenizer)};
}

}  // namespace semspace
