#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/detail/inverted_index.hpp>
#include <semspace/text/detail/on_demand.hpp>
#include <semspace/text/detail/sum_postings.hpp>
#include <semspace/text/documents.hpp>
#include <semspace/text/simple_tokenizer.hpp>
#include <semspace/text/stop_words.hpp>
#include <semspace/text/term_weights.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

struct KeywordOptions {
  int min_count = 1;                      ///< See `VocabularyOptions`.
  int max_words = 0;                      ///< See `VocabularyOptions`.
  std::vector<std::string> stop_words{};  ///< See `VocabularyOptions`.

  /// With `bm25` a score is the sum of the document's weights for the query's tokens. With the
  /// others it is the cosine of the weighted document and the weighted query.
  TermWeighting weighting = TermWeighting::bm25;

  int threads = 0;  ///< 0 uses every core.
  ProgressCallback progress{};
};

/// Ranks the documents that share a word with a query.
///
/// After any edits it scores as an index built afresh would. An edit takes amortised time in
/// proportion to its document. With `max_words` or a weighting other than `bm25`, the first search
/// after edits also weights the whole collection again. Const calls are safe from many threads.
template <LabelType Label = std::string, Tokenizer Split = SimpleTokenizer>
class KeywordIndex {
 public:
  /// From documents (rows) by all their words (columns), as `document_counts` gives them with the
  /// same stop words. Throws `InvalidArgument` on a bad option, or a count that is no whole number.
  explicit KeywordIndex(const SparseMatrix<Label, std::string>& counts, KeywordOptions options = {},
                        Split tokenizer = {})
      : options_(std::move(options)),
        tokenizer_(detail::taking_stop_words(std::move(tokenizer), options_.stop_words)),
        stop_tokens_(detail::stop_tokens(options_.stop_words, tokenizer_)),
        labels_(counts.row_labels()),
        index_(std::in_place, counts.col_labels(), counts.values()) {
    detail::check_options(detail::vocabulary_options(options_));
    options_.progress = {};
    if (options_.weighting != TermWeighting::bm25) static_cast<void>(postings());
  }

  /// Ranks by the cosine of fixed weights, and cannot be edited. `postings` is the transpose of
  /// `weights.apply(counts)`. Throws `InvalidArgument` unless its rows are the terms of `weights`,
  /// and its values are finite and not negative.
  KeywordIndex(TermWeights weights, SparseMatrix<std::string, Label> postings, Split tokenizer = {})
      : options_{.weighting = weights.weighting()},
        tokenizer_(std::move(tokenizer)),
        labels_(postings.col_labels()) {
    if (postings.row_labels() != weights.terms()) {
      throw InvalidArgument("the postings must have a row for each term, in the same order");
    }
    const auto values = postings.values().coeffs();
    if (!(values >= 0 && values <= std::numeric_limits<double>::max()).all()) {
      throw InvalidArgument("the postings must be finite and not negative");
    }
    weights_.get([&] { return std::move(weights); });
    postings_.get([&] { return std::move(postings); });
  }

  [[nodiscard]] Index size() const noexcept { return labels_.size(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return labels_; }
  [[nodiscard]] bool contains(LabelView<Label> label) const { return labels_.contains(label); }
  [[nodiscard]] const KeywordOptions& options() const noexcept { return options_; }
  [[nodiscard]] const Split& tokenizer() const noexcept { return tokenizer_; }

  /// False for an index of fixed weights, as semspace 0.1 saved them. Edits and `counts` then
  /// throw.
  [[nodiscard]] bool has_counts() const noexcept { return index_.has_value(); }

  /// Documents by all their words other than stop words. O(the collection).
  [[nodiscard]] SparseMatrix<Label, std::string> counts() const {
    require_counts();
    return counts_of(chosen_words(1, 0));
  }

  /// Fitted to the documents as they are now, in O(the collection) at the first call after an edit.
  [[nodiscard]] const TermWeights& weights() const {
    return weights_.get([this] {
      return fit_term_weights(counts_of(chosen_words(options_.min_count, options_.max_words)),
                              options_.weighting);
    });
  }

  /// Terms by documents under `weights`, at the same cost.
  [[nodiscard]] const SparseMatrix<std::string, Label>& postings() const {
    return postings_.get(
        [this] { return weights().apply(counts_of(weights().terms())).transpose(1); });
  }

  /// Tokenizes `text`, applies `weights`, and counts the words that it skips.
  [[nodiscard]] WeightedText weigh(std::string_view text) const {
    return weights().apply(tokenize(text, tokenizer_));
  }

  /// The n best of the documents that share a word with the query. The time follows the
  /// occurrences of the query's words, not the number of documents.
  [[nodiscard]] Ranking<Label> search(std::string_view query, Index n = 10,
                                      const SearchOptions<Label>& options = {}) const {
    return std::move(search_each({std::string(query)}, n, options).front());
  }

  /// `search` for each query, on several threads.
  [[nodiscard]] std::vector<Ranking<Label>> search_each(
      const std::vector<std::string>& queries, Index n = 10,
      const SearchOptions<Label>& options = {}) const {
    const auto scan = [&](Index next, detail::Share /*rows*/, std::span<detail::Collector> all) {
      for (detail::Collector& best : all) {
        for_each_match(
            queries[next++], [&best] { return best.threshold(); },
            [&best](int row, double score) { best.offer(row, score); });
      }
    };
    const detail::SearchTask task{
        .queries = std::ssize(queries), .cost = size(), .row_grain = size() + 1};
    return detail::search_each(labels_, task, n, options, scan);
  }

  /// Calls `visit(position in labels(), score)` for every document that `search` could return, in
  /// no particular order. It may pass over scores below `floor()`, which must not fall.
  template <std::invocable Floor, std::invocable<int, double> Visit>
  void for_each_match(std::string_view query, const Floor& floor, const Visit& visit) const {
    if (index_ && options_.weighting == TermWeighting::bm25) {
      return index_->for_each_match(query_tokens(query), options_.min_count, floor, visit);
    }
    const WeightedText text = weigh(query);
    std::vector<WeightedCursor> cursors;
    for (Eigen::SparseVector<double>::InnerIterator term(text.weights); term; ++term) {
      cursors.push_back({{postings().values(), term.index()}, term.value()});
    }
    detail::sum_postings(std::move(cursors), size(), floor, visit);
  }

  /// Throws `InvalidArgument`, and changes nothing, if the label is already held.
  void add(LabelView<Label> label, std::string_view text) {
    detail::require_new_document(labels_, label);
    assign(label, text);
  }

  /// Replaces the document's text, or adds the document.
  void assign(LabelView<Label> label, std::string_view text) {
    auto tokens = tokenize(text, tokenizer_);
    std::erase_if(tokens, [&](const std::string& token) { return stop_tokens_.contains(token); });
    const Label own(label);  // it may lie in what an edit discards
    begin_edit();
    index_->assign(labels_.add(own), tokens);
  }

  /// The last of `labels()` takes its position. Throws `UnknownLabel`.
  void remove(LabelView<Label> label) {
    const Label own(labels_[labels_.position(label)]);
    begin_edit();
    index_->remove(labels_.remove(own));
  }

 private:
  struct WeightedCursor {
    SparseValues<double>::InnerIterator entry;
    double weight;

    [[nodiscard]] bool done() const { return !entry; }
    [[nodiscard]] int document() const { return entry.index(); }
    double take_score() {
      const double score = weight * entry.value();
      ++entry;
      return score;
    }
  };

  void require_counts() const {
    if (index_) return;
    throw InvalidArgument(
        "this index holds fixed weights and no counts, so it cannot change: build it again");
  }

  void begin_edit() {
    require_counts();
    weights_ = {};
    postings_ = {};
  }

  [[nodiscard]] LabelIndex<std::string> chosen_words(int min_count, int max_words) const {
    const VocabularyOptions choice{.min_count = std::max(min_count, 1), .max_words = max_words};
    return detail::choose_words(index_->word_counts(), {}, choice).words();
  }

  [[nodiscard]] SparseMatrix<Label, std::string> counts_of(
      const LabelIndex<std::string>& words) const {
    return {labels_, words, index_->template counts<double>(words)};
  }

  [[nodiscard]] std::vector<std::string> query_tokens(std::string_view query) const {
    std::vector<std::string> tokens = tokenize(query, tokenizer_);
    // A query is too short to show whether Chinese is segmented, so both readings are looked up.
    if (std::ranges::any_of(query, detail::begins_han)) {
      const bool is_split = tokens.size() > 1;
      for (const std::string& token : std::vector(tokens)) {
        const auto parts = tokenize(token, tokenizer_);
        if (parts.size() > 1) tokens.insert(tokens.end(), parts.begin(), parts.end());
      }
      if (is_split) tokens.emplace_back(detail::trim(query));
    }
    if (options_.max_words > 0) {
      std::erase_if(tokens, [&](const auto& token) { return !weights().terms().contains(token); });
    }
    return tokens;
  }

  KeywordOptions options_;
  Split tokenizer_;
  LabelIndex<std::string> stop_tokens_;
  LabelIndex<Label> labels_;
  std::optional<detail::InvertedIndex> index_;
  detail::OnDemand<TermWeights> weights_;
  detail::OnDemand<SparseMatrix<std::string, Label>> postings_;
};

/// Indexes a range of (label, text), which is read as by `document_counts` and may be empty.
template <DocumentRange Documents, Tokenizer Split = SimpleTokenizer>
KeywordIndex<DocumentLabel<Documents>, Split> keyword_index(Documents&& documents,
                                                            const KeywordOptions& options = {},
                                                            Split tokenizer = {}) {
  const auto counts = document_counts(std::forward<Documents>(documents),
                                      detail::keeping_rare_words(options), tokenizer);
  return KeywordIndex<DocumentLabel<Documents>, Split>(counts, options, std::move(tokenizer));
}

}  // namespace semspace
