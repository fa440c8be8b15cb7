#pragma once

#include <algorithm>
#include <concepts>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/space/detail/factor.hpp>
#include <semspace/space/detail/query.hpp>
#include <semspace/space/detail/search.hpp>

namespace semspace {

/// A row or a column of a `ProductView`, whose entries are worked out when they are asked for.
/// It shares the view's factor, and may outlive the view.
template <LabelType Label = std::string, Real Scalar = double>
class LazyVector {
 public:
  /// For `ProductView`.
  LazyVector(detail::Factor<Label, Scalar> factor, detail::LinearQuery query)
      : factor_(std::move(factor)), query_(std::move(query)) {}

  [[nodiscard]] Index size() const noexcept { return labels().size(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return factor_.labels; }

  /// One entry, in O(k). Throws `UnknownLabel`.
  [[nodiscard]] double operator()(LabelView<Label> label) const {
    return detail::score_of(factor_.rows, query_, labels().position(label));
  }

  /// The n highest entries that the options allow, highest first. O(size x k).
  [[nodiscard]] Ranking<Label> top(Index n = 10, const SearchOptions<Label>& options = {}) const {
    return detail::top_rows(labels(), factor_.rows, query_, n, options);
  }

  /// The n lowest entries that the options allow, lowest first.
  [[nodiscard]] Ranking<Label> bottom(Index n = 10,
                                      const SearchOptions<Label>& options = {}) const {
    return detail::top_rows(labels(), factor_.rows, (-*this).query_, n, options, /*negated=*/true);
  }

  /// Short for `bottom(n, {.threads = threads})`.
  [[nodiscard]] Ranking<Label> bottom(Index n, std::integral auto threads) const {
    return bottom(n, {.threads = static_cast<int>(threads)});
  }

  /// The same entries, but `top` and `bottom` pass over `unwanted`. Labels that the vector does
  /// not have are ignored.
  [[nodiscard]] LazyVector without(const std::vector<Label>& unwanted) const {
    LazyVector rest = *this;
    for (const Label& label : unwanted) {
      if (const auto position = labels().find(label)) rest.query_.excluded.push_back(*position);
    }
    std::ranges::sort(rest.query_.excluded);
    return rest;
  }

  [[nodiscard]] LazyVector operator-() const {
    LazyVector opposite = *this;
    opposite.query_.negate();
    return opposite;
  }

  /// Every entry. O(size x k).
  [[nodiscard]] Vector<Label, Scalar> to_dense(int threads = 0) const {
    Eigen::VectorX<Scalar> entries(size());
    const int parts = detail::threads_for(factor_.rows.scan_cost(false), threads);
    detail::parallel_shares(size(), parts, [&](detail::Share share) {
      for (Index i = share.begin; i < share.end; ++i) {
        entries[i] = static_cast<Scalar>(detail::score_of(factor_.rows, query_, i));
      }
    });
    return {labels(), std::move(entries)};
  }

  /// For `top_each`.
  [[nodiscard]] const detail::Factor<Label, Scalar>& factor() const noexcept { return factor_; }
  [[nodiscard]] const detail::LinearQuery& query() const noexcept { return query_; }

 private:
  detail::Factor<Label, Scalar> factor_;
  detail::LinearQuery query_;
};

/// `top` of each vector, as a batch, which is several times faster. Throws `InvalidArgument`
/// unless all are rows, or all are columns, of one view and its copies.
template <LabelType Label, Real Scalar>
std::vector<Ranking<Label>> top_each(
    const std::vector<LazyVector<Label, Scalar>>& vectors, Index n = 10,
    const SearchOptions<std::type_identity_t<Label>>& options = {}) {
  const auto factor = vectors.empty() ? detail::Factor<Label, Scalar>() : vectors[0].factor();
  for (const auto& vector : vectors) {
    if (vector.factor().rows.shares_with(factor.rows)) continue;
    throw InvalidArgument("the vectors of a batch must come from the same side of one view");
  }
  const auto query_at = [&](Index i) { return vectors[i].query(); };
  return detail::top_rows_each(factor.labels, factor.rows, std::ssize(vectors), query_at, n,
                               options);
}

}  // namespace semspace
