#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/space/embedding.hpp>

namespace semspace::detail {

/// One query's score for each document: w keyword score + (1 - w) max(cosine, 0), with each of the
/// two divided by its best value among all documents.
template <LabelType Label>
class BlendedQuery {
 public:
  /// `documents` must outlive it, and `keyword_scores` has a value for each.
  BlendedQuery(const Embedding<Label>& documents, Eigen::VectorXf vector,
               Eigen::VectorXd keyword_scores, double keyword_weight, int threads)
      : documents_(&documents),
        vector_(std::move(vector)),
        keyword_parts_(std::move(keyword_scores)),
        latent_weight_(1 - keyword_weight),
        threads_(threads) {
    vector_.stableNormalize();
    if (const double best = keyword_parts_.maxCoeff(); best > 0) {
      keyword_parts_ *= keyword_weight / best;
    }
  }

  /// Pseudo-relevance feedback: adds the mean direction of the first few hits, weighted by their
  /// scores, to the query's.
  void expand() {
    constexpr Index hits = 5;
    RowFilter everything(documents_->labels(), {});
    Collector first(hits, 0, std::numeric_limits<double>::infinity(), everything);
    offer_best(hits, {}, first);
    Eigen::VectorXf sum = Eigen::VectorXf::Zero(vector_.size());
    double total = 0;
    for (const auto& [row, score] : std::move(first.top()).ranked()) {
      sum +=
          static_cast<float>(score) * documents_->values().row(row).transpose().stableNormalized();
      total += score;
    }
    if (total > 0) vector_ += sum / static_cast<float>(total);
    vector_.stableNormalize();
  }

  /// Offers every document with a positive score that can be among the n best under `options`.
  void offer_best(Index n, const SearchOptions<Label>& options, Collector& best) const {
    const bool restricted = options.filter || std::isfinite(options.max_score);
    const auto& labels = documents_->labels();
    Ranking<Label> nearest = nearest_documents(restricted ? 1 : n, {});
    const double top = nearest.empty() ? 0 : cosine(labels.position(nearest.front().label));
    const auto score = [&](Index row) {
      const double latent = top > 0 ? std::clamp(cosine(row) / top, 0.0, 1.0) : 0;
      return keyword_parts_[row] + latent_weight_ * latent;
    };
    if (restricted) {
      nearest = nearest_documents(n, [&](const Label& label) {
        const Index row = labels.position(label);
        return best.accepts(row) && score(row) <= options.max_score;
      });
    }

    // A document with no word of the query can place only if it is among the n nearest.
    for (const auto& near : nearest) {
      const Index row = labels.position(near.label);
      if (keyword_parts_[row] == 0 && score(row) > 0) best.offer(row, score(row));
    }
    for (Index row = 0; row < labels.size(); ++row) {
      const double part = keyword_parts_[row];
      if (part + latent_weight_ >= best.threshold() && part > 0) best.offer(row, score(row));
    }
  }

 private:
  [[nodiscard]] Ranking<Label> nearest_documents(
      Index n, decltype(SearchOptions<Label>::filter) filter) const {
    if (vector_.isZero(0)) return {};
    return documents_->nearest(vector_, n, {.filter = std::move(filter), .threads = threads_});
  }

  [[nodiscard]] double cosine(Index row) const {
    const float* const values = documents_->values().row(row).data();
    const double norm = norm_of(values, vector_.size());
    return norm > 0 ? dot_of(values, vector_.data(), vector_.size()) / norm : 0;
  }

  const Embedding<Label>* documents_;
  Eigen::VectorXf vector_;  // of length 1, or zeros
  Eigen::VectorXd keyword_parts_;
  double latent_weight_;
  int threads_;
};

}  // namespace semspace::detail
