#pragma once

#include <string>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// One number for each label of an index, such as a row or a column of a matrix.
template <LabelType Label = std::string, Real Scalar = double>
class Vector {
 public:
  using Values = Eigen::VectorX<Scalar>;

  Vector() = default;

  /// Throws `InvalidArgument` unless there is one value for each label.
  Vector(LabelIndex<Label> labels, Values values)
      : labels_(std::move(labels)), values_(std::move(values)) {
    detail::require_count("labels", labels_.size(), values_.size());
  }

  Vector(const Vector&) = default;
  Vector(Vector&&) noexcept = default;
  Vector& operator=(const Vector&) = default;
  ~Vector() = default;

  /// Eigen moves by swapping, which would leave `other` with values but no labels.
  Vector& operator=(Vector&& other) noexcept {
    labels_ = std::move(other.labels_);
    values_ = Values(std::move(other.values_));
    return *this;
  }

  [[nodiscard]] Index size() const noexcept { return values_.size(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return labels_; }
  [[nodiscard]] const Values& values() const noexcept { return values_; }

  /// Throws `UnknownLabel`.
  [[nodiscard]] Scalar operator()(LabelView<Label> label) const {
    return values_[labels_.position(label)];
  }

  /// The n highest entries, or all if there are fewer, highest first. O(size log n).
  [[nodiscard]] Ranking<Label> top(Index n) const { return extremes(n, 1); }

  /// The n lowest entries, lowest first.
  [[nodiscard]] Ranking<Label> bottom(Index n) const { return extremes(n, -1); }

  [[nodiscard]] Vector operator-() const { return {labels_, -values_}; }

  template <Real Other>
  [[nodiscard]] Vector<Label, Other> cast() const {
    return {labels_, values_.template cast<Other>()};
  }

 private:
  [[nodiscard]] Ranking<Label> extremes(Index n, double sign) const {
    TopN best(n);
    for (Index i = 0; i < size(); ++i) best.offer(i, sign * values_[i]);
    Ranking<Label> ranking = std::move(best).ranked(labels_);
    for (auto& entry : ranking) entry.score *= sign;
    return ranking;
  }

  LabelIndex<Label> labels_;
  Values values_;
};

}  // namespace semspace
