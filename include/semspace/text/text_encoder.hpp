#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/documents.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

/// Turns a text into a vector by smooth inverse frequency (SIF; Arora, Liang and Ma 2017).
///
/// A word whose share of a corpus is p adds its vector at length a / (a + p), with a = 0.001.
/// The direction that all texts share is then removed: here that of the corpus's own sum, so that
/// no sample of texts is needed. Const calls are safe from many threads.
template <Real Scalar = float>
class TextEncoder {
 public:
  using Words = Embedding<std::string, Scalar>;

  /// Counts the words of `corpus`, and takes its tokenizer.
  TextEncoder(Words words, const Corpus& corpus, int threads = 0)
      : TextEncoder(std::move(words), build_vocabulary(corpus, {.threads = threads}),
                    corpus.tokenizer()) {}

  /// `tokenizer` must spell words as `words` does. One that `vocabulary` lacks has p = 0.
  TextEncoder(Words words, const Vocabulary& vocabulary, AnyTokenizer tokenizer)
      : words_(std::move(words)), tokenizer_(std::move(tokenizer)) {
    Eigen::VectorXd counts = Eigen::VectorXd::Zero(words_.size());
    for (Index row = 0; row < words_.size(); ++row) {
      if (const auto found = vocabulary.words().find(words_.labels()[row])) {
        counts[row] = static_cast<double>(vocabulary.counts()[*found]);
      }
    }
    fit(counts / std::max(static_cast<double>(vocabulary.corpus_tokens()), 1.0));
  }

  /// For words in descending order of frequency, as from `word_vectors`, word2vec or GloVe: p is
  /// estimated from the rank by Zipf's law. Throws `InvalidArgument` if they are in alphabetical
  /// order instead, as Numberbatch's are.
  TextEncoder(Words words, AnyTokenizer tokenizer)
      : words_(std::move(words)), tokenizer_(std::move(tokenizer)) {
    constexpr Index telling = 100;
    const std::string* const first = words_.labels().begin();
    if (words_.size() >= telling && std::is_sorted(first, first + telling)) {
      throw InvalidArgument(
          "the words are not in order of frequency: pass a corpus or a vocabulary");
    }
    Eigen::VectorXd shares(words_.size());
    for (double rank = 1; double& share : shares) share = 1 / (rank++ + 1.7);
    fit(shares / shares.sum());
  }

  [[nodiscard]] const Words& words() const noexcept { return words_; }

  /// Of length 1, or zeros if no word is known. O(tokens x dimensions).
  [[nodiscard]] Eigen::VectorX<Scalar> vector(std::string_view text) const {
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(words_.dimensions());
    if (words_.size() == 0) return sum.cast<Scalar>();
    for (const std::string& token : tokenize(text, tokenizer_)) {
      if (const auto row = words_.labels().find(token)) add_word(*row, weights_[*row], sum);
    }
    // What rounding leaves of a text that lies along the common direction is no direction.
    const double noise = 1e-6 * sum.norm();
    sum -= sum.dot(common_) * common_;
    return (sum * (sum.norm() > noise ? 1 / sum.norm() : 0)).template cast<Scalar>();
  }

  /// How many tokens of `text` have no vector, and are skipped.
  [[nodiscard]] Index unknown_words(std::string_view text) const {
    return std::ranges::count_if(tokenize(text, tokenizer_),
                                 [&](const std::string& token) { return !words_.contains(token); });
  }

  /// The cosine of two texts' vectors.
  [[nodiscard]] double similarity(std::string_view a, std::string_view b) const {
    const double cosine = detail::dot_of(vector(a).data(), vector(b).data(), words_.dimensions());
    return std::clamp(cosine, -1.0, 1.0);
  }

  /// The vectors of a range of (label, text), to search with `nearest(vector(query))`. Throws
  /// `InvalidArgument` if a label is repeated.
  template <DocumentRange Documents>
  // NOLINTNEXTLINE(cppcoreguidelines-missing-std-forward): some views are not const ranges
  [[nodiscard]] auto embed(Documents&& documents, int threads = 0) const {
    using Label = DocumentLabel<Documents>;
    std::vector<Label> labels;
    std::vector<std::string> texts;
    for (auto&& [label, text] : documents) {
      labels.emplace_back(label);
      texts.emplace_back(std::string_view(text));
    }
    DenseValues<Scalar> values(std::ssize(texts), words_.dimensions());
    const int parts = detail::threads_for(10 * values.size(), threads);
    detail::parallel_shares(values.rows(), parts, [&](detail::Share share) {
      for (Index row = share.begin; row < share.end; ++row) values.row(row) = vector(texts[row]);
    });
    return Embedding<Label, Scalar>(LabelIndex<Label>(std::move(labels)), std::move(values),
                                    threads);
  }

 private:
  void fit(const Eigen::VectorXd& shares) {
    constexpr double a = 1e-3;
    weights_ = a / (a + shares.array());
    norms_.resize(words_.size());
    common_.setZero(words_.dimensions());
    for (Index row = 0; row < words_.size(); ++row) {
      norms_[row] = detail::norm_of(words_.values().row(row).data(), words_.dimensions());
      add_word(row, shares[row] * weights_[row], common_);
    }
    common_.normalize();
  }

  void add_word(Index row, double weight, Eigen::VectorXd& sum) const {
    const double norm = norms_[row];
    const auto word = words_.values().row(row).transpose().template cast<double>();
    if (norm > 1e-300) {
      sum += word * (weight / norm);
    } else if (norm > 0) {
      sum += word / norm * weight;  // the reciprocal would overflow
    }
  }

  Words words_;
  AnyTokenizer tokenizer_;
  Eigen::VectorXd weights_;
  Eigen::VectorXd norms_;
  Eigen::VectorXd common_;  // of length 1, or zeros
};

template <Real Scalar, class... More>
TextEncoder(Embedding<std::string, Scalar>, More...) -> TextEncoder<Scalar>;

}  // namespace semspace
