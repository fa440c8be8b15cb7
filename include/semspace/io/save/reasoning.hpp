#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/io/save/matrix.hpp>
#include <semspace/io/save/network.hpp>
#include <semspace/io/save/svd.hpp>
#include <semspace/matrix/center.hpp>
#include <semspace/reasoning/analogy_space.hpp>
#include <semspace/reasoning/link_predictor.hpp>
#include <semspace/reasoning/recommender.hpp>

namespace semspace {

template <PortableLabel RowLabel, PortableLabel ColLabel>
struct SaveTraits<Shifts<RowLabel, ColLabel>> {
  static std::string name() { return detail::saved_name<RowLabel, ColLabel>("Shifts"); }
  static auto parts(const Shifts<RowLabel, ColLabel>& s) {
    return std::tie(s.mean, s.rows, s.cols);
  }
};

template <>
struct SaveTraits<Recipe> {
  static auto parts(const Recipe& r) {
    return std::tie(r.axes, r.weight_power, r.normalize, r.axis_power);
  }
};

template <PortableLabel RowLabel, PortableLabel ColLabel, Real Scalar>
struct SaveTraits<AnalogySpace<RowLabel, ColLabel, Scalar>> {
  static std::string name() {
    return detail::saved_name<RowLabel, ColLabel, Scalar>("AnalogySpace");
  }

  static auto parts(const AnalogySpace<RowLabel, ColLabel, Scalar>& space) {
    return std::tie(space.known(), space.recipe(), space.factors());
  }
};

template <Real Scalar>
struct SaveTraits<detail::Ridge<Scalar>> {
  static auto parts(const detail::Ridge<Scalar>& r) {
    return std::tie(r.values, r.squares, r.penalty, r.exact);
  }
};

/// The network, the two ridge models, the path limit, four roles and three numbers for each rule,
/// and the weights. The rest is quickly worked out again.
template <Real Scalar>
struct SaveTraits<LinkPredictor<Scalar>> {
  static std::string name() { return detail::saved_name<Scalar>("LinkPredictor"); }

  static auto parts(const LinkPredictor<Scalar>& predictor) {
    const auto& [network, evidence, weights] = predictor.model();
    std::vector<int> roles;
    std::vector<double> numbers;
    for (const detail::PathRule& rule : evidence.rules) {
      roles.insert(roles.end(), {rule.head, rule.body[0], rule.body[1], rule.body[2]});
      numbers.insert(numbers.end(), {rule.odds, rule.paths, rule.mean_weight});
    }
    return std::tuple_cat(std::tie(network, evidence.features.ridge(), evidence.types),
                          std::tuple(evidence.paths.limit(), std::move(roles), std::move(numbers)),
                          std::tie(weights));
  }

  static LinkPredictor<Scalar> from_parts(Network network, detail::Ridge<Scalar> features,
                                          detail::Ridge<Scalar> types, double path_limit,
                                          const std::vector<int>& roles,
                                          const std::vector<double>& numbers,
                                          DenseValues<Scalar> weights) {
    const Index relations = network.relations().size();
    types.require_size(2 * relations);
    detail::require_count("rows of weights", weights.rows(), relations);
    detail::require_count("weights", weights.cols(), detail::weight_count + 1);
    if (!weights.allFinite()) throw InvalidArgument("a weight is not finite");
    const auto graph = std::make_shared<const detail::RoleGraph<Scalar>>(
        network.concepts().size(), relations, detail::distinct_edges<Scalar>(network));
    return LinkPredictor<Scalar>({std::move(network),
                                  {graph,
                                   {*graph, std::move(features), 1},
                                   std::move(types),
                                   {*graph, path_limit},
                                   rules_from(roles, numbers)},
                                  std::move(weights)});
  }

 private:
  static std::vector<detail::PathRule> rules_from(const std::vector<int>& roles,
                                                  const std::vector<double>& numbers) {
    const std::size_t count = roles.size() / 4;
    detail::require_count("numbers of rules", std::ssize(numbers), 3 * static_cast<Index>(count));
    std::vector<detail::PathRule> rules;
    rules.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      const detail::PathRule rule{roles[4 * i],
                                  {roles[4 * i + 1], roles[4 * i + 2], roles[4 * i + 3]},
                                  numbers[3 * i],
                                  numbers[3 * i + 1],
                                  numbers[3 * i + 2]};
      if (rule.odds != 0) detail::require_positive("a rule's odds", rule.odds);
      detail::require_positive("a rule's count", rule.paths);
      detail::require_positive("a rule's weight", rule.mean_weight);
      if (i > 0 && rules.back().key() >= rule.key())
        throw InvalidArgument("its rules are out of order");
      rules.push_back(rule);
    }
    return rules;
  }
};

/// The ratings, the ridge model, and the factors with their penalty.
template <PortableLabel User, PortableLabel Item, Real Rating>
struct SaveTraits<Recommender<User, Item, Rating>> {
  using Scalar = typename Recommender<User, Item, Rating>::Model::Single;

  static std::string name() { return detail::saved_name<User, Item, Rating>("Recommender"); }

  static auto parts(const Recommender<User, Item, Rating>& recommender) {
    const auto& [ratings, ridge, scale, factors] = recommender.model();
    return std::tie(ratings, ridge.ridge(), factors.users, factors.items, factors.penalty);
  }

  static Recommender<User, Item, Rating> from_parts(const SparseMatrix<User, Item, Rating>& ratings,
                                                    detail::Ridge<Scalar> ridge,
                                                    DenseValues<Scalar> users,
                                                    DenseValues<Scalar> items, double penalty) {
    detail::require_ratings(ratings);
    detail::require_positive("the factors' penalty", penalty);
    detail::require_count("users' factors", users.rows(), ratings.rows());
    detail::require_count("items' factors", items.rows(), ratings.cols());
    for (const auto* factors : {&users, &items}) {
      detail::require_count("factors", factors->cols(), detail::RatingFactors<Scalar>::width);
      if (!factors->allFinite()) throw InvalidArgument("a factor is not finite");
    }
    return Recommender<User, Item, Rating>(
        {ratings,
         {std::make_shared<const detail::Preferences<Scalar>>(ratings.values(), 1),
          std::move(ridge)},
         detail::RatingScale::of(ratings.values()),
         {std::move(users), std::move(items), penalty}});
  }
};

}  // namespace semspace
