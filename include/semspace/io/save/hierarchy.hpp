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

/// The labels, then each pair's first position, then each pair's second. If there are weights, the
/// first positions end with the tag -1, and the weights come last.
template <PortableLabel Label>
struct SaveTraits<RelatedPairs<Label>> {
  static constexpr Node weighted_tag = -1;

  static std::string name() { return detail::saved_name<Label>("RelatedPairs"); }

  static void write(ContainerWriter& writer, const RelatedPairs<Label>& pairs) {
    std::vector<Node> from;
    std::vector<Node> to;
    from.reserve(static_cast<std::size_t>(pairs.size()) + 1);
    to.reserve(static_cast<std::size_t>(pairs.size()));
    for (Node node = 0; node < pairs.lists().nodes(); ++node) {
      const auto list = pairs.lists()[node];
      from.insert(from.end(), list.size(), node);
      to.insert(to.end(), list.begin(), list.end());
    }
    if (pairs.weighted()) from.push_back(weighted_tag);
    write_part(writer, pairs.labels());
    write_part(writer, from);
    write_part(writer, to);
    if (pairs.weighted()) writer.write_array(pairs.weights());
  }

  static RelatedPairs<Label> read(ContainerReader& reader) {
    auto labels = read_part<LabelIndex<Label>>(reader);
    auto from = read_part<std::vector<Node>>(reader);
    const auto to = read_part<std::vector<Node>>(reader);
    std::vector<double> weights;
    if (!from.empty() && from.back() == weighted_tag) {
      from.pop_back();
      weights = read_part<std::vector<double>>(reader);
    }
    detail::require_count("second positions", std::ssize(to), std::ssize(from));
    std::vector<Arc> arcs(from.size());
    for (std::size_t i = 0; i < arcs.size(); ++i) arcs[i] = {from[i], to[i]};
    return {std::move(labels), std::move(arcs), weights};
  }
};

/// Only the direct edges: loading works out the closure again.
template <PortableLabel Label>
struct SaveTraits<Hierarchy<Label>> {
  static std::string name() { return detail::saved_name<Label>("Hierarchy"); }
  static auto parts(const Hierarchy<Label>& hierarchy) { return std::tie(hierarchy.edges()); }
};

}  // namespace semspace
