#pragma once

#include <array>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/plot/detail/marks.hpp>
#include <semspace/plot/detail/subgraph.hpp>

namespace semspace::detail {

inline constexpr std::array<std::string_view, 9> group_colors{"#2f6db5", "#e07b1a", "#2e9447",
                                                              "#cf3a3f", "#8458b8", "#14a3b3",
                                                              "#8c5a3c", "#d6559f", "#a3a012"};

/// The main branches of what a picture shows of a hierarchy, one for each colour.
struct Groups {
  std::vector<int> heads;     ///< Members, largest branch first.
  std::vector<int> group_of;  ///< For each member its place in `heads`, or -1.

  [[nodiscard]] std::string_view color(int member) const {
    return group_of[member] < 0 ? "#7b8794" : group_colors.at(group_of[member]);
  }
};

/// The largest branches that hold at most two fifths of the members each. A member with several
/// parents belongs to the deepest. `depths` has one for each member, and is empty for no groups.
template <class = void>
Groups find_groups(const Subgraph& part, const std::vector<int>& depths) {
  Groups groups{{}, std::vector<int>(part.members().size(), -1)};
  if (depths.empty()) return groups;
  std::vector<int> parent(depths.size(), -1);
  for (const auto [child, above] : part.edges()) {
    if (parent[child] < 0 || depths[above] > depths[parent[child]]) parent[child] = above;
  }
  const auto top_down = order_by_falling(depths.size(), [&](int i) { return -depths[i]; });

  std::vector<int> sizes(depths.size(), 1);
  for (const int i : top_down | std::views::reverse) {
    if (parent[i] >= 0) sizes[parent[i]] += sizes[i];
  }
  const auto too_large = [&](int i) { return i < 0 || sizes[i] > 0.4 * part.size(); };
  TopN largest(std::ssize(group_colors), 2);
  for (const int i : top_down) {
    if (!too_large(i) && too_large(parent[i])) largest.offer(i, sizes[i]);
  }
  for (const auto& head : std::move(largest).ranked()) {
    groups.group_of[head.label] = static_cast<int>(groups.heads.size());
    groups.heads.push_back(static_cast<int>(head.label));
  }
  for (const int i : top_down) {
    if (groups.group_of[i] < 0 && parent[i] >= 0) groups.group_of[i] = groups.group_of[parent[i]];
  }
  return groups;
}

}  // namespace semspace::detail
