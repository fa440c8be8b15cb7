// Small: a network of 2,000 edges, with 16 axes. Large: 200,000 edges, with 64 axes. Both are
// concepts by features at cutoff 2, with 1% of the edges held out.

#include <string>

#include <semspace/network/matrices.hpp>
#include <semspace/reasoning/agreement.hpp>
#include <semspace/reasoning/blend.hpp>
#include <semspace/reasoning/fit.hpp>
#include <semspace/reasoning/held_out_ranks.hpp>
#include <semspace/reasoning/hold_out.hpp>
#include <semspace/reasoning/link_predictor.hpp>
#include <semspace/reasoning/recommender.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using bench::Timer;

ss::Network network_for(const Timer& timer) { return bench::network(timer.pick(2'000, 200'000)); }

void splitting(const Timer& timer) {
  const ss::Network network = network_for(timer);
  timer.time("`hold_out` of a network", [&] { return hold_out(network); });
}

/// On 2,000 or 20,000 edges, and on the same as users by items. benchmarks/predictions.cpp times
/// the fits.
void predictors(const Timer& timer) {
  const ss::Network network = bench::network(timer.pick(2'000, 20'000));
  const auto links = link_predictor(network);
  const ss::Assertion fact = network.named(network.edges()[7]);
  timer.time("Ten from `targets`",
             [&] { return links.targets(fact.source, fact.relation).top(10); });
  timer.time("Ten `likely_facts`", [&] { return links.likely_facts(fact.source); });
  timer.time("`explain` of a link",
             [&] { return links.explain(fact.source, fact.relation, fact.target); });
  const auto items = recommender(association_matrix(network));
  timer.time("Ten from `recommend`", [&] { return items.recommend(fact.source); });
}

template <class Space>
void questions(const Timer& timer, const Space& space) {
  const std::string row = space.known().row_labels()[7];
  const auto& cols = space.known().col_labels();
  const ss::Mix<ss::Feature> features{cols[1], cols[2], cols[3]};
  timer.time("Ten `neighbours`", [&] { return space.neighbours(row).top(10); });
  timer.time("Ten from `predict`", [&] { return space.predict(row).top(10); });
  timer.time("`explain`", [&] { return space.explain(row, cols[7]); });
  timer.time("Ten from `new_concept`",
             [&] { return space.new_concept(features).predictions.top(10); });
}

template <ss::Real Scalar>
void models(const Timer& timer) {
  const auto split = hold_out(network_for(timer), {.share = 0.01});
  const auto a = concept_feature_matrix<Scalar>(split.train, {.cutoff = 2});
  const auto test = concept_feature_matrix<Scalar>(split.test);
  const auto aligned = reindex(test, a.row_labels(), a.col_labels());
  const ss::Recipe recipe{.axes = timer.pick(16, 64), .weight_power = 0.5, .axis_power = 2};
  const auto space = analogy_space(a, recipe);
  const auto& f = space.factors();
  const auto halves = hold_out(a, {.share = 0.5});
  timer.share("reasoning-known", a.values());
  timer.share("reasoning-held-out", aligned.values());
  timer.share("reasoning-first", halves.train.values());
  timer.share("reasoning-second", halves.test.values());
  timer.share("reasoning-u", f.u.values());
  timer.share("reasoning-s", f.s);
  timer.share("reasoning-v", f.v.values());

  timer.time("`analogy_space`, 8 axes", [&] { return analogy_space(a, {.axes = 8}); });
  timer.time("`blend`", [&] { return ss::blend({halves.train, halves.test}); });
  timer.time("`hold_out` of a matrix", [&] { return hold_out(a); });
  timer.time("`agreement`", [&] { return agreement(space.predictions(), a); });
  timer.time("`rank_held_out`", [&] { return rank_held_out(space.predictions(), aligned, a); });
  questions(timer, space);
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(splitting);
  sweep.run(predictors);
  sweep.run(models<float>, models<double>);
  return 0;
}
