#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/reasoning/detail/discounted_gain.hpp>
#include <semspace/reasoning/recommender.hpp>

namespace semspace {

struct RecommenderScoreOptions {
  int n = 10;  ///< The length of each user's list.

  /// A test item is relevant from this rating up. By default, from the median training rating.
  std::optional<double> min_rating{};

  int threads = 0;              ///< 0 uses every core.
  ProgressCallback progress{};  ///< Stopping throws `Stopped`.
};

struct RecommenderScores {
  double ndcg = 0;    ///< Normalised discounted cumulative gain at n, with a gain of 1 or 0.
  double recall = 0;  ///< The share of a user's relevant items that are in their list.
  Index users = 0;    ///< Those with a relevant item, over whom the two are averaged.
  double rmse = 0;    ///< The root mean squared error of `predict`, over every test rating.
};

/// Scores `recommend` and `predict` on ratings that the model has not seen. Users and items that it
/// does not know count too. Throws `InvalidArgument` if no test item is relevant.
template <LabelType User, LabelType Item, Real Rating, Real TestRating>
RecommenderScores evaluate_recommender(const Recommender<User, Item, Rating>& model,
                                       const SparseMatrix<User, Item, TestRating>& test,
                                       const RecommenderScoreOptions& options = {}) {
  detail::require_at_least("n", options.n, 1);
  if (!test.values().coeffs().allFinite()) detail::require_finite_entries(test, "score");
  const double least = options.min_rating.value_or(detail::least_liked(model.ratings().values()));
  const auto relevant = detail::entries_where(
      test.values(), [&](Index, Index, TestRating rating) { return rating >= least; });
  std::vector<User> users;
  for (Index row = 0; row < test.rows(); ++row) {
    if (!detail::stored_cols(relevant, row).empty()) users.push_back(test.row_labels()[row]);
  }
  if (users.empty()) {
    throw InvalidArgument("no test rating reaches min_rating, " + detail::number_text(least));
  }

  RecommenderScores scores{.users = std::ssize(users)};
  const auto lists = model.recommend_each(
      users, options.n, {.threads = options.threads, .progress = options.progress});
  for (std::size_t i = 0; i < users.size(); ++i) {
    const auto wanted = detail::stored_cols(relevant, test.row_labels().position(users[i]));
    const auto is_relevant = [&](const Scored<Item>& item) {
      const auto col = test.col_labels().find(item.label);
      return col && std::ranges::binary_search(wanted, *col);
    };
    scores.ndcg += detail::normalized_gain(lists[i], is_relevant, std::ssize(wanted), options.n);
    scores.recall += static_cast<double>(std::ranges::count_if(lists[i], is_relevant)) /
                     static_cast<double>(wanted.size());
  }
  scores.ndcg /= static_cast<double>(scores.users);
  scores.recall /= static_cast<double>(scores.users);
  for (const auto [user, item, rating] : entries(test)) {
    scores.rmse += std::pow(model.predict(user, item) - rating, 2);
  }
  scores.rmse = std::sqrt(scores.rmse / static_cast<double>(test.entry_count()));
  return scores;
}

}  // namespace semspace
