// Chooses a recipe by the mean reciprocal rank of held-out edges. Only then are people's ratings
// read, to judge the chosen recipe and Divisi2's. Each line is a row of one of two tables, which
// peers/recipe.py lays out.

#include <cstdio>
#include <filesystem>
#include <string>

#include <semspace/io/network_table.hpp>
#include <semspace/io/ratings_table.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/reasoning/agreement.hpp>
#include <semspace/reasoning/fit.hpp>
#include <semspace/reasoning/held_out_ranks.hpp>
#include <semspace/reasoning/hold_out.hpp>

#include "support/networks.hpp"

namespace {

namespace ss = semspace;
using Space = ss::AnalogySpace<std::string, ss::Feature, float>;

void print_recipe(const char* start, const ss::Recipe& recipe) {
  std::printf("%s\t%s\t%g\t%d\t%g", start, recipe.normalize ? "yes" : "no", recipe.weight_power,
              recipe.axes, recipe.axis_power);
}

ss::Recipe choose_recipe(const ss::Network& network) {
  const auto [train, test] = ss::hold_out(network, {.share = 0.05});
  const auto known = ss::concept_feature_matrix<float>(train, {.cutoff = 5});
  const auto held_out = ss::concept_feature_matrix<float>(test);
  ss::Recipe best;
  double best_score = 0;
  const auto try_recipe = [&](const ss::Recipe& recipe, const Space::Factors& f) {
    const auto found = ss::rank_held_out(Space(known, recipe, f).predictions(), held_out, known);
    print_recipe("search", recipe);
    std::printf("\t%.4f\t%.3f\t%.0f\n", found.mean_reciprocal_rank, found.hits(10),
                found.mean_rank);
    if (found.mean_reciprocal_rank <= best_score) return;
    best = recipe;
    best_score = found.mean_reciprocal_rank;
  };

  try_recipe({.normalize = false}, ss::svd(known, 100));
  const auto f = ss::svd(ss::prepare(known, {}), 800);
  for (const int axes : {100, 200, 400, 800}) {
    for (const double axis_power : {1, 2, 3})
      try_recipe({.axes = axes, .axis_power = axis_power}, f);
  }
  for (ss::Recipe recipe = best; const double weight_power : {0.5, 0.0}) {
    recipe.weight_power = weight_power;
    try_recipe(recipe, ss::svd(ss::prepare(known, recipe), recipe.axes));
  }
  return best;
}

}  // namespace

int main() {
  const auto network = ss::read_network(network_path());
  const ss::Recipe best = choose_recipe(network);
  const auto ratings_path = network_path().replace_filename("ratings.tsv");
  if (!exists(ratings_path)) return 0;

  const auto ratings = ss::read_ratings(ratings_path);
  const auto known = ss::concept_feature_matrix<float>(network, {.cutoff = 5});
  const auto judge = [&](const char* start, const ss::Recipe& recipe) {
    print_recipe(start, recipe);
    const auto space = ss::analogy_space(known, recipe);
    std::printf("\t%.4f\n", ss::agreement(space.predictions(), ratings).share);
  };
  judge("agreement\tDivisi2's", {});
  judge("agreement\tChosen", best);
  return 0;
}
