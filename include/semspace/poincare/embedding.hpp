#pragma once

#include <cmath>
#include <concepts>
#include <numeric>
#include <span>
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
#include <semspace/poincare/detail/bulk_distances.hpp>
#include <semspace/poincare/detail/row_scan.hpp>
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

  explicit PoincareEmbedding(Matrix points)
      : points_(std::move(points)), gaps_(detail::rim_gaps(values())), stretches_(size()) {
    if (size() > 0) detail::require_at_least("dimensions", dimensions(), 1);
    for (Index i = 0; i < size(); ++i) {
      stretches_[i] = 2 / gaps_[i];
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
    const Index i = at(a);
    const Index j = at(b);
    return detail::distance_of_excess(2 * (row(i) - row(j)).squaredNorm() / (gaps_[i] * gaps_[j]));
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
  [[nodiscard]] Vector<Label> distances(const BallVectorView& from, int threads = 0) const {
    const double scale = 1 / gap_of_query(from);
    Eigen::VectorXd all(size());
    detail::parallel_shares(size(), threads_to_scan(threads), [&](detail::Share share) {
      scan(from, share, every_row,
           [scale, out = all.data()](Index i, double spread) { out[i] = scale * spread; });
      detail::distances_of_excesses(std::span(all.data() + share.begin, share.size()));
    });
    return {labels(), std::move(all)};
  }

  [[nodiscard]] Vector<Label> distances(LabelView<Label> label, int threads = 0) const {
    return distances(row(at(label)), threads);
  }

  /// The n nearest labels, nearest first. Each score is a distance.
  [[nodiscard]] Ranking<Label> nearest(LabelView<Label> label, Index n, int threads = 0) const {
    const Index self = at(label);
    return nearest_where(row(self), n, threads, [&](Index i) { return i != self; });
  }

  [[nodiscard]] Ranking<Label> nearest(const BallVectorView& from, Index n, int threads = 0) const {
    return nearest_where(from, n, threads, every_row);
  }

  /// 1 plus the number of other labels that are nearer to `a` than `b` is.
  [[nodiscard]] Index rank(LabelView<Label> a, LabelView<Label> b, int threads = 0) const {
    const Index self = at(a);
    const BallVectorView from = row(self);
    const Index other = at(b);
    double limit = 0;
    scan(from, {0, other, other + 1}, every_row, [&](Index, double spread) { limit = spread; });
    std::vector<Index> nearer(threads_to_scan(threads));
    detail::parallel_shares(size(), static_cast<int>(nearer.size()), [&](detail::Share share) {
      Index count = 0;
      scan(
          from, share, [=](Index i) { return i != self; },
          [&count, limit](Index, double spread) { count += spread < limit ? 1 : 0; });
      nearer[share.part] = count;
    });
    return std::reduce(nearer.begin(), nearer.end(), Index{1});
  }

  /// Those labels, nearest first.
  [[nodiscard]] Ranking<Label> nearer_than(LabelView<Label> a, LabelView<Label> b,
                                           int threads = 0) const {
    return nearest(a, rank(a, b, threads) - 1, threads);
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
    // Ranked by exp(score). Most fail on its bound from exp(depth) < 4 / gap and exp(d) > 2 excess.
    const auto deeper = [&](Index i) { return gaps_[i] < gaps_[self]; };
    auto found = best(row(self), n, threads, deeper, [&](Index i, double spread, TopN& top) {
      const double excess = spread * stretches_[self] / 2;
      if (top.threshold() * gaps_[i] * excess > 2.001) return;
      top.offer(i, std::exp(depth_at(i) - detail::distance_of_excess(excess)));
    });
    for (auto& entry : found) entry.score = std::log(entry.score);
    return found;
  }

 private:
  static constexpr auto every_row = [](Index) { return true; };

  [[nodiscard]] Index at(LabelView<Label> label) const { return labels().position(label); }
  [[nodiscard]] auto row(Index i) const { return values().row(i).transpose(); }

  [[nodiscard]] double depth_at(Index i) const {
    return detail::distance_of_excess(2 * row(i).squaredNorm() / gaps_[i]);
  }

  // Gives `take` each row's spread, (cosh d - 1) gap(from), which orders points as distance does.
  template <std::predicate<Index> Filter, std::invocable<Index, double> Take>
  void scan(const BallVectorView& from, detail::Share rows, const Filter& admits,
            const Take& take) const {
    detail::scan_rows(values(), from.data(), rows.begin, rows.end, admits,
                      [take, stretches = stretches_.data()](Index i, double squared) {
                        take(i, squared * stretches[i]);
                      });
  }

  [[nodiscard]] double gap_of_query(const BallVectorView& from) const {
    detail::require_count("coordinates", from.size(), dimensions());
    return detail::checked_gap(from);
  }

  [[nodiscard]] int threads_to_scan(int requested) const {
    return detail::threads_for(size() * (1 + dimensions() / 8), requested);
  }

  template <std::predicate<Index> Filter>
  [[nodiscard]] Ranking<Label> nearest_where(const BallVectorView& from, Index n, int threads,
                                             const Filter& admits) const {
    const double gap = gap_of_query(from);
    auto found = best(from, n, threads, admits,
                      [](Index i, double spread, TopN& top) { top.offer(i, -spread); });
    for (auto& entry : found) entry.score = detail::distance_of_excess(-entry.score / gap);
    return found;
  }

  template <std::predicate<Index> Filter, std::invocable<Index, double, TopN&> Offer>
  [[nodiscard]] Ranking<Label> best(const BallVectorView& from, Index n, int threads,
                                    const Filter& admits, const Offer& offer) const {
    const int parts = threads_to_scan(threads);
    std::vector<TopN> tops(parts, TopN(n));
    detail::parallel_shares(size(), parts, [&](detail::Share share) {
      TopN top(n);
      scan(from, share, admits, [&](Index i, double spread) { offer(i, spread, top); });
      tops[share.part] = std::move(top);
    });
    for (int part = 1; part < parts; ++part) tops[0].merge(tops[part]);
    return std::move(tops[0]).ranked(labels());
  }

  Matrix points_;
  std::vector<double> gaps_;
  std::vector<double> stretches_;  // 2 / gap, so that a scan does not divide
};

}  // namespace semspace
