#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/detail/bm25.hpp>
#include <semspace/text/detail/count_sums.hpp>

namespace semspace {

/// How a term that occurs n times in a document is weighted, given N documents to learn from.
/// In each case, a document is then scaled to length 1.
enum class TermWeighting : std::uint8_t {
  /// n (1 + ln((1 + N) / (1 + d))), where d documents hold the term.
  tf_idf,
  /// ln(1 + n) (1 - H / ln N), where H is the entropy of the term's spread over the documents.
  log_entropy,
  /// ln(1 + (N - d + 0.5) / (d + 0.5)) 2.2 n / (n + 0.3 + 0.9 L), where L is the document's length
  /// over the mean length: Okapi BM25 with k1 = 1.2 and b = 0.75.
  bm25,
};

/// A text as a row of weights, of length 1 unless all are 0.
struct WeightedText {
  Eigen::SparseVector<double> weights{};  ///< By position among the terms.
  Index known_words = 0;
  Index unknown_words = 0;  ///< Tokens that are not among the terms, and were skipped.
};

/// What a weighting has learned from a collection, so that later texts are weighted alike.
class TermWeights {
 public:
  TermWeights() = default;

  /// `global` is the factor that depends only on the term; only `bm25` uses the documents'
  /// `mean_length`. Throws `InvalidArgument` unless each is finite and not negative.
  TermWeights(TermWeighting weighting, Vector<std::string> global, double mean_length = 1)
      : weighting_(weighting), global_(std::move(global)), mean_length_(mean_length) {
    if (weighting_ > TermWeighting::bm25) throw InvalidArgument("unknown term weighting");
    detail::require_positive("the mean length", mean_length_);
    if (!global_.values().allFinite() || (global_.values().array() < 0).any()) {
      throw InvalidArgument("the terms' weights must be finite and not negative");
    }
  }

  [[nodiscard]] TermWeighting weighting() const noexcept { return weighting_; }
  [[nodiscard]] const Vector<std::string>& global() const noexcept { return global_; }
  [[nodiscard]] double mean_length() const noexcept { return mean_length_; }
  [[nodiscard]] const LabelIndex<std::string>& terms() const noexcept { return global_.labels(); }

  /// Weights documents (rows) by terms (columns). The result's columns are `terms()`: they are
  /// matched by label, and others are skipped. Throws `InvalidArgument` on a negative count.
  template <LabelType Label, Real Scalar>
  [[nodiscard]] SparseMatrix<Label, std::string, Scalar> apply(
      const SparseMatrix<Label, std::string, Scalar>& counts) const {
    detail::require_counts(counts);
    return {counts.row_labels(), terms(),
            counts.col_labels() == terms()
                ? weigh_rows(counts.values())
                : weigh_rows(detail::gather_cols(
                      counts.values(), detail::match_positions(terms(), counts.col_labels())))};
  }

  /// Weights one text, in time that depends only on its length.
  template <TextRange Tokens = std::vector<std::string>>
  [[nodiscard]] WeightedText apply(const Tokens& tokens) const {
    std::vector<Index> known;
    for (const std::string_view token : tokens) {
      if (const auto term = terms().find(token)) known.push_back(*term);
    }
    std::ranges::sort(known);
    WeightedText text{Eigen::SparseVector<double>(terms().size()), std::ssize(known),
                      std::ranges::distance(tokens) - std::ssize(known)};
    text.weights.reserve(std::ssize(known));
    for (auto first = known.begin(), last = first; first != known.end(); first = last) {
      last = std::upper_bound(first, known.end(), *first);
      text.weights.insertBack(*first) =
          weight(*first, static_cast<double>(last - first), static_cast<double>(known.size()));
    }
    normalize({text.weights.valuePtr(), text.weights.valuePtr() + text.weights.nonZeros()});
    return text;
  }

 private:
  [[nodiscard]] double weight(Index term, double count, double length) const {
    const double global = global_.values()[term];
    if (weighting_ == TermWeighting::tf_idf) return global * count;
    if (weighting_ == TermWeighting::log_entropy) return global * std::log1p(count);
    return global * detail::Bm25Saturation(mean_length_)(count, length);
  }

  static void normalize(std::span<double> weights) {
    const double norm = detail::norm_of(weights.data(), std::ssize(weights));
    if (norm == 0) return;
    for (double& weight : weights) weight /= norm;
  }

  template <Real Scalar>
  [[nodiscard]] SparseValues<Scalar> weigh_rows(const SparseValues<Scalar>& counts) const {
    auto result = detail::same_cells<Scalar>(counts);
    Eigen::VectorXd buffer(counts.cols());
    for (Index row = 0; row < counts.rows(); ++row) {
      const Index first = counts.outerIndexPtr()[row];
      auto weights = buffer.head(counts.outerIndexPtr()[row + 1] - first);
      weights = counts.coeffs().segment(first, weights.size()).template cast<double>();
      const double length = weights.sum();
      for (Index i = 0; i < weights.size(); ++i) {
        weights[i] = weight(counts.innerIndexPtr()[first + i], weights[i], length);
      }
      normalize({weights.data(), weights.data() + weights.size()});
      result.coeffs().segment(first, weights.size()) = weights.template cast<Scalar>();
    }
    return result;
  }

  TermWeighting weighting_ = TermWeighting::tf_idf;
  Vector<std::string> global_;
  double mean_length_ = 1;
};

/// Learns each term's weight from documents (rows) by terms (columns), in O(entries). Throws
/// `InvalidArgument`, naming the cell, if a count is negative or not finite.
template <LabelType Label, Real Scalar>
TermWeights fit_term_weights(const SparseMatrix<Label, std::string, Scalar>& counts,
                             TermWeighting weighting) {
  detail::require_counts(counts);
  const auto documents = static_cast<double>(counts.rows());
  Eigen::ArrayXd global = Eigen::ArrayXd::Ones(counts.cols());
  const auto holding = [&] {
    return detail::sum_by_col(counts.values(), [](double n) { return n > 0 ? 1.0 : 0.0; });
  };
  double mean_length = 1;
  if (weighting == TermWeighting::tf_idf) {
    global += ((1 + documents) / (1 + holding())).log();
  } else if (weighting == TermWeighting::bm25) {
    global = holding().unaryExpr([&](double d) { return detail::bm25_idf(documents, d); });
    if (const double tokens = detail::col_counts(counts).sum(); tokens > 0) {
      mean_length = tokens / documents;
    }
  } else if (documents > 1) {
    // With the total T of the counts n, H = ln T - sum(n ln n) / T.
    const Eigen::ArrayXd totals = detail::col_counts(counts);
    const Eigen::ArrayXd sums =
        detail::sum_by_col(counts.values(), [](double n) { return n > 0 ? n * std::log(n) : 0; });
    global -= (totals > 0).select(totals.log() - sums / totals, 0.0) / std::log(documents);
    // What rounding leaves of an evenly spread term would be scaled up in a text of no other.
    global = (global < 1e-9).select(0.0, global);
  }
  return {weighting, {counts.col_labels(), global.matrix()}, mean_length};
}

/// Documents by terms under their own `TermWeighting::tf_idf`.
template <LabelType Label, Real Scalar>
SparseMatrix<Label, std::string, Scalar> tf_idf(
    const SparseMatrix<Label, std::string, Scalar>& counts) {
  return fit_term_weights(counts, TermWeighting::tf_idf).apply(counts);
}

/// Documents by terms under their own `TermWeighting::log_entropy`.
template <LabelType Label, Real Scalar>
SparseMatrix<Label, std::string, Scalar> log_entropy(
    const SparseMatrix<Label, std::string, Scalar>& counts) {
  return fit_term_weights(counts, TermWeighting::log_entropy).apply(counts);
}

}  // namespace semspace
