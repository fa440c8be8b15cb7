#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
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
#include <semspace/core/mix.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/space/detail/arguments.hpp>
#include <semspace/space/detail/query.hpp>
#include <semspace/space/detail/row_scale.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/search.hpp>

namespace semspace {

/// How a word x is scored as the answer to "a is to b as c is to what?".
enum class AnalogyRule : std::uint8_t {
  /// cos(x, b - a + c), with a, b and c at length 1 (3CosAdd).
  addition,
  /// p(x, b) p(x, c) / (p(x, a) + 1e-6), where p = (1 + cos) / 2 (3CosMul).
  multiplication,
};

/// A vector for each label, compared by cosine. A vector of zeros has cosine 0 with any other.
///
/// Searches are exact: they return what computing every cosine in double would. Each costs
/// O(size x dimensions). The second builds an 8-bit copy of the vectors, which makes it and all
/// later ones several times faster. Const calls are safe from many threads. Every call that takes
/// a label throws `UnknownLabel` if it is not held.
///
/// Copies share the vectors, but never see each other's changes: one that shares its vectors, with
/// a copy or with a matrix, copies them at its first change.
template <LabelType Label = std::string, Real Scalar = float>
class Embedding {
 public:
  using Values = DenseValues<Scalar>;
  using Options = SearchOptions<Label>;
  using Analogy = std::array<Label, 3>;

  Embedding() = default;

  /// Shares the matrix's labels and values, which stay as they are: nothing is normalised.
  /// Reads them once. Throws `InvalidArgument`, naming the label, on a NaN or an infinity.
  explicit Embedding(const DenseMatrix<Label, Axis, Scalar>& vectors, int threads = 0)
      : labels_(vectors.row_labels()),
        rows_(vectors.shared_values(),
              detail::CosineRule().scales_of(labels_.begin(), detail::panel_of(vectors.values()),
                                             threads)) {}

  /// Also throws `InvalidArgument` unless there is one label for each row.
  Embedding(LabelIndex<Label> labels, Values values, int threads = 0)
      : Embedding(DenseMatrix<Label, Axis, Scalar>(std::move(labels), std::move(values)), threads) {
  }

  [[nodiscard]] Index size() const noexcept { return labels_.size(); }
  [[nodiscard]] Index dimensions() const { return rows_.dimensions(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return labels_; }
  [[nodiscard]] bool contains(LabelView<Label> label) const { return labels_.contains(label); }

  /// The Eigen matrix, with a row for each label.
  [[nodiscard]] const Values& values() const { return rows_.values(); }

  /// The same labels and values, shared.
  [[nodiscard]] DenseMatrix<Label, Axis, Scalar> matrix() const {
    return {labels_, LabelIndex<Axis>::numbered(dimensions()), rows_.shared_values()};
  }

  /// A copy of one vector.
  [[nodiscard]] Eigen::VectorX<Scalar> vector(LabelView<Label> label) const {
    return values().row(labels_.position(label)).transpose();
  }

  /// The cosine, in [-1, 1].
  [[nodiscard]] double similarity(LabelView<Label> a, LabelView<Label> b) const {
    const auto query = query_for_row(labels_.position(a));
    return detail::score_of(rows_, query, labels_.position(b));
  }

  /// The n labels of highest cosine with `label`, which is itself left out.
  [[nodiscard]] Ranking<Label> nearest(LabelView<Label> label, Index n = 10,
                                       const Options& options = {}) const {
    return detail::top_rows(labels_, rows_, query_for_row(labels_.position(label)), n, options);
  }

  /// The n labels nearest to a point. Throws `InvalidArgument` unless it has
  /// `dimensions()` finite values.
  template <Coordinates Point>
  [[nodiscard]] Ranking<Label> nearest(const Point& vector, Index n = 10,
                                       const Options& options = {}) const {
    return detail::top_rows(labels_, rows_, query_for(vector), n, options);
  }

  /// The n labels nearest to a weighted sum of vectors, each taken at length 1, as in
  /// `nearest({"king", "woman", {"man", -1}})`. The members are left out. Throws
  /// `InvalidArgument` if there are none.
  template <std::same_as<Mix<Label>> Members = Mix<Label>>
  [[nodiscard]] Ranking<Label> nearest(const Members& mix, Index n = 10,
                                       const Options& options = {}) const {
    return detail::top_rows(labels_, rows_, query_for(mix), n, options);
  }

  /// `nearest` for each label, in one pass over the vectors for every few hundred.
  [[nodiscard]] std::vector<Ranking<Label>> nearest_each(const std::vector<Label>& labels,
                                                         Index n = 10,
                                                         const Options& options = {}) const {
    const auto query_at = [&](Index i) { return query_for_row(labels_.position(labels[i])); };
    return detail::top_rows_each(labels_, rows_, std::ssize(labels), query_at, n, options);
  }

  /// `nearest` for each point, or for each mix.
  template <class Query>
    requires Coordinates<Query> || std::same_as<Query, Mix<Label>>
  [[nodiscard]] std::vector<Ranking<Label>> nearest_each(const std::vector<Query>& queries,
                                                         Index n = 10,
                                                         const Options& options = {}) const {
    const auto query_at = [&](Index i) { return query_for(queries[i]); };
    return detail::top_rows_each(labels_, rows_, std::ssize(queries), query_at, n, options);
  }

  /// `nearest` for each row of an Eigen matrix.
  template <class Derived>
  [[nodiscard]] std::vector<Ranking<Label>> nearest_each(const Eigen::MatrixBase<Derived>& vectors,
                                                         Index n = 10,
                                                         const Options& options = {}) const {
    const auto& evaluated = vectors.eval();
    const auto query_at = [&](Index i) { return query_for(evaluated.row(i)); };
    return detail::top_rows_each(labels_, rows_, evaluated.rows(), query_at, n, options);
  }

  /// `nearest` for every label, in the order of `labels()`. O(size^2 x dimensions).
  [[nodiscard]] std::vector<Ranking<Label>> nearest_all(Index n = 10,
                                                        const Options& options = {}) const {
    const auto query_at = [&](Index row) { return query_for_row(row); };
    return detail::top_rows_each(labels_, rows_, size(), query_at, n, options);
  }

  /// The n best answers to "a is to b as c is to what?", other than a, b and c.
  [[nodiscard]] Ranking<Label> analogy(LabelView<Label> a, LabelView<Label> b, LabelView<Label> c,
                                       Index n = 1, AnalogyRule rule = AnalogyRule::addition,
                                       const Options& options = {}) const {
    return std::move(analogy_each({Analogy{Label(a), Label(b), Label(c)}}, n, rule, options)[0]);
  }

  /// `analogy` for each {a, b, c}, as a batch.
  [[nodiscard]] std::vector<Ranking<Label>> analogy_each(const std::vector<Analogy>& analogies,
                                                         Index n = 1,
                                                         AnalogyRule rule = AnalogyRule::addition,
                                                         const Options& options = {}) const {
    const auto answer = [&](const auto& query_at) {
      return detail::top_rows_each(labels_, rows_, std::ssize(analogies), query_at, n, options);
    };
    if (rule == AnalogyRule::multiplication) {
      return answer([&](Index i) { return ratio_query(analogies[i]); });
    }
    return answer([&](Index i) {
      const auto& [a, b, c] = analogies[i];
      return query_for(Mix<Label>{{a, -1}, {b, 1}, {c, 1}});
    });
  }

  /// The label farthest from the mean of the group's vectors, each taken at length 1; of equals,
  /// the first given. Throws `InvalidArgument` if the group is empty.
  [[nodiscard]] Label odd_one_out(const std::vector<Label>& group) const {
    const auto mean = query_for(Mix<Label>(group.begin(), group.end()));
    return *std::ranges::min_element(group, {}, [&](const Label& label) {
      return detail::score_of(rows_, mean, labels_.position(label));
    });
  }

  /// Where `other` stands in `nearest(label, size())`, counting from 1; 0 for `label` itself.
  /// It scores every row exactly.
  [[nodiscard]] Index rank(LabelView<Label> label, LabelView<Label> other, int threads = 0) const {
    const Index from = labels_.position(label);
    const Index to = labels_.position(other);
    return from == to ? 0 : detail::rank_of(rows_, query_for_row(from), to, threads);
  }

  /// Builds the 8-bit copy now, so that no search has to.
  void prepare_search(int threads = 0) const {
    static_cast<void>(rows_.index_for(2, detail::thread_count(threads)));
  }

  /// A copy of the vectors of `chosen`, in that order.
  [[nodiscard]] Embedding select(LabelIndex<Label> chosen, int threads = 0) const {
    Embedding part;
    part.rows_ = rows_.subset(labels_.positions(chosen), threads);
    part.labels_ = std::move(chosen);
    return part;
  }

  /// Appends one vector, in amortised O(dimensions). Throws `InvalidArgument`, and changes
  /// nothing, if the label is already held or the vector is not finite or of the wrong size.
  template <Coordinates Point>
  void add(LabelView<Label> label, const Point& vector) {
    require_new(label);
    assign(label, vector);
  }

  /// Appends all the vectors of `more`, on the same terms.
  void add(const Embedding& more) {
    if (more.size() == 0) return;
    require_dimensions(more.dimensions());
    for (const Label& label : more.labels()) require_new(label);
    for (Index i = 0; i < more.size(); ++i) {
      append(more.labels_[i], {more.rows_.data(i), more.rows_.data(i + 1)}, more.rows_.scale(i));
    }
  }

  /// As `add`, but a label that is already held keeps its position and gets the new vector.
  template <Coordinates Point>
  void assign(LabelView<Label> label, const Point& vector) {
    const Label own(label);  // both arguments may be parts of this embedding
    const std::vector<double> doubles = detail::doubles_of(vector);
    const std::vector<Scalar> row(doubles.begin(), doubles.end());
    const Index count = std::ssize(row);
    require_dimensions(count);
    const detail::RowScale scale = detail::CosineRule().scales_of(
        &own, detail::Panel<const Scalar>{row.data(), 1, count, count}, 1)[0];
    if (const auto position = labels_.find(own)) return rows_.assign(*position, row.data(), scale);
    append(own, row, scale);
  }

  /// Removes a label and its vector, in amortised O(dimensions). The last label takes its position.
  void remove(LabelView<Label> label) {
    const Index gap = labels_.position(label);
    const Index last = size() - 1;
    labels_.reserve(size());  // takes its own copy now, so that a failure changes nothing
    rows_.detach();
    if (gap != last) rows_.assign(gap, rows_.data(last), rows_.scale(last));
    labels_.remove(Label(labels_[gap]));
    rows_.resize(last, dimensions());
  }

 private:
  void require_new(LabelView<Label> label) const {
    if (!contains(label)) return;
    throw InvalidArgument('"' + label_text(Label(label)) +
                          "\" already has a vector; assign replaces it");
  }

  /// An embedding that has never had a vector takes any number.
  void require_dimensions(Index count) const {
    if (size() > 0 || dimensions() > 0) detail::require_count("dimensions", count, dimensions());
  }

  void append(const Label& label, std::span<const Scalar> row, detail::RowScale scale) {
    const Index position = size();
    rows_.resize(position + 1, std::ssize(row));
    try {
      rows_.assign(position, row.data(), scale);
      labels_.add(label);
    } catch (...) {
      rows_.resize(position, dimensions());
      throw;
    }
  }

  [[nodiscard]] detail::LinearQuery query_for_row(Index row) const {
    return {.vectors = {rows_.row(row)}, .excluded = {row}, .limit = 1};
  }

  template <Coordinates Point>
  [[nodiscard]] detail::LinearQuery query_for(const Point& point) const {
    std::vector<double> vector = detail::checked_vector(point, dimensions());
    const auto [factor, divisor] = detail::CosineRule().scale_of(vector.data(), dimensions());
    for (double& value : vector) value *= factor;
    return {.vectors = {detail::ScaledVector{std::move(vector), divisor}}, .limit = 1};
  }

  [[nodiscard]] detail::LinearQuery query_for(const Mix<Label>& mix) const {
    if (mix.empty()) throw InvalidArgument("expected at least one label, but found none");
    std::vector<double> sum(static_cast<std::size_t>(dimensions()));
    std::vector<Index> members;
    detail::for_each_member(mix, labels_, [&](Index row, double weight) {
      rows_.add_row(row, weight, sum);
      members.push_back(row);
    });
    detail::LinearQuery query = query_for(sum);
    std::ranges::sort(members);
    query.excluded = std::move(members);
    return query;
  }

  [[nodiscard]] detail::RatioQuery ratio_query(const Analogy& analogy) const {
    const Index a = labels_.position(analogy[0]);
    const Index b = labels_.position(analogy[1]);
    const Index c = labels_.position(analogy[2]);
    detail::RatioQuery query{.vectors = {rows_.row(b), rows_.row(c), rows_.row(a)},
                             .excluded = {a, b, c}};
    query.vectors[2].negate();
    std::ranges::sort(query.excluded);
    return query;
  }

  LabelIndex<Label> labels_;
  detail::RowStore<Scalar> rows_;
};

}  // namespace semspace
