#pragma once

#include <concepts>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/peel.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/network/network.hpp>

// Each filter takes O(edges), and returns a network that holds only the concepts and relations
// that its edges mention.

namespace semspace {

/// An edge must pass every test. An empty list tests nothing.
struct EdgeFilter {
  std::vector<std::string> relations{};
  std::vector<std::string> without_relations{};

  /// Both ends must be in one of these, as `language_of` reads it.
  std::vector<std::string> languages{};

  double min_weight = -std::numeric_limits<double>::infinity();
  double max_weight = std::numeric_limits<double>::infinity();
};

/// "en" for a concept named as in ConceptNet 5, such as "/c/en/dog". Empty for any other name.
constexpr std::string_view language_of(std::string_view name) {
  constexpr std::string_view prefix = "/c/";
  if (!name.starts_with(prefix)) return {};
  name.remove_prefix(prefix.size());
  return name.substr(0, name.find('/'));
}

namespace detail {

/// Gives new positions to old ones, in order of first mention.
class Renumbering {
 public:
  explicit Renumbering(LabelIndex<> labels)
      : labels_(std::move(labels)), places_(static_cast<std::size_t>(labels_.size()), nowhere) {}

  int operator()(int position) {
    if (places_[position] == nowhere) {
      places_[position] = static_cast<int>(mentioned_.size());
      mentioned_.push_back(position);
    }
    return places_[position];
  }

  [[nodiscard]] LabelIndex<> labels() const { return labels_.subset(mentioned_); }

 private:
  LabelIndex<> labels_;
  std::vector<int> places_;
  Positions mentioned_;
};

template <std::predicate<const Network::Edge&> Keep>
Network subnetwork(const Network& network, const Keep& keep) {
  Renumbering concepts(network.concepts());
  Renumbering relations(network.relations());
  // Room that goes unused is never touched, and is given back if that is most of it.
  std::vector<Network::Edge> edges;
  edges.reserve(network.edges().size());
  prefer_huge_pages(edges.data(), edges.capacity() * sizeof(Network::Edge));
  for (const Network::Edge& edge : network.edges()) {
    if (!keep(edge)) continue;
    edges.push_back(
        {concepts(edge.source), relations(edge.relation), concepts(edge.target), edge.weight});
  }
  if (edges.size() < edges.capacity() / 3) edges.shrink_to_fit();
  return {concepts.labels(), relations.labels(), std::move(edges)};
}

/// Whether each concept is in one of `languages`.
inline std::vector<bool> in_languages(const LabelIndex<>& concepts,
                                      const std::vector<std::string>& languages) {
  std::vector<bool> chosen(static_cast<std::size_t>(concepts.size()), languages.empty());
  for (const std::string& language : languages) {
    bool found = false;
    for (Index i = 0; i < concepts.size(); ++i) {
      if (language_of(concepts[i]) == language) found = chosen[i] = true;
    }
    if (!found) {
      throw InvalidArgument("no concept is in that language: no name begins with /c/" + language +
                            '/');
    }
  }
  return chosen;
}

}  // namespace detail

/// The edges for which `keep(assertion)` holds.
template <std::predicate<const Assertion&> Keep>
Network filter_edges(const Network& network, const Keep& keep) {
  return detail::subnetwork(network,
                            [&](const Network::Edge& edge) { return keep(network.named(edge)); });
}

/// Throws `UnknownLabel` for a relation, and `InvalidArgument` for a language, that the network
/// lacks: a misspelling would otherwise give an empty network unnoticed. Limits on the weight that
/// are NaN or the wrong way round throw `InvalidArgument` too.
inline Network filter_edges(const Network& network, const EdgeFilter& filter) {
  detail::require_at_least("max_weight", filter.max_weight, filter.min_weight);
  const LabelIndex<>& relations = network.relations();
  std::vector<bool> wanted(static_cast<std::size_t>(relations.size()), filter.relations.empty());
  for (const auto& name : filter.relations) wanted[relations.position(name)] = true;
  for (const auto& name : filter.without_relations) wanted[relations.position(name)] = false;
  const std::vector<bool> in_language = detail::in_languages(network.concepts(), filter.languages);
  return detail::subnetwork(network, [&](const Network::Edge& edge) {
    return wanted[edge.relation] && in_language[edge.source] && in_language[edge.target] &&
           edge.weight >= filter.min_weight && edge.weight <= filter.max_weight;
  });
}

/// The edges among the largest set of concepts that each have k or more neighbours in the set.
/// A neighbour counts once, however many edges lead to it, and no concept is its own.
/// 0 threads is every core.
template <std::same_as<Network> Graph>  // so that only its callers compile it
Network k_core(const Graph& network, int k, int threads = 0) {
  detail::require_at_least("k", k, 0);
  const auto neighbours =
      detail::entries_where(detail::associations<double>(network, threads),
                            [](Index row, Index col, double) { return row != col; });
  const std::vector<int> places =
      detail::destinations(detail::peel(neighbours, k).rows, neighbours.rows());
  return detail::subnetwork(network, [&](const Network::Edge& edge) {
    return places[edge.source] != detail::nowhere && places[edge.target] != detail::nowhere;
  });
}

}  // namespace semspace
