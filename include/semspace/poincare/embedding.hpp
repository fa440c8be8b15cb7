#pragma once

#include <cmath>
#include <concepts>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/poincare/geometry.hpp>

namespace semspace {

/// A point of the Poincaré ball for each label. General nodes lie near the origin, and specific
/// ones near the rim.
///
/// A call that takes a label throws `UnknownLabel` if it is not there. A search reads each point
/// once, on up to `threads` threads (0 for all), and never returns the label asked about.
template <LabelType Label = std::string>
class PoincareEmbedding {
 public:
  using Matrix = DenseMatrix<Label, Axis, double>;

  PoincareEmbedding() = default;

  /// A row of `values` for each label. Throws `InvalidArgument`, naming the label, unless every
  /// row is finite and strictly inside the unit ball.
  PoincareEmbedding(LabelIndex<Label> labels, DenseValues<double> values)
      : PoincareEmbedding(Matrix(std::move(labels), std::move(values))) {}

  explicit PoincareEmbedding(Matrix points) : points_(std::move(points)), gaps_(size()) {
    if (size() > 0) detail::require_at_least("dimensions", dimensions(), 1);
    for (Index i = 0; i < size(); ++i) {
      gaps_[i] = rim_gap(row(i));
      if (gaps_[i] > 0) continue;
      throw InvalidArgument("the point of \"" + label_text(labels()[i]) + "\" has norm " +
                            detail::number_text(row(i).norm()) +
                            ", and is not inside the unit ball");
    }
  }

  [[nodiscard]] Index size() const { return points_.rows(); }
  [[nodiscard]] Index dimensions() const { return points_.cols(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return points_.row_labels(); }
  [[nodiscard]] const DenseValues<double>& values() const { return points_.values(); }
  [[nodiscard]] const Matrix& matrix() const noexcept { return points_; }
  [[nodiscard]] bool contains(LabelView<Label> label) const { return labels().contains(label); }
  [[nodiscard]] BallVector point(LabelView<Label> label) const { return row(at(label)); }

  /// The Euclidean norm, in [0, 1).
  [[nodiscard]] double norm(LabelView<Label> label) const { return row(at(label)).norm(); }

  /// The distance from the origin, 2 atanh(norm), which tells deep nodes apart better.
  [[nodiscard]] double depth(LabelView<Label> label) const { return depth_at(at(label)); }

  /// norm(b) - norm(a): positive if `a` is the more general.
  [[nodiscard]] double norm_difference(LabelView<Label> a, LabelView<Label> b) const {
    const double first = norm(a);
    return norm(b) - first;
  }

  [[nodiscard]] double distance(LabelView<Label> a, LabelView<Label> b) const {
    const BallVectorView first = row(at(a));
    return poincare_distance(first, row(at(b)));
  }

  /// 1 / (1 + distance), in (0, 1].
  [[nodiscard]] double similarity(LabelView<Label> a, LabelView<Label> b) const {
    return 1 / (1 + distance(a, b));
  }

  /// How far "u is a kind of v" holds, by Nickel and Kiela's score
  /// -(1 + alpha (|v| - |u|)) d(u, v). Higher is truer.
  [[nodiscard]] double kind_of(LabelView<Label> u, LabelView<Label> v, double alpha = 1000) const {
    return -(1 + alpha * norm_difference(u, v)) * distance(u, v);
  }

  /// The distance to every label. A point must lie inside this ball.
  [[nodiscard]] Vector<Label> distances(const BallVectorView& from) const {
    const double gap = gap_of_query(from);
    Eigen::VectorXd all(size());
    for (Index i = 0; i < size(); ++i) all[i] = detail::distance_of_excess(spread(from, i) / gap);
    return {labels(), std::move(all)};
  }

  [[nodiscard]] Vector<Label> distances(LabelView<Label> label) const {
    return distances(row(at(label)));
  }

  /// The n nearest labels, nearest first. Each score is a distance.
  [[nodiscard]] Ranking<Label> nearest(LabelView<Label> label, Index n, int threads = 0) const {
    const Index self = at(label);
    return nearest_where(row(self), n, threads, [&](Index i) { return i != self; });
  }

  [[nodiscard]] Ranking<Label> nearest(const BallVectorView& from, Index n, int threads = 0) const {
    return nearest_where(from, n, threads, [](Index) { return true; });
  }

  /// 1 plus the number of other labels that are nearer to `a` than `b` is.
  [[nodiscard]] Index rank(LabelView<Label> a, LabelView<Label> b) const {
    const Index self = at(a);
    const BallVectorView from = row(self);
    const double limit = spread(from, at(b));
    Index nearer = 0;
    for (Index i = 0; i < size(); ++i) nearer += i != self && spread(from, i) < limit ? 1 : 0;
    return 1 + nearer;
  }

  /// Those labels, nearest first.
  [[nodiscard]] Ranking<Label> nearer_than(LabelView<Label> a, LabelView<Label> b,
                                           int threads = 0) const {
    return nearest(a, rank(a, b) - 1, threads);
  }

  /// The n nearest labels among those of smaller norm. Each score is a distance.
  [[nodiscard]] Ranking<Label> likely_ancestors(LabelView<Label> label, Index n,
                                                int threads = 0) const {
    const Index self = at(label);
    return nearest_where(row(self), n, threads, [&](Index i) { return gaps_[i] > gaps_[self]; });
  }

  /// The n labels u of larger norm that lie most nearly behind `label`, as seen from the origin.
  /// The score is depth(u) - d(u, label): by how much `label` is nearer to u than the origin is.
  /// Plain distance would put a node's cousins before its deep descendants.
  [[nodiscard]] Ranking<Label> likely_descendants(LabelView<Label> label, Index n,
                                                  int threads = 0) const {
    const Index self = at(label);
    const BallVectorView from = row(self);
    // Ranked by exp(score). Most fail on its bound from exp(depth) < 4 / gap and exp(d) > 2 excess.
    auto found = best(n, threads, [&](Index i, TopN& top) {
      if (gaps_[i] >= gaps_[self]) return;
      const double excess = spread(from, i) / gaps_[self];
      if (top.threshold() * gaps_[i] * excess > 2.001) return;
      top.offer(i, std::exp(depth_at(i) - detail::distance_of_excess(excess)));
    });
    for (auto& entry : found) entry.score = std::log(entry.score);
    return found;
  }

 private:
  [[nodiscard]] Index at(LabelView<Label> label) const { return labels().position(label); }
  [[nodiscard]] auto row(Index i) const { return values().row(i).transpose(); }

  [[nodiscard]] double depth_at(Index i) const {
    return detail::distance_of_excess(2 * row(i).squaredNorm() / gaps_[i]);
  }

  // (cosh d - 1) gap(from), which orders points as their distance does.
  [[nodiscard]] double spread(const BallVectorView& from, Index i) const {
    return 2 * (from - row(i)).squaredNorm() / gaps_[i];
  }

  [[nodiscard]] double gap_of_query(const BallVectorView& from) const {
    detail::require_count("coordinates", from.size(), dimensions());
    return detail::checked_gap(from);
  }

  template <std::predicate<Index> Filter>
  [[nodiscard]] Ranking<Label> nearest_where(const BallVectorView& from, Index n, int threads,
                                             const Filter& admits) const {
    const double gap = gap_of_query(from);
    auto found = best(n, threads, [&](Index i, TopN& top) {
      if (admits(i)) top.offer(i, -spread(from, i));
    });
    for (auto& entry : found) entry.score = detail::distance_of_excess(-entry.score / gap);
    return found;
  }

  template <std::invocable<Index, TopN&> Offer>
  [[nodiscard]] Ranking<Label> best(Index n, int threads, const Offer& offer) const {
    const int parts = detail::threads_for(size() * dimensions() / 2, threads);
    std::vector<TopN> tops(parts, TopN(n));
    detail::parallel_shares(size(), parts, [&](detail::Share share) {
      TopN top(n);
      for (Index i = share.begin; i < share.end; ++i) offer(i, top);
      tops[share.part] = std::move(top);
    });
    for (int part = 1; part < parts; ++part) tops[0].merge(tops[part]);
    return std::move(tops[0]).ranked(labels());
  }

  Matrix points_;
  std::vector<double> gaps_;
};

}  // namespace semspace
