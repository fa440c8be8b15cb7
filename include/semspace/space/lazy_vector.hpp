#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/space/detail/factor.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/scores.hpp>
#include <semspace/space/detail/search.hpp>
#include <semspace/space/query.hpp>

namespace semspace {

/// A row or a column of a `ProductView`, whose entries are worked out when they are asked for.
/// It shares the view's factor, and may outlive the view.
template <LabelType Label = std::string, Real Scalar = double>
class LazyVector {
 public:
  /// For `ProductView`.
  LazyVector(detail::Factor<Label, Scalar> factor, detail::LinearQuestion question)
      : factor_(std::move(factor)), question_(std::move(question)) {
    if (!question_.probes[0].vector.allFinite()) throw InvalidArgument("a factor is not finite");
    if (factor_.shifts) question_.shifts = factor_.shifts->data();
  }

  [[nodiscard]] Index size() const noexcept { return labels().size(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return factor_.labels; }

  /// One entry, in O(k). Throws `UnknownLabel`.
  [[nodiscard]] double operator()(LabelView<Label> label) const {
    return detail::score_of(factor_.rows, question_, labels().position(label));
  }

  /// The n highest entries that the options allow, highest first. O(size x k).
  [[nodiscard]] Ranking<Label> top(Index n, const SearchOptions<Label>& options = {}) const {
    return detail::search(labels(), factor_.rows, question_, n, options);
  }

  /// The n lowest entries, lowest first. For a filter, use `(-v).top(n, options)`.
  [[nodiscard]] Ranking<Label> bottom(Index n, int threads = 0) const {
    Ranking<Label> ranking = (-*this).top(n, {.threads = threads});
    for (auto& entry : ranking) entry.score = 0 - entry.score;
    return ranking;
  }

  /// The same entries, but `top` and `bottom` pass over `unwanted`. Labels that the vector does
  /// not have are ignored.
  [[nodiscard]] LazyVector without(const std::vector<Label>& unwanted) const {
    LazyVector rest = *this;
    for (const Label& label : unwanted) {
      if (const auto position = labels().find(label)) rest.question_.excluded.push_back(*position);
    }
    std::ranges::sort(rest.question_.excluded);
    return rest;
  }

  [[nodiscard]] LazyVector operator-() const { return {factor_, -question_}; }

  /// Every entry. O(size x k).
  [[nodiscard]] Vector<Label, Scalar> to_dense(int threads = 0) const {
    Eigen::VectorX<Scalar> entries(size());
    detail::write_scores(factor_.rows, question_, entries.data(), threads);
    return {labels(), std::move(entries)};
  }

 private:
  detail::Factor<Label, Scalar> factor_;
  detail::LinearQuestion question_;
};

}  // namespace semspace
