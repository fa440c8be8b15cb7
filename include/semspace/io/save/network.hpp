#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/io/save/core.hpp>
#include <semspace/network/network.hpp>

namespace semspace {

/// The two indexes, then each edge's three positions, then each edge's weight.
template <>
struct SaveTraits<Network> {
  static std::string name() { return "Network"; }

  static auto parts(const Network& network) {
    std::vector<int> positions;
    std::vector<double> weights;
    for (const Network::Edge& edge : network.edges()) {
      positions.insert(positions.end(), {edge.source, edge.relation, edge.target});
      weights.push_back(edge.weight);
    }
    return std::tuple(network.concepts(), network.relations(), std::move(positions),
                      std::move(weights));
  }

  static Network from_parts(LabelIndex<> concepts, LabelIndex<> relations,
                            const std::vector<int>& positions, const std::vector<double>& weights) {
    detail::require_count("positions", std::ssize(positions), 3 * std::ssize(weights));
    std::vector<Network::Edge> edges(weights.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i] = {positions[3 * i], positions[3 * i + 1], positions[3 * i + 2], weights[i]};
    }
    return {std::move(concepts), std::move(relations), std::move(edges)};
  }
};

}  // namespace semspace
