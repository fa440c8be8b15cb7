#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/io/save/core.hpp>
#include <semspace/network/network.hpp>

namespace semspace {

/// The two indexes, then each edge's three positions, then each edge's weight.
template <>
struct SaveTraits<Network> {
  static std::string name() { return "Network"; }

  static auto parts(const Network& network) {
    const auto& edges = network.edges();
    detail::BulkVector<int> positions(3 * edges.size());
    detail::BulkVector<double> weights(edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
      positions[3 * i] = edges[i].source;
      positions[3 * i + 1] = edges[i].relation;
      positions[3 * i + 2] = edges[i].target;
      weights[i] = edges[i].weight;
    }
    return std::tuple(network.concepts(), network.relations(), std::move(positions),
                      std::move(weights));
  }

  static Network from_parts(LabelIndex<> concepts, LabelIndex<> relations,
                            const detail::BulkVector<int>& positions,
                            const detail::BulkVector<double>& weights) {
    detail::require_count("positions", std::ssize(positions), 3 * std::ssize(weights));
    std::vector<Network::Edge> edges;
    edges.reserve(weights.size());
    detail::prefer_huge_pages(edges.data(), weights.size() * sizeof(Network::Edge));
    edges.resize(weights.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i] = {positions[3 * i], positions[3 * i + 1], positions[3 * i + 2], weights[i]};
    }
    return {std::move(concepts), std::move(relations), std::move(edges)};
  }
};

}  // namespace semspace
