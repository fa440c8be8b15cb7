#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/assemble.hpp>
#include <semspace/network/network.hpp>
#include <semspace/reasoning/detail/curve_fitter.hpp>
#include <semspace/reasoning/detail/link_evidence.hpp>
#include <semspace/reasoning/detail/mine_rules.hpp>
#include <semspace/reasoning/detail/ridge_problem.hpp>
#include <semspace/reasoning/options.hpp>

namespace semspace::detail {

/// The ridge model of concepts by the roles that they have.
template <Real Scalar>
Ridge<Scalar> fit_types(const RoleGraph<Scalar>& graph, const PredictorOptions& options) {
  const auto cell = [&](Index i) {
    const auto group = static_cast<int>(i);
    return Cell{graph.owner(group), graph.role(group), graph.weight(group) > 0 ? 1.0 : 0.0};
  };
  const auto roles = assemble<Scalar>(graph.node_count(), graph.role_count(), graph.group_count(),
                                      cell, sum_repeats, options.threads);
  return RidgeProblem<Scalar>(roles, options).solve(10 + 1e-4 * graph.node_count());
}

template <Real Scalar>
LinkEvidence<Scalar> gather_evidence(const Network& network, std::span<const Network::Edge> edges,
                                     const PredictorOptions& options) {
  const auto graph = std::make_shared<const RoleGraph<Scalar>>(network.concepts().size(),
                                                               network.relations().size(), edges);
  PathFinder<Scalar> paths(*graph, affordable_path_limit(*graph));
  std::vector<PathRule> rules = mine_rules(*graph, paths, options);
  const RidgeProblem<Scalar> problem(ScaledFeatures<Scalar>(*graph).columns, options);
  // The curves make up for the penalty: from 0.4 to 3 times this eigenvalue, it scores nearly the
  // same.
  return {graph,
          {*graph, problem.solve(2 * problem.typical_eigenvalue()), options.threads},
          fit_types(*graph, options),
          std::move(paths),
          std::move(rules)};
}

/// Holds out a tenth of the true edges, but no more than settle the weights. A small network is
/// split several times, to have enough.
template <Real Scalar>
DenseValues<Scalar> fit_link_weights(const Network& network, std::vector<Network::Edge> edges,
                                     const PredictorOptions& options) {
  const Index affordable = 1'000'000'000 / network.concepts().size();  // a query scores them all
  const Index most =
      std::clamp<Index>(std::min(100 * network.relations().size(), affordable), 5000, 15'000);
  Random random(options.seed);
  random.shuffle(edges);
  const Index fold = std::clamp<Index>(std::ssize(edges) / 10, 1, most);
  const Index most_folds = network.concepts().size() > 1500 ? 2 : 20;  // each solves a ridge
  const Index wanted = std::min({Index{3000}, most_folds * fold, std::ssize(edges)});
  CurveFitter<Scalar> fitter(options);
  for (Index first = 0; first < wanted; first += fold) {
    // A concept is never left without an edge, since such a concept is never asked about.
    std::vector<int> degrees(network.concepts().size());
    for (const Network::Edge& edge : edges) {
      ++degrees[edge.source];
      ++degrees[edge.target];
    }
    std::vector<Network::Edge> kept;
    std::vector<Network::Edge> held_out;
    for (Index i = 0; const Network::Edge& edge : edges) {
      const bool hold = i >= first && i < first + fold && edge.weight > 0 &&
                        std::min(degrees[edge.source], degrees[edge.target]) > 1;
      ++i;
      (hold ? held_out : kept).push_back(edge);
      if (!hold) continue;
      --degrees[edge.source];
      --degrees[edge.target];
    }
    if (held_out.empty()) continue;
    fitter.add_examples(gather_evidence<Scalar>(network, kept, options),
                        {network.concepts().size(), network.relations().size(), held_out}, random);
  }
  return fitter.fit(network.relations().size());
}

}  // namespace semspace::detail
