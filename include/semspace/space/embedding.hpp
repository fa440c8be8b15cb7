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
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/space/detail/arguments.hpp>
#include <semspace/space/detail/cosine.hpp>
#include <semspace/space/detail/rank.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/scores.hpp>
#include <semspace/space/detail/search.hpp>
#include <semspace/space/query.hpp>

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
/// later ones several times faster. Copies share the vectors, and const calls are safe from many
/// threads. Every call that takes a label throws `UnknownLabel` if it is not held.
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
              detail::cosine_divisors<Label>(labels_, vectors.values(), threads)) {}

  /// Also throws `InvalidArgument` unless there is one label for each row.
  Embedding(LabelIndex<Label> labels, Values values, int threads = 0)
      : Embedding(DenseMatrix<Label, Axis, Scalar>(std::move(labels), std::move(values)), threads) {
  }

  [[nodiscard]] Index size() const noexcept { return labels_.size(); }
  [[nodiscard]] Index dimensions() const { return values().cols(); }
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
    const auto question = detail::like_row(rows_, labels_.position(a));
    return detail::score_of(rows_, question, labels_.position(b));
  }

  /// The n labels of highest cosine with `label`, which is itself left out.
  [[nodiscard]] Ranking<Label> nearest(LabelView<Label> label, Index n = 10,
                                       const Options& options = {}) const {
    return answer(detail::like_row(rows_, labels_.position(label)), n, options);
  }

  /// The n labels nearest to a point. Throws `InvalidArgument` unless it has
  /// `dimensions()` finite values.
  template <Coordinates Point>
  [[nodiscard]] Ranking<Label> nearest(const Point& vector, Index n = 10,
                                       const Options& options = {}) const {
    return answer(detail::like_vector(detail::checked_vector(vector, dimensions())), n, options);
  }

  /// The n labels nearest to a weighted sum of vectors, each taken at length 1, as in
  /// `nearest({"king", "woman", {"man", -1}})`. The members are left out. Throws
  /// `InvalidArgument` if there are none.
  template <std::same_as<Mix<Label>> Members = Mix<Label>>
  [[nodiscard]] Ranking<Label> nearest(const Members& mix, Index n = 10,
                                       const Options& options = {}) const {
    return answer(like_mix(mix), n, options);
  }

  /// `nearest` for each label, in one pass over the vectors for every few hundred.
  [[nodiscard]] std::vector<Ranking<Label>> nearest_each(const std::vector<Label>& labels,
                                                         Index n = 10,
                                                         const Options& options = {}) const {
    const auto ask = [&](Index i) {
      return detail::like_row(rows_, labels_.position(labels[static_cast<std::size_t>(i)]));
    };
    return detail::search_each(labels_, rows_, std::ssize(labels), ask, n, options);
  }

  /// `nearest` for each row of an Eigen matrix.
  template <class Derived>
  [[nodiscard]] std::vector<Ranking<Label>> nearest_each(const Eigen::MatrixBase<Derived>& vectors,
                                                         Index n = 10,
                                                         const Options& options = {}) const {
    const auto& evaluated = vectors.eval();
    const auto ask = [&](Index i) {
      return detail::like_vector(detail::checked_vector(evaluated.row(i), dimensions()));
    };
    return detail::search_each(labels_, rows_, evaluated.rows(), ask, n, options);
  }

  /// `nearest` for every label, in the order of `labels()`. O(size^2 x dimensions).
  [[nodiscard]] std::vector<Ranking<Label>> nearest_all(Index n = 10,
                                                        const Options& options = {}) const {
    const auto ask = [&](Index row) { return detail::like_row(rows_, row); };
    return detail::search_each(labels_, rows_, size(), ask, n, options);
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
    const auto answer_by = [&](auto question_of) {
      const auto ask = [&](Index i) {
        const auto& [a, b, c] = analogies[static_cast<std::size_t>(i)];
        return question_of(rows_, {labels_.position(a), labels_.position(b), labels_.position(c)});
      };
      return detail::search_each(labels_, rows_, std::ssize(analogies), ask, n, options);
    };
    return rule == AnalogyRule::addition ? answer_by(detail::analogy_by_sum<Scalar>)
                                         : answer_by(detail::analogy_by_ratio<Scalar>);
  }

  /// The label farthest from the mean of the group's vectors, each taken at length 1; of equals,
  /// the first given. Throws `InvalidArgument` if the group is empty.
  [[nodiscard]] Label odd_one_out(const std::vector<Label>& group) const {
    const auto mean = like_mix(Mix<Label>(group.begin(), group.end()));
    return *std::ranges::min_element(group, {}, [&](const Label& label) {
      return detail::score_of(rows_, mean, labels_.position(label));
    });
  }

  /// Where `other` stands in `nearest(label, size())`, counting from 1; 0 for `label` itself.
  [[nodiscard]] Index rank(LabelView<Label> label, LabelView<Label> other, int threads = 0) const {
    const Index from = labels_.position(label);
    const Index to = labels_.position(other);
    if (from == to) return 0;
    const auto question = detail::like_row(rows_, from);
    return 1 + detail::RankCounter<Scalar>(rows_, question, to).count(threads);
  }

  /// Builds the 8-bit copy now, so that no search has to.
  void prepare_search(int threads = 0) const {
    static_cast<void>(rows_.sieve_for(2, detail::thread_count(threads)));
  }

  /// A copy of the vectors of `chosen`, in that order.
  [[nodiscard]] Embedding select(LabelIndex<Label> chosen, int threads = 0) const {
    Embedding part;
    part.rows_ = rows_.subset(labels_.positions(chosen), threads);
    part.labels_ = std::move(chosen);
    return part;
  }

  /// Appends one vector, in amortised O(dimensions). Copies made earlier do not see it.
  /// Throws `InvalidArgument`, and changes nothing, if the label is already held or the vector is
  /// not finite or of the wrong size.
  template <Coordinates Point>
  void add(LabelView<Label> label, const Point& vector) {
    const Label own(label);
    const Values row =
        detail::checked_vector(vector, vector.size()).transpose().template cast<Scalar>();
    require_room({&own, 1}, row.cols());
    rows_.append(row, detail::cosine_divisors<Label>({&own, 1}, row, 1));
    labels_.add(own);
  }

  /// Appends all the vectors of `more`, on the same terms.
  void add(const Embedding& more) {
    if (more.size() == 0) return;
    require_room(more.labels(), more.dimensions());
    rows_.append(more.rows_);
    for (const Label& label : more.labels()) labels_.add(label);
  }

 private:
  void require_room(std::span<const Label> added, Index added_dimensions) const {
    if (size() > 0 || dimensions() > 0) {
      detail::require_count("dimensions", added_dimensions, dimensions());
    }
    for (const Label& label : added) {
      if (!contains(label)) continue;
      throw InvalidArgument('"' + label_text(label) + "\" already has a vector");
    }
  }

  [[nodiscard]] detail::LinearQuestion like_mix(const Mix<Label>& mix) const {
    if (mix.empty()) throw InvalidArgument("expected at least one label, but found none");
    Ranking<Index> members;
    detail::for_each_member(mix, labels_,
                            [&](Index row, double weight) { members.push_back({row, weight}); });
    return detail::like_sum(rows_, members);
  }

  [[nodiscard]] Ranking<Label> answer(const detail::LinearQuestion& question, Index n,
                                      const Options& options) const {
    return detail::search(labels_, rows_, question, n, options);
  }

  LabelIndex<Label> labels_;
  detail::RowStore<Scalar> rows_;
};

}  // namespace semspace
