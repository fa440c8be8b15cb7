#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/io/save/core.hpp>

namespace semspace {

/// The labels, then each pair's first position, then each pair's second.
template <PortableLabel Label>
struct SaveTraits<RelatedPairs<Label>> {
  static std::string name() { return detail::saved_name<Label>("RelatedPairs"); }

  static auto parts(const RelatedPairs<Label>& pairs) {
    std::vector<Node> from(static_cast<std::size_t>(pairs.size()));
    std::vector<Node> to(from.size());
    std::size_t at = 0;
    for (Node node = 0; node < pairs.lists().nodes(); ++node) {
      for (const Node other : pairs.lists()[node]) {
        from[at] = node;
        to[at++] = other;
      }
    }
    return std::tuple(pairs.labels(), std::move(from), std::move(to));
  }

  static RelatedPairs<Label> from_parts(LabelIndex<Label> labels, const std::vector<Node>& from,
                                        const std::vector<Node>& to) {
    detail::require_count("second positions", std::ssize(to), std::ssize(from));
    std::vector<Arc> arcs(from.size());
    for (std::size_t i = 0; i < arcs.size(); ++i) arcs[i] = {from[i], to[i]};
    return {std::move(labels), std::move(arcs)};
  }
};

/// Only the direct edges: loading works out the closure again.
template <PortableLabel Label>
struct SaveTraits<Hierarchy<Label>> {
  static std::string name() { return detail::saved_name<Label>("Hierarchy"); }
  static auto parts(const Hierarchy<Label>& hierarchy) { return std::tie(hierarchy.edges()); }
};

}  // namespace semspace
