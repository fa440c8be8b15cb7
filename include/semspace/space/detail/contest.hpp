#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/sieve.hpp>
#include <semspace/space/detail/strip_bounds.hpp>

namespace semspace::detail {

/// One question's best rows so far, and what a bound must reach for a row to challenge them.
///
/// The bounds of a plain question stay as the kernel gives them. Any other's are first turned into
/// bounds on its scores by `combine`.
template <Question Q>
class Contest {
 public:
  Contest(const Q& question, Index n, double min_score, const Sieve* sieve)
      : question_(&question), best_(n, min_score), min_score_(min_score) {
    if (sieve == nullptr) return;
    for (int t = 0; t < Q::terms; ++t) keys_[t] = sieve->key_for(question.probes[t]);
    sifting_ = true;
    raise_cut();
  }

  [[nodiscard]] const Q& question() const noexcept { return *question_; }
  [[nodiscard]] const auto& keys() const noexcept { return keys_; }
  [[nodiscard]] TopN best() && { return std::move(best_); }

  /// No lower score can enter.
  [[nodiscard]] double threshold() const noexcept { return best_.threshold(); }

  /// The least bound that is worth a look.
  [[nodiscard]] float cut() const noexcept { return cut_; }

  /// Takes the bounds of each probe on the strip that begins at row `first`, and leaves the
  /// question's in the first of them.
  void combine(Index first, StripBounds* bounds) const {
    if (!question_->is_plain()) bound_scores(first, bounds);
  }

  /// The highest score that a row with such a bound can have.
  [[nodiscard]] double ceiling(Index row, float bound) const {
    return question_->is_plain() ? question_->score(row, {keys_[0].product(bound)}) : bound;
  }

  /// Once the top n are full, a row after all of them loses a tie.
  [[nodiscard]] bool could_enter(Index row, double score) const {
    const double threshold = best_.threshold();
    if (score < threshold) return false;
    return score != threshold || row <= latest_ || threshold <= min_score_;
  }

  [[nodiscard]] bool excludes(Index row) const {
    return std::ranges::binary_search(question_->excluded, row);
  }

  void offer(Index row, double score) {
    const double before = best_.threshold();
    best_.offer(row, score);
    latest_ = std::max(latest_, row);
    if (sifting_ && best_.threshold() != before) raise_cut();
  }

 private:
  void raise_cut() {
    const double score = best_.threshold();
    cut_ = question_->is_plain() ? keys_[0].least_bound(question_->least_product(score))
                                 : float_below(score);
  }

  void bound_scores(Index first, StripBounds* bounds) const {
    using Floats = Eigen::Array<float, 1, strip_rows>;
    Eigen::Array<double, Q::terms, strip_rows, Eigen::RowMajor> products;
    for (int t = 0; t < Q::terms; ++t) {
      products.row(t) = Floats::Map(bounds[t].rows.data()).cast<double>() * keys_[t].length;
      if (keys_[t].length == 0) products.row(t).setZero();
    }
    question_->score_all(first, products);
    auto scores = Floats::Map(bounds->rows.data());
    scores = products.row(0).max(-1e30).template cast<float>();
    scores += 1e-6F * scores.abs() + 1e-37F;  // rounds up
    bounds->highest = scores.maxCoeff();
  }

  const Q* question_;
  TopN best_;
  double min_score_;
  Index latest_ = -1;  // the last row that was offered
  bool sifting_ = false;
  float cut_ = -std::numeric_limits<float>::infinity();
  std::array<Sieve::Key, Q::terms> keys_{};
};

}  // namespace semspace::detail
