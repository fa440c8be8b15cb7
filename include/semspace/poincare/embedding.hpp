#pragma once

#include <algorithm>
#include <concepts>
#include <memory>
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
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/poincare/detail/ball_index.hpp>
#include <semspace/poincare/geometry.hpp>

namespace semspace {

/// A point of the Poincaré ball for each label. General nodes lie near the origin, and specific
/// ones near the rim.
///
/// A call that takes a label throws `UnknownLabel` if it is not there. A search reads each point
/// once, and never returns the label asked about. Its batch form, ending in `_each`, answers for
/// each of many labels. A search also takes a bare thread count in place of its options.
template <LabelType Label = std::string>
class PoincareEmbedding {
 public:
  using Matrix = DenseMatrix<Label, Axis, double>;
  using Options = SearchOptions<Label>;

  PoincareEmbedding() = default;

  /// A row of `values` for each label. Throws `InvalidArgument`, naming the label, unless every
  /// row is finite and strictly inside the unit ball.
  PoincareEmbedding(LabelIndex<Label> labels, DenseValues<double> values)
      : PoincareEmbedding(Matrix(std::move(labels), std::move(values))) {}

  /// `thresholds` has one for each point, as training sets them for `is_a`, or is empty.
  explicit PoincareEmbedding(Matrix points, std::vector<double> thresholds = {})
      : points_(std::move(points)),
        index_(std::make_shared<const detail::BallIndex>(detail::panel_of(values()),
                                                         std::move(thresholds))) {
    if (size() > 0) detail::require_at_least("dimensions", dimensions(), 1);
    for (Index i = 0; i < size(); ++i) {
      if (index().gap(i) > 0) continue;
      throw InvalidArgument("the point of \"" + label_text(labels()[i]) + "\" has norm " +
                            detail::number_text(values().row(i).norm()) +
                            ", and is not inside the unit ball");
    }
  }

  [[nodiscard]] Index size() const { return points_.rows(); }
  [[nodiscard]] Index dimensions() const { return points_.cols(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return points_.row_labels(); }
  [[nodiscard]] const DenseValues<double>& values() const { return points_.values(); }
  [[nodiscard]] const Matrix& matrix() const noexcept { return points_; }
  [[nodiscard]] const std::vector<double>& thresholds() const { return index().thresholds(); }
  [[nodiscard]] bool contains(LabelView<Label> label) const { return labels().contains(label); }
  [[nodiscard]] BallVector point(LabelView<Label> label) const { return values().row(at(label)); }

  /// The Euclidean norm, in [0, 1).
  [[nodiscard]] double norm(LabelView<Label> label) const { return values().row(at(label)).norm(); }

  /// The distance from the origin, 2 atanh(norm), which tells deep nodes apart better.
  [[nodiscard]] double depth(LabelView<Label> label) const { return index().depth(at(label)); }

  /// norm(b) - norm(a): positive if `a` is the more general.
  [[nodiscard]] double norm_difference(LabelView<Label> a, LabelView<Label> b) const {
    const double first = norm(a);
    return norm(b) - first;
  }

  [[nodiscard]] double distance(LabelView<Label> a, LabelView<Label> b) const {
    const Index first = at(a);
    return index().distance(first, at(b));
  }

  /// 1 / (1 + distance), in (0, 1].
  [[nodiscard]] double similarity(LabelView<Label> a, LabelView<Label> b) const {
    return 1 / (1 + distance(a, b));
  }

  /// How far "u is a kind of v" holds: threshold(u) - d(u, v) - max(0, depth(v) - depth(u)).
  /// Higher is truer, and above 0 is yes. Without thresholds, that of u is depth(u) + 1, which
  /// suits a hierarchy with one root near the origin.
  [[nodiscard]] double kind_of(LabelView<Label> u, LabelView<Label> v) const {
    const Index first = at(u);
    return index().kind_of(first, at(v));
  }

  /// Whether the model holds that v is an ancestor of u. No node is its own ancestor.
  [[nodiscard]] bool is_a(LabelView<Label> u, LabelView<Label> v) const {
    return kind_of(u, v) > 0 && at(u) != at(v);
  }

  /// The distance to every label. A point must lie inside this ball.
  [[nodiscard]] Vector<Label> distances(const BallVectorView& from, int threads = 0) const {
    const detail::BallQuery query = query_of(from);
    Eigen::VectorXd all(size());
    const int parts = detail::threads_for(10 * size() + scan_cost(), threads);
    detail::parallel_shares(size(), parts, [&](detail::Share rows) {
      index().write_distances(query, rows, all.data());
    });
    return {labels(), std::move(all)};
  }

  [[nodiscard]] Vector<Label> distances(LabelView<Label> label, int threads = 0) const {
    return distances(point(label), threads);
  }

  /// The place of b in `nearest(a, size())`, from 1, and 0 if b is a.
  [[nodiscard]] Index rank(LabelView<Label> a, LabelView<Label> b, int threads = 0) const {
    const Index from = at(a);
    const Index to = at(b);
    std::vector<Index> before(detail::threads_for(scan_cost(), threads));
    if (from == to) return 0;
    detail::parallel_shares(size(), static_cast<int>(before.size()), [&](detail::Share rows) {
      before[rows.part] = index().count_before(from, to, rows);
    });
    return std::reduce(before.begin(), before.end(), Index{1});
  }

  /// The labels before b in that list.
  [[nodiscard]] Ranking<Label> nearer_than(LabelView<Label> a, LabelView<Label> b,
                                           int threads = 0) const {
    return nearest(a, std::max<Index>(rank(a, b, threads) - 1, 0), threads);
  }

  /// The n nearest labels, nearest first. Each score is a distance.
  [[nodiscard]] Ranking<Label> nearest(LabelView<Label> label, Index n = 10,
                                       const Options& options = {}) const {
    return search_one(Search::nearest, index().query(at(label)), n, options);
  }

  [[nodiscard]] Ranking<Label> nearest(const BallVectorView& from, Index n = 10,
                                       const Options& options = {}) const {
    return search_one(Search::nearest, query_of(from), n, options);
  }

  /// The n nearest labels among those of smaller norm. Each score is a distance.
  [[nodiscard]] Ranking<Label> likely_ancestors(LabelView<Label> label, Index n = 10,
                                                const Options& options = {}) const {
    return search_one(Search::ancestors, index().query(at(label)), n, options);
  }

  /// Direct parents first, with scores above 0: the ancestors by `is_a` that are above no other of
  /// them, scored by `kind_of`. Then come the other ancestors, scored by how much nearer to the
  /// origin they are than the deepest, among the other labels of smaller norm, scored by `kind_of`.
  /// Without thresholds: the labels v of smaller norm, by depth(v) / 2 - d(label, v).
  [[nodiscard]] Ranking<Label> likely_parents(LabelView<Label> label, Index n = 10,
                                              const Options& options = {}) const {
    return search_one(Search::parents, index().query(at(label)), n, options);
  }

  /// The n labels u of larger norm that lie most nearly behind `label`, as seen from the origin.
  /// The score is depth(u) - d(u, label): by how much `label` is nearer to u than the origin is.
  /// Plain distance would put a node's cousins before its deep descendants.
  [[nodiscard]] Ranking<Label> likely_descendants(LabelView<Label> label, Index n = 10,
                                                  const Options& options = {}) const {
    return search_one(Search::descendants, index().query(at(label)), n, options);
  }

  [[nodiscard]] std::vector<Ranking<Label>> nearest_each(const std::vector<Label>& queries,
                                                         Index n = 10,
                                                         const Options& options = {}) const {
    return search(Search::nearest, queries_of(queries), n, options);
  }

  template <std::same_as<BallVector> Point>
  [[nodiscard]] std::vector<Ranking<Label>> nearest_each(const std::vector<Point>& points,
                                                         Index n = 10,
                                                         const Options& options = {}) const {
    std::vector<detail::BallQuery> queries;
    queries.reserve(points.size());
    for (const Point& from : points) queries.push_back(query_of(from));
    return search(Search::nearest, queries, n, options);
  }

  [[nodiscard]] std::vector<Ranking<Label>> likely_ancestors_each(
      const std::vector<Label>& queries, Index n = 10, const Options& options = {}) const {
    return search(Search::ancestors, queries_of(queries), n, options);
  }

  [[nodiscard]] std::vector<Ranking<Label>> likely_parents_each(const std::vector<Label>& queries,
                                                                Index n = 10,
                                                                const Options& options = {}) const {
    return search(Search::parents, queries_of(queries), n, options);
  }

  [[nodiscard]] std::vector<Ranking<Label>> likely_descendants_each(
      const std::vector<Label>& queries, Index n = 10, const Options& options = {}) const {
    return search(Search::descendants, queries_of(queries), n, options);
  }

  [[nodiscard]] Ranking<Label> nearest(LabelView<Label> label, Index n,
                                       std::integral auto threads) const {
    return nearest(label, n, {.threads = static_cast<int>(threads)});
  }

  [[nodiscard]] Ranking<Label> nearest(const BallVectorView& from, Index n,
                                       std::integral auto threads) const {
    return nearest(from, n, {.threads = static_cast<int>(threads)});
  }

  [[nodiscard]] Ranking<Label> likely_ancestors(LabelView<Label> label, Index n,
                                                std::integral auto threads) const {
    return likely_ancestors(label, n, {.threads = static_cast<int>(threads)});
  }

  [[nodiscard]] Ranking<Label> likely_parents(LabelView<Label> label, Index n,
                                              std::integral auto threads) const {
    return likely_parents(label, n, {.threads = static_cast<int>(threads)});
  }

  [[nodiscard]] Ranking<Label> likely_descendants(LabelView<Label> label, Index n,
                                                  std::integral auto threads) const {
    return likely_descendants(label, n, {.threads = static_cast<int>(threads)});
  }

 private:
  using Search = detail::BallSearch;

  [[nodiscard]] const detail::BallIndex& index() const {
    static const detail::BallIndex empty;
    return index_ ? *index_ : empty;
  }

  [[nodiscard]] Index at(LabelView<Label> label) const { return labels().position(label); }
  [[nodiscard]] Index scan_cost() const { return size() * (1 + dimensions() / 8); }

  [[nodiscard]] detail::BallQuery query_of(const BallVectorView& from) const {
    detail::require_count("coordinates", from.size(), dimensions());
    return {.point = from.data(), .gap = detail::checked_gap(from)};
  }

  [[nodiscard]] std::vector<detail::BallQuery> queries_of(const std::vector<Label>& asked) const {
    std::vector<detail::BallQuery> queries;
    queries.reserve(asked.size());
    for (const Label& label : asked) queries.push_back(index().query(at(label)));
    return queries;
  }

  [[nodiscard]] Ranking<Label> search_one(Search kind, const detail::BallQuery& query, Index n,
                                          const Options& options) const {
    return std::move(search(kind, {&query, 1}, n, options)[0]);
  }

  [[nodiscard]] std::vector<Ranking<Label>> search(Search kind,
                                                   std::span<const detail::BallQuery> queries,
                                                   Index n, const Options& options) const {
    // Parents are chosen among all the ancestors, so one thread reads all the rows.
    const detail::SearchTask task{
        .queries = std::ssize(queries),
        .cost = scan_cost(),
        .row_grain = kind == Search::parents ? std::max<Index>(size(), 1) : 1,
        .lowest_first = kind == Search::nearest || kind == Search::ancestors};
    const auto scan = [&](Index first, detail::Share rows, std::span<detail::Collector> best) {
      for (Index i = 0; i < std::ssize(best); ++i) {
        index().offer(kind, queries[first + i], rows, best[i]);
      }
    };
    return detail::search_each(labels(), task, n, options, scan);
  }

  Matrix points_;
  std::shared_ptr<const detail::BallIndex>
      index_;  // views the values of `points_`, which copies share
};

}  // namespace semspace
