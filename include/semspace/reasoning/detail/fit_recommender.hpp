#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/reasoning/detail/discounted_gain.hpp>
#include <semspace/reasoning/detail/item_ridge.hpp>
#include <semspace/reasoning/detail/rank_unknown.hpp>
#include <semspace/reasoning/detail/rating_factors.hpp>
#include <semspace/reasoning/detail/ridge_problem.hpp>
#include <semspace/reasoning/options.hpp>

// Each half of a recommender chooses its penalty on held-out ratings, and is then fitted to all.

namespace semspace::detail {

/// An eighth of the ratings of a few thousand users, and the rest.
template <Real Scalar>
struct ValidationSplit {
  ValidationSplit(const SparseValues<Scalar>& ratings, std::uint64_t seed) {
    const auto is_held = [&](Index user, Index item, Scalar /*value*/) {
      return Random(seed, user).below(ratings.rows()) < 3000 &&
             Random(combine_hashes(seed, user), item).below(8) == 0;
    };
    held_out = entries_where(ratings, is_held);
    kept = entries_where(ratings, [&](Index i, Index j, Scalar x) { return !is_held(i, j, x); });
  }

  SparseValues<Scalar> kept;
  SparseValues<Scalar> held_out;
};

/// Ratings from the median up count as liked, unless they are 0 or less.
template <Real Scalar>
Scalar least_liked(const SparseValues<Scalar>& ratings) {
  const std::vector<Scalar> values = sorted_values(ratings);
  return std::max(values[values.size() / 2], std::numeric_limits<Scalar>::denorm_min());
}

/// The sum over users of nDCG at 50, which is steadier than at 10.
template <Real Scalar, Real Rating>
double total_gain(const ItemRidge<Scalar>& model, const SparseValues<Rating>& liked, int threads) {
  constexpr Index n = 50;
  std::vector<int> users;
  for (int user = 0; user < liked.rows(); ++user) {
    if (sparse_row(liked, user).size() > 0) users.push_back(user);
  }
  std::vector<double> gains(users.size());
  const int parts = threads_for(std::ssize(users) * liked.cols(), threads);
  parallel_shares(std::ssize(users), parts, [&](Share share) {
    const auto some = std::span(users).subspan(share.begin, share.size());
    model.score_users(some, [&](Index i, const auto& scores) {
      TopN best(n);
      offer_unknown(scores, model.preferences(some[i]), best);
      const auto wanted = sparse_row(liked, some[i]);
      const auto is_liked = [&](const auto& item) { return wanted.find(item.label) != nullptr; };
      gains[share.begin + i] =
          normalized_gain(std::move(best).ranked(), is_liked, wanted.size(), n);
    });
  });
  return std::accumulate(gains.begin(), gains.end(), 0.0);
}

/// Over the users only if that is the smaller problem, and exact.
template <Real Scalar>
RidgeProblem<Scalar> item_problem(const Preferences<Scalar>& x, const PredictorOptions& options) {
  const Index users = x.by_user.rows();
  return {users < x.by_item.rows() && users <= options.max_exact ? x.by_item : x.by_user, options};
}

/// Steps up or down from a typical penalty for as long as the held-out ratings are ranked better.
template <Real Scalar, Real Rating>
double choose_item_penalty(const ValidationSplit<Rating>& split, Rating least,
                           const PredictorOptions& options) {
  const auto x = std::make_shared<const Preferences<Scalar>>(split.kept, options.threads);
  const RidgeProblem<Scalar> problem = item_problem(*x, options);
  const auto liked =
      entries_where(split.held_out, [&](Index, Index, Rating r) { return r >= least; });
  Index trials = 0;
  const auto gain_at = [&](double penalty) {
    continue_or_throw(options.progress, {"item penalty", trials++, 0});
    return total_gain(ItemRidge<Scalar>(x, problem.solve(penalty)), liked, options.threads);
  };
  const double start = 3 * problem.typical_eigenvalue();
  if (liked.nonZeros() < 100) return start;  // too few to tell
  double penalty = start;
  double best = gain_at(start);
  for (const double factor : {2.0, 0.5}) {
    for (int step = 0; step < 8; ++step) {
      const double gain = gain_at(penalty * factor);
      if (gain <= best) break;
      best = gain;
      penalty *= factor;
    }
    if (penalty != start) break;
  }
  return penalty;
}

template <Real Scalar, Real Rating>
ItemRidge<Scalar> fit_item_ridge(const SparseValues<Rating>& ratings,
                                 const ValidationSplit<Rating>& split,
                                 const PredictorOptions& options) {
  const double penalty = choose_item_penalty<Scalar>(split, least_liked(ratings), options);
  const auto x = std::make_shared<const Preferences<Scalar>>(ratings, options.threads);
  return {x, item_problem(*x, options).solve(penalty)};
}

/// Lowers the penalty step by step, each time going on from the last factors, until the error on
/// the held-out ratings rises.
template <Real Scalar, Real Rating>
RatingFactors<Scalar> fit_rating_factors(const SparseValues<Rating>& ratings,
                                         const ValidationSplit<Rating>& split,
                                         const RatingScale& scale,
                                         const PredictorOptions& options) {
  auto factors = RatingFactors<Scalar>::blank(ratings.rows(), ratings.cols());
  if (scale.deviation == 0) return factors;
  const auto standardized = [&](const SparseValues<Rating>& a) {
    const auto score = [&](Index, Index, Rating rating) { return scale.standardize(rating); };
    return map_entries<Scalar>(a, score, options.threads);
  };
  Index sweeps = 0;
  const auto improve = [&](const auto& by_user, const auto& by_item, int count) {
    for (int i = 0; i < count; ++i) {
      continue_or_throw(options.progress, {"rating factors", sweeps++, 0});
      factors.sweep(by_user, by_item, options.threads);
    }
  };
  const SparseValues<Scalar> kept = standardized(split.kept);
  const SparseValues<Scalar> kept_by_item = transposed(kept, options.threads);
  const SparseValues<Scalar> held_out = standardized(split.held_out);
  Random random(options.seed);
  RatingFactors<Scalar> best;
  double least_error = std::numeric_limits<double>::infinity();
  for (int step = 0; step < 14; ++step) {
    factors.penalty = 26 * std::pow(0.75, step);
    factors.perturb(random);
    improve(kept, kept_by_item, 3);
    double error = 0;
    for (Index user = 0; user < held_out.rows(); ++user) {
      for (const auto [item, score] : sparse_row(held_out, user)) {
        error += std::pow(factors.users.row(user).dot(factors.items.row(item)) - score, 2);
      }
    }
    if (error > 1.005 * least_error) break;
    if (error >= least_error) continue;
    least_error = error;
    best = factors;
  }
  factors = std::move(best);
  const SparseValues<Scalar> all = standardized(ratings);
  improve(all, transposed(all, options.threads), 8);
  return factors;
}

}  // namespace semspace::detail
