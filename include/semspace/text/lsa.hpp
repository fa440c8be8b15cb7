#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/select.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/svd/svd.hpp>
#include <semspace/text/detail/blended_query.hpp>
#include <semspace/text/documents.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/simple_tokenizer.hpp>
#include <semspace/text/term_weights.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

struct LsaOptions {
  int dimensions = 150;                   ///< Fewer are kept if the matrix's rank is lower.
  int min_count = 1;                      ///< Rarer words get no vector, but are still keywords.
  int max_words = 0;                      ///< The same for all but this many words; 0 keeps all.
  std::vector<std::string> stop_words{};  ///< See `VocabularyOptions`.
  TermWeighting weighting = TermWeighting::bm25;  ///< Of the matrix that is factorised.

  /// BM25's share of a score, from 0 to 1. With 0 the index is pure LSA and scores are cosines.
  /// Above a half, a document that alone holds the query's word comes first.
  double keyword_weight = 0.6;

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

namespace detail {

inline void require_keyword_weight(double weight) {
  if (weight >= 0 && weight <= 1) return;
  throw InvalidArgument("keyword_weight must be from 0 to 1, but is " + number_text(weight));
}

}  // namespace detail

/// Latent semantic analysis (Deerwester et al. 1990). With the weighted documents by terms
/// A = U S V', a text whose weights are x lies at x V, so the indexed documents lie at U S.
///
/// Truncation loses rare words, and new words have no place on the axes, so searches blend the
/// cosine with the BM25 score of a `KeywordIndex`. Edits leave the weights and the axes as they
/// are, and take amortised time in proportion to their document. Const calls are safe from many
/// threads.
template <LabelType Label = std::string, Tokenizer Split = SimpleTokenizer>
class LsaIndex {
 public:
  using Axes = DenseMatrix<std::string, Axis, float>;

  /// Pure LSA. Throws `InvalidArgument` unless `axes`, which is V, has a row for each term of
  /// `weights` and the documents' number of dimensions.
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

  /// Blends `latent` with `keywords`. Throws `InvalidArgument` unless both hold the same documents
  /// in the same order, `keywords` has its counts, and the weight is above 0 and at most 1.
  LsaIndex(LsaIndex latent, KeywordIndex<Label, Split> keywords, double keyword_weight)
      : LsaIndex(std::move(latent)) {
    detail::require_keyword_weight(keyword_weight);
    detail::require_positive("keyword_weight", keyword_weight);
    if (keywords.labels() != labels() || !keywords.has_counts()) {
      throw InvalidArgument("the keywords must be counts of the same documents, in the same order");
    }
    keywords_.emplace(std::move(keywords));
    keyword_weight_ = keyword_weight;
  }

  [[nodiscard]] Index size() const noexcept { return documents_.size(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return documents_.labels(); }
  [[nodiscard]] bool contains(LabelView<Label> label) const { return documents_.contains(label); }
  [[nodiscard]] Index dimensions() const { return axes_.cols(); }
  [[nodiscard]] double keyword_weight() const noexcept { return keyword_weight_; }
  [[nodiscard]] const TermWeights& weights() const noexcept { return weights_; }
  [[nodiscard]] const Axes& axes() const noexcept { return axes_; }
  [[nodiscard]] const Split& tokenizer() const noexcept { return tokenizer_; }

  /// For comparing documents with each other.
  [[nodiscard]] const Embedding<Label>& documents() const noexcept { return documents_; }

  /// The keyword half, which pure LSA lacks.
  [[nodiscard]] const auto& keywords() const noexcept { return keywords_; }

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

  /// The n best documents with a positive score, which is
  ///
  ///     w BM25 / best BM25 + (1 - w) max(cosine, 0) / best cosine
  ///
  /// for the `keyword_weight` w. The cosine is with the folded query plus the mean direction of its
  /// first five hits. A filter changes no score. O(documents x dimensions).
  ///
  /// Pure LSA gives the n highest cosines with the folded query, or none if that is zero.
  [[nodiscard]] Ranking<Label> search(std::string_view query, Index n = 10,
                                      const SearchOptions<Label>& options = {}) const {
    return std::move(search_each({std::string(query)}, n, options).front());
  }

  /// `search` for each query, on several threads.
  [[nodiscard]] std::vector<Ranking<Label>> search_each(
      const std::vector<std::string>& queries, Index n = 10,
      const SearchOptions<Label>& options = {}) const {
    if (!keywords_) return latent_search(queries, n, options);
    const int threads = queries.size() == 1 ? options.threads : 1;
    const auto scan = [&](Index next, detail::Share /*rows*/, std::span<detail::Collector> all) {
      if (size() == 0) return;
      for (detail::Collector& best : all) {
        const std::string& text = queries[next++];
        Eigen::VectorXd scores = Eigen::VectorXd::Zero(size());
        keywords_->for_each_match(
            text, [] { return 0.0; }, [&](int row, double score) { scores[row] = score; });
        detail::BlendedQuery<Label> query(documents_, fold(text).vector, std::move(scores),
                                          keyword_weight_, threads);
        query.expand();
        query.offer_best(n, options, best);
      }
    };
    const detail::SearchTask task{.queries = std::ssize(queries),
                                  .cost = size() * (dimensions() / 4 + 10),
                                  .row_grain = size() + 1};
    return detail::search_each(labels(), task, n, options, scan);
  }

  /// Folds in a new document. Throws `InvalidArgument`, and changes nothing, if the label is held.
  FoldedText add(LabelView<Label> label, std::string_view text) {
    detail::require_new_document(labels(), label);
    return assign(label, text);
  }

  /// Replaces the document's text, or adds the document.
  FoldedText assign(LabelView<Label> label, std::string_view text) {
    const Label own(label);  // it may be one of `labels()`, which move
    FoldedText folded = fold(text);
    if (keywords_) keywords_->assign(own, text);
    documents_.assign(own, folded.vector);
    return folded;
  }

  /// The last of `labels()` takes its position. Throws `UnknownLabel`.
  void remove(LabelView<Label> label) {
    const Label own(label);
    if (keywords_) keywords_->remove(own);
    documents_.remove(own);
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
  [[nodiscard]] std::vector<Ranking<Label>> latent_search(
      const std::vector<std::string>& queries, Index n, const SearchOptions<Label>& options) const {
    DenseValues<float> vectors(std::ssize(queries), dimensions());
    for (Index i = 0; i < vectors.rows(); ++i) vectors.row(i) = fold(queries[i]).vector;
    auto answers = documents_.nearest_each(vectors, n, options);
    for (Index i = 0; i < vectors.rows(); ++i) {
      if (vectors.row(i).isZero(0)) answers[i].clear();
    }
    return answers;
  }

  TermWeights weights_;
  Axes axes_;
  Embedding<Label> documents_;
  Split tokenizer_;
  std::optional<KeywordIndex<Label, Split>> keywords_;
  double keyword_weight_ = 0;
};

/// Indexes a range of (label, text), which is read as by `document_counts`. Throws
/// `InvalidArgument` if the documents hold no word.
template <DocumentRange Documents, Tokenizer Split = SimpleTokenizer>
LsaIndex<DocumentLabel<Documents>, Split> lsa_index(
    // NOLINTNEXTLINE(cppcoreguidelines-missing-std-forward): some views are not const ranges
    Documents&& documents, const LsaOptions& options = {}, Split tokenizer = {}) {
  detail::require_at_least("dimensions", options.dimensions, 1);
  detail::require_keyword_weight(options.keyword_weight);
  const auto [counts, all] =
      detail::count_documents(documents, detail::keeping_rare_words(options), tokenizer);
  detail::require_words(all, options.min_count);
  const Vocabulary terms =
      detail::choose_words({all.words(), all.counts()}, {},
                           {.min_count = options.min_count, .max_words = options.max_words});
  detail::require_words(terms, options.min_count);

  const auto kept =
      terms.size() == all.size() ? counts : select_cols(counts, terms.words(), options.threads);
  const TermWeights weights = fit_term_weights(kept, options.weighting);
  const auto f =
      svd(weights.apply(kept).template cast<float>(options.threads), options.dimensions,
          {.threads = options.threads, .seed = options.seed, .progress = options.progress});
  const Index rank = std::max<Index>(f.report.rank, 1);
  DenseValues<float> us = f.u.values().leftCols(rank) * f.s.head(rank).asDiagonal();
  DenseValues<float> v = f.v.values().leftCols(rank);
  if (f.report.rank == 0) v.setZero();  // an axis with no weight points anywhere

  using Label = DocumentLabel<Documents>;
  KeywordOptions rest{.stop_words = options.stop_words};
  Split split = detail::taking_stop_words(std::move(tokenizer), rest.stop_words);
  LsaIndex<Label, Split> latent(weights, {weights.terms(), std::move(v)},
                                {counts.row_labels(), std::move(us), options.threads}, split);
  if (options.keyword_weight == 0) return latent;
  return {std::move(latent), KeywordIndex<Label, Split>(counts, std::move(rest), std::move(split)),
          options.keyword_weight};
}

}  // namespace semspace
