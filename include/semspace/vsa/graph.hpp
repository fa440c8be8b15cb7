#pragma once

#include <algorithm>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/decoding.hpp>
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
  detail::require_decodable(memory, code);
  detail::require_searchable("graph", memory.size(), memory.size());
  std::vector<detail::Slot> slots;
  slots.reserve(memory.size());
  for (Index source = 0; source < memory.size(); ++source)
    slots.push_back(detail::graph_slot(storage_of(memory).rows(), source));
  GraphEdges<Label> edges;
  std::vector<Index> sources;
  for (const auto& [source, target] :
       detail::decode_slots("graph", memory, code, slots, detail::Filling::subsets, options)) {
    sources.push_back(source);
    edges.emplace_back(memory.labels()[source], memory.labels()[target]);
  }
  detail::require_no_twins("graph", memory, sources);
  return edges;
}

/// The targets of the edges from `source`, in the memory's order. One search settles it in a graph
/// of up to about D / 200 edges, if the memory is `all_random`. Otherwise it falls back on
/// `decode_graph`.
template <LabelType Label>
std::vector<Label> graph_neighbors(const ItemMemory<Label>& memory, const Bundle& code,
                                   LabelView<Label> source, const DecodeOptions& options = {}) {
  const auto slot = detail::graph_slot(storage_of(memory).rows(), memory.labels().position(source));
  const double code_norm = squared_norm(code);
  std::vector<Label> targets;
  bool settled = true;
  detail::bits::scan_one(slot.read(code), slot.candidates, [&](Index target, double product) {
    const auto present = detail::is_present(memory, product, code_norm);
    settled = settled && present.has_value();
    if (present.value_or(false)) targets.push_back(memory.labels()[target]);
  });
  if (settled) return targets;
  targets.clear();
  for (auto& [from, to] : decode_graph(memory, code, options))
    if (from == source) targets.push_back(std::move(to));
  return targets;
}

/// One dot product where that settles it, as for `set_contains`; otherwise `decode_graph`.
template <LabelType Label>
bool graph_has_edge(const ItemMemory<Label>& memory, const Bundle& code, LabelView<Label> source,
                    LabelView<Label> target, const DecodeOptions& options = {}) {
  const auto slot = detail::graph_slot(storage_of(memory).rows(), memory.labels().position(source));
  const double product = dot(code, slot.term(memory.labels().position(target)));
  if (const auto present = detail::is_present(memory, product, squared_norm(code))) return *present;
  return std::ranges::any_of(decode_graph(memory, code, options), [&](const auto& edge) {
    return edge.first == source && edge.second == target;
  });
}

}  // namespace semspace
