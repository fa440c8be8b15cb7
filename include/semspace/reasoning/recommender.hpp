#pragma once

#include <cmath>
#include <concepts>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/mix.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/reasoning/detail/fit_recommender.hpp>
#include <semspace/reasoning/detail/item_ridge.hpp>
#include <semspace/reasoning/detail/rank_unknown.hpp>
#include <semspace/reasoning/detail/rating_factors.hpp>
#include <semspace/reasoning/explain.hpp>
#include <semspace/reasoning/options.hpp>

namespace semspace {
namespace detail {

/// What a `Recommender` holds.
template <LabelType User, LabelType Item, Real Rating, Real Scalar = float>
struct RecommenderModel {
  using Single = Scalar;

  SparseMatrix<User, Item, Rating> ratings;
  ItemRidge<Scalar> ridge;
  RatingScale scale;
  RatingFactors<Scalar> factors;
};

template <LabelType User, LabelType Item, Real Rating>
void require_ratings(const SparseMatrix<User, Item, Rating>& ratings) {
  if (ratings.entry_count() == 0) throw InvalidArgument("a recommender needs at least one rating");
  if (!ratings.values().coeffs().allFinite()) require_finite_entries(ratings, "recommend from");
}

}  // namespace detail

/// Two models of one matrix of users by items: a ridge regression between items (EASE) for what a
/// user will choose and like, and a matrix factorisation for the rating that they would give.
/// `recommender` fits one. Copies share everything, and const calls are safe from many threads.
template <LabelType User = std::string, LabelType Item = User, Real Rating = double>
class Recommender {
 public:
  using Model = detail::RecommenderModel<User, Item, Rating>;

  /// For `recommender` and `load`.
  explicit Recommender(Model model) : model_(std::make_shared<const Model>(std::move(model))) {}

  // A move copies too, so that no recommender is ever without its model.
  Recommender(const Recommender&) = default;
  Recommender& operator=(const Recommender&) = default;

  /// The matrix that it was fitted to.
  [[nodiscard]] const SparseMatrix<User, Item, Rating>& ratings() const noexcept {
    return model_->ratings;
  }

  /// The n best items that the user has not rated. Their scores are not ratings. An unknown user
  /// gets the items that are most liked overall.
  [[nodiscard]] Ranking<Item> recommend(LabelView<User> user, Index n = 10,
                                        const SearchOptions<Item>& options = {}) const {
    return std::move(recommend_each({User(user)}, n, options)[0]);
  }

  /// The same for many users, on all threads.
  [[nodiscard]] std::vector<Ranking<Item>> recommend_each(
      const std::vector<User>& users, Index n = 10, const SearchOptions<Item>& options = {}) const {
    const auto& ridge = model_->ridge;
    const auto offer = [&](Index first, std::span<detail::Collector> best) {
      std::vector<int> known;
      std::vector<detail::Collector*> collectors;
      for (Index i = 0; i < std::ssize(best); ++i) {
        if (const auto position = ratings().row_labels().find(users[first + i])) {
          known.push_back(static_cast<int>(*position));
          collectors.push_back(&best[i]);
        } else {
          detail::offer_unknown(ridge.baseline({}), {}, best[i]);
        }
      }
      ridge.score_users(known, [&](Index i, const auto& scores) {
        detail::offer_unknown(scores, ridge.preferences(known[i]), *collectors[i]);
      });
    };
    return detail::search_by_query(items(), std::ssize(users), n, options, offer);
  }

  /// For a new user who likes these items, with no new fit. A weight says how much, and a negative
  /// one says that they dislike it. Unknown items are skipped.
  [[nodiscard]] Ranking<Item> recommend_for(const Mix<Item>& liked, Index n = 10,
                                            const SearchOptions<Item>& options = {}) const {
    return std::move(recommend_for_each(std::vector(1, liked), n, options)[0]);
  }

  [[nodiscard]] std::vector<Ranking<Item>> recommend_for_each(
      const std::vector<Mix<Item>>& users, Index n = 10,
      const SearchOptions<Item>& options = {}) const {
    const auto offer = [&](Index first, std::span<detail::Collector> best) {
      for (Index i = 0; i < std::ssize(best); ++i) {
        const NewRow row(users[first + i], items(), [](double weight) { return weight; });
        detail::offer_unknown(model_->ridge.scores(row.view()), row.view(), best[i]);
      }
    };
    return detail::search_by_query(items(), std::ssize(users), n, options, offer);
  }

  /// What those who like `item` also like. Throws `UnknownLabel`.
  [[nodiscard]] Ranking<Item> similar_items(LabelView<Item> item, Index n = 10,
                                            const SearchOptions<Item>& options = {}) const {
    return std::move(similar_items_each({Item(item)}, n, options)[0]);
  }

  [[nodiscard]] std::vector<Ranking<Item>> similar_items_each(
      const std::vector<Item>& chosen, Index n = 10,
      const SearchOptions<Item>& options = {}) const {
    std::vector<Mix<Item>> users(chosen.size());
    for (Index i = 0; const Item& item : chosen)
      users[i++].emplace_back(items()[items().position(item)]);
    return recommend_for_each(users, n, options);
  }

  /// The rating that the user would give, within the range of those that were seen. If one of the
  /// two is unknown it is the other's damped mean, and if both are, the overall mean. O(1).
  [[nodiscard]] double predict(LabelView<User> user, LabelView<Item> item) const {
    const auto position = ratings().row_labels().find(user);
    if (!position) return predict_row(Factors::blank(Factors::user_bias), item);
    return predict_row(model_->factors.users.row(*position), item);
  }

  /// The same for a new user, whose ratings are the weights of `rated`. Unknown items are skipped.
  [[nodiscard]] double predict_for(const Mix<Item>& rated, LabelView<Item> item) const {
    const NewRow row(rated, items(), [&](double x) { return model_->scale.standardize(x); });
    return predict_row(model_->factors.solve(Factors::blank(Factors::user_bias), row.view(),
                                             Factors::user_bias, Factors::width),
                       item);
  }

  /// The score that `recommend` gives the item, as what each of the user's items adds to it and a
  /// `baseline` for its popularity. Throws `UnknownLabel` for the item.
  [[nodiscard]] Explanation<Item> explain(LabelView<User> user, LabelView<Item> item) const {
    const auto target = static_cast<int>(items().position(item));
    const auto position = ratings().row_labels().find(user);
    const Row own = position ? model_->ridge.preferences(static_cast<int>(*position)) : Row{};
    const auto coefficients = model_->ridge.coefficients(target);
    const double baseline = model_->ridge.baseline(own)[target];
    Explanation<Item> result{.prediction = baseline, .baseline = baseline};
    TopN reasons(own.size());
    for (const auto [other, preference] : own) {
      const double term = preference * coefficients[other];
      if (other != target) reasons.offer(other, term);
      result.prediction += term;
    }
    result.reasons = std::move(reasons).ranked(items());
    return result;
  }

  /// For `save`.
  [[nodiscard]] const Model& model() const noexcept { return *model_; }

 private:
  using Scalar = typename Model::Single;
  using Row = detail::SparseRow<Scalar>;
  using Factors = detail::RatingFactors<Scalar>;

  /// The known items of a mix, with their weights converted.
  class NewRow {
   public:
    template <std::invocable<double> Convert>
    NewRow(const Mix<Item>& mix, const LabelIndex<Item>& items, const Convert& convert) {
      std::map<Index, double> sums;
      detail::for_each_member(only_known(mix, items), items,
                              [&](Index item, double weight) { sums[item] += weight; });
      for (const auto& [item, weight] : sums) {
        const double value = convert(weight);
        if (std::abs(value) > 1e9) {
          throw InvalidArgument("the weight of \"" + label_text(items[item]) + "\" is too large");
        }
        cols_.push_back(static_cast<int>(item));
        values_.push_back(static_cast<Scalar>(value));
      }
    }

    [[nodiscard]] Row view() const { return {cols_, values_.data()}; }

   private:
    std::vector<int> cols_;
    std::vector<Scalar> values_;
  };

  [[nodiscard]] const LabelIndex<Item>& items() const noexcept { return ratings().col_labels(); }

  [[nodiscard]] double predict_row(const typename Factors::Row& user, LabelView<Item> item) const {
    const auto position = items().find(item);
    return model_->scale.restore(position ? user.dot(model_->factors.items.row(*position))
                                          : user[Factors::user_bias]);
  }

  std::shared_ptr<const Model> model_;
};

/// Fits a recommender to ratings, or to clicks, plays or purchases, with a row for each user. A
/// cell that is not stored is unknown. It chooses its penalties on cells that it holds out, and
/// then fits to all of them.
///
/// Memory is linear in the entries, users and items, apart from the square that `max_exact` limits.
/// Throws `InvalidArgument` for a matrix without entries, one that is not finite, or a bad option.
template <LabelType User, LabelType Item, Real Rating>
Recommender<User, Item, Rating> recommender(const SparseMatrix<User, Item, Rating>& ratings,
                                            const PredictorOptions& options = {}) {
  using Scalar = typename detail::RecommenderModel<User, Item, Rating>::Single;
  detail::validate(options);
  detail::require_ratings(ratings);
  const detail::ValidationSplit<Rating> split(ratings.values(), options.seed);
  const auto scale = detail::RatingScale::of(ratings.values());
  return Recommender<User, Item, Rating>(
      {ratings, detail::fit_item_ridge<Scalar>(ratings.values(), split, options), scale,
       detail::fit_rating_factors<Scalar>(ratings.values(), split, scale, options)});
}

}  // namespace semspace
