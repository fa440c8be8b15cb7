// Small: 2,000 edges. Large: 500,000. There are about ten edges a concept, and 30 relations.

#include <semspace/network/filter.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/network/network.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using bench::Timer;
using ss::Index;

ss::Network network_for(const Timer& timer) { return bench::network(timer.pick(2'000, 500'000)); }

void edges(const Timer& timer) {
  const ss::Network network = network_for(timer);
  ss::DenseValues<double> table(network.edge_count(), 4);
  for (Index i = 0; const auto& [source, relation, target, weight] : network.edges()) {
    table.row(i++) << source, relation, target, weight;
  }
  timer.share("network-edges", table);
  timer.share_lines("network-concepts", network.concepts());
  timer.share_lines("network-relations", network.relations());

  timer.time("`add` each edge", [&] {
    ss::Network made;
    for (const auto& edge : network.edges()) {
      const auto [source, relation, target, weight] = network.named(edge);
      made.add(source, relation, target, weight);
    }
    return made;
  });
  const ss::EdgeFilter filter{.without_relations = {network.relations()[0]}, .min_weight = 0.8};
  timer.time("`filter_edges`", [&] { return filter_edges(network, filter); });
  timer.time("`k_core`", [&] { return k_core(network, 8); });
}

template <ss::Real Scalar>
void matrices(const Timer& timer) {
  const ss::Network network = network_for(timer);
  timer.time("`concept_feature_matrix`", [&] { return concept_feature_matrix<Scalar>(network); });
  timer.time("`concept_feature_matrix`, cutoff 3",
             [&] { return concept_feature_matrix<Scalar>(network, {.cutoff = 3}); });
  timer.time("`association_matrix`", [&] { return association_matrix<Scalar>(network); });
  timer.time("`pair_relation_matrix`", [&] { return pair_relation_matrix<Scalar>(network); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(edges);
  sweep.run(matrices<float>, matrices<double>);
  return 0;
}
