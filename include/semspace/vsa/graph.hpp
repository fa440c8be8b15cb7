#pragma once

#include <algorithm>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/decoding.hpp>
#include <semspace/vsa/detail/decoder.hpp>
#include <semspace/vsa/detail/lookup.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/similarity.hpp>

// A graph is the sum of source * rotate(target) over its edges. The rotation gives an edge its
// direction, and keeps a loop from cancelling itself. An undirected edge is a pair of directed
// ones.
namespace semspace {

template <LabelType Label = std::string>
using GraphEdges = std::vector<std::pair<Label, Label>>;

struct GraphCodeOptions {
  bool directed = true;  ///< If not, every edge is stored both ways.
};

namespace detail {

/// Holds the targets of one source.
inline Slot graph_slot(bits::Rows nodes, Index source) {
  return {.candidates = nodes, .shift = 1, .key = hypervector_at(nodes, source)};
}

template <LabelType Label>
Lookup graph_lookup(const ItemMemory<Label>& memory, const Bundle& code) {
  const auto slot_at = [&](Index source) { return graph_slot(storage_of(memory).rows(), source); };
  return {"graph", memory, code, memory.size(), slot_at};
}

template <LabelType Label>
GraphEdges<Label> decode_edges(const ItemMemory<Label>& memory, const Bundle& code,
                               DecoderBudget budget) {
  require_decodable(memory, code);
  budget.require_affordable(search_cost(code, memory.size(), memory.size() * memory.size()));
  require_searchable("graph", memory.size(), memory.size());
  std::vector<Slot> slots;
  slots.reserve(memory.size());
  for (Index source = 0; source < memory.size(); ++source)
    slots.push_back(graph_slot(storage_of(memory).rows(), source));
  GraphEdges<Label> edges;
  std::vector<Index> sources;
  for (const auto& [source, target] :
       decode_slots("graph", memory, code, slots, Filling::subsets, budget)) {
    sources.push_back(source);
    edges.emplace_back(memory.labels()[source], memory.labels()[target]);
  }
  require_no_duplicates("graph", memory, sources);
  return edges;
}

}  // namespace detail

/// Each edge counts once, however often it is listed. Throws `UnknownLabel`.
template <LabelType Label>
Bundle encode_graph(const ItemMemory<Label>& memory,
                    const std::type_identity_t<GraphEdges<Label>>& edges,
                    const GraphCodeOptions& options = {}) {
  std::vector<std::pair<Index, Index>> pairs;
  for (const auto& edge : edges) {
    const Index source = memory.labels().position(edge.first);
    const Index target = memory.labels().position(edge.second);
    pairs.emplace_back(source, target);
    if (!options.directed) pairs.emplace_back(target, source);
  }
  Bundle code = detail::empty_code(memory.dimensions());
  for (const auto& [source, target] : detail::sorted_without_repeats(std::move(pairs)))
    code += detail::graph_slot(storage_of(memory).rows(), source).term(target);
  return code;
}

/// The edges that encode to exactly `code`, in the memory's order. Each round of the decoder
/// searches the memory once for each of its items, so keep the nodes in a memory of their own.
/// Throws `DecodeError`, and `LimitExceeded` for a memory of more than 20,000 items.
template <LabelType Label>
GraphEdges<Label> decode_graph(const ItemMemory<Label>& memory, const Bundle& code,
                               const DecodeOptions& options = {}) {
  return detail::decode_edges(memory, code, detail::DecoderBudget(options));
}

/// The targets of the edges from `source`, in the memory's order. One search settles it in a graph
/// of up to about D / 200 edges, if the memory is `all_random`. Otherwise see
/// `DecodeOptions::decode_if_unsure`. Throws `UnknownLabel` and `DecodeError`.
template <LabelType Label>
std::vector<Label> graph_neighbors(const ItemMemory<Label>& memory, const Bundle& code,
                                   LabelView<Label> source, const DecodeOptions& options = {}) {
  const auto slot = detail::graph_slot(storage_of(memory).rows(), memory.labels().position(source));
  detail::require_decodable(memory, code);
  const detail::Lookup lookup = detail::graph_lookup(memory, code);
  std::vector<Label> targets;
  bool settled = true;
  detail::bits::scan_one(slot.read(code), slot.candidates, [&](Index target, double product) {
    const auto present = lookup.is_present(product);
    settled = settled && present.has_value();
    if (present.value_or(false)) targets.push_back(memory.labels()[target]);
  });
  if (settled) return targets;
  targets.clear();
  for (auto& [from, to] : detail::decode_edges(memory, code, lookup.budget(options)))
    if (from == source) targets.push_back(std::move(to));
  return targets;
}

/// One dot product, with the limits and errors of `set_contains`.
template <LabelType Label>
bool graph_has_edge(const ItemMemory<Label>& memory, const Bundle& code, LabelView<Label> source,
                    LabelView<Label> target, const DecodeOptions& options = {}) {
  const auto slot = detail::graph_slot(storage_of(memory).rows(), memory.labels().position(source));
  const double product = dot(code, slot.term(memory.labels().position(target)));
  const detail::Lookup lookup = detail::graph_lookup(memory, code);
  if (const auto present = lookup.is_present(product)) return *present;
  const auto edges = detail::decode_edges(memory, code, lookup.budget(options));
  return std::ranges::any_of(
      edges, [&](const auto& edge) { return edge.first == source && edge.second == target; });
}

}  // namespace semspace
