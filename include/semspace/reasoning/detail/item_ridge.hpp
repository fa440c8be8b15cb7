#pragma once

#include <algorithm>
#include <concepts>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/reasoning/detail/ridge.hpp>
#include <semspace/reasoning/detail/sparse_row.hpp>

namespace semspace::detail {

/// The stored values in ascending order, or an even sample of very many.
template <Real Scalar>
std::vector<Scalar> sorted_values(const SparseValues<Scalar>& a) {
  const Index count = std::min<Index>(a.nonZeros(), 20'000);
  std::vector<Scalar> values(count);
  for (Index i = 0; i < count; ++i) values[i] = a.valuePtr()[i * a.nonZeros() / count];
  std::ranges::sort(values);
  return values;
}

/// How much users like items, by users and by items.
template <Real Scalar>
struct Preferences {
  /// A positive value becomes twice its quantile among the positive ones, which suits stars and
  /// counts of plays alike, and is 1 if all are equal. A negative value becomes -1.
  template <Real From>
  Preferences(const SparseValues<From>& ratings, int threads) {
    const std::vector<From> all = sorted_values(ratings);
    const std::span<const From> positive(std::ranges::upper_bound(all, 0), all.end());
    const auto preference = [&](Index /*user*/, Index /*item*/, From value) -> double {
      if (value <= 0) return value < 0 ? -1 : 0;
      const auto [first, last] = std::ranges::equal_range(positive, value);
      const Index twice_rank = (first - positive.begin()) + (last - positive.begin());
      return static_cast<double>(twice_rank + 1) / static_cast<double>(positive.size() + 1);
    };
    by_user = map_entries<Scalar>(ratings, preference, threads);
    by_item = transposed(by_user, threads);
  }

  SparseValues<Scalar> by_user;
  SparseValues<Scalar> by_item;
};

/// Predicts each item's column of preferences X from the other columns: a user x scores x B, where
/// B(i, j) = W(i, j) / (1 - W(j, j)) off the diagonal and W = inverse(X' X + penalty I) X' X.
///
/// If the `Ridge` is over the items, W is its hat matrix. Where the users are fewer it may be over
/// them, and W = X' P X.
template <Real Scalar>
class ItemRidge {
 public:
  using Row = SparseRow<Scalar>;
  using Vector = Eigen::VectorX<Scalar>;

  ItemRidge(std::shared_ptr<const Preferences<Scalar>> preferences, Ridge<Scalar> ridge)
      : x_(std::move(preferences)),
        ridge_(std::move(ridge)),
        leverages_(x_->by_item.rows()),
        popularity_(x_->by_item.rows()) {
    ridge_.require_size(over_users() ? x_->by_user.rows() : x_->by_item.rows());
    for (Index item = 0; item < leverages_.size(); ++item) {
      const Row users = sparse_row(x_->by_item, item);
      leverages_[item] = over_users() ? ridge_.leverage(users) : ridge_.row_leverage(item);
      popularity_[item] =
          static_cast<Scalar>(std::accumulate(users.values, users.values + users.size(), 0.0) /
                              static_cast<double>(x_->by_user.rows()));
    }
  }

  [[nodiscard]] const Ridge<Scalar>& ridge() const noexcept { return ridge_; }
  [[nodiscard]] Row preferences(int user) const { return sparse_row(x_->by_user, user); }

  /// The mean preference for each item. Scaled down, it orders the items that a user's own say
  /// nothing about.
  [[nodiscard]] Vector baseline(const Row& user) const {
    return popularity_ * Scalar(user.size() == 0 ? 1 : 1e-3);
  }

  /// Every item's score for any preferences.
  [[nodiscard]] Vector scores(const Row& user) const { return finish(times_w(user), user); }

  /// Calls `visit(i, scores)` for each of some known users, which is faster.
  template <std::invocable<Index, const Vector&> Visit>
  void score_users(std::span<const int> users, const Visit& visit) const {
    constexpr Index batch = 16;
    for (Index first = 0; first < std::ssize(users); first += batch) {
      std::vector<Row> rows(std::min(batch, std::ssize(users) - first));
      for (Index i = first; Row & row : rows) {
        row = over_users() ? unit_row<Scalar>(users[i]) : preferences(users[i]);
        ++i;
      }
      const DenseValues<Scalar> fitted = ridge_.fit(rows);
      for (Index i = 0; i < fitted.rows(); ++i) {
        Vector raw = over_users() ? to_items(fitted.row(i).data()) : Vector(fitted.row(i));
        visit(first + i, finish(std::move(raw), preferences(users[first + i])));
      }
    }
  }

  /// Column `item` of B.
  [[nodiscard]] Vector coefficients(int item) const {
    Vector column = times_w(unit_row<Scalar>(item)) / (1 - leverages_[item]);
    column[item] = 0;
    return column;
  }

 private:
  [[nodiscard]] bool over_users() const { return ridge_.size() != x_->by_item.rows(); }

  /// X' y.
  [[nodiscard]] Vector to_items(const Scalar* of_users) const {
    Vector result(leverages_.size());
    for (Index item = 0; item < result.size(); ++item) {
      result[item] = sparse_row(x_->by_item, item).dot(of_users);
    }
    return result;
  }

  [[nodiscard]] Vector times_w(const Row& items) const {
    if (!over_users()) return ridge_.fit(items);
    Vector overlaps = Vector::Zero(ridge_.size());  // X x
    for (const auto [item, weight] : items) {
      for (const auto [user, value] : sparse_row(x_->by_item, item))
        overlaps[user] += weight * value;
    }
    std::vector<int> everyone(overlaps.size());
    std::iota(everyone.begin(), everyone.end(), 0);
    return to_items(ridge_.solve({everyone, overlaps.data()}).data());
  }

  /// From x W to the scores.
  [[nodiscard]] Vector finish(Vector raw, const Row& user) const {
    for (const auto [item, value] : user) raw[item] -= value * leverages_[item];
    return raw.array() / (1 - leverages_.array()) + baseline(user).array();
  }

  std::shared_ptr<const Preferences<Scalar>> x_;
  Ridge<Scalar> ridge_;
  Vector leverages_;
  Vector popularity_;
};

}  // namespace semspace::detail
