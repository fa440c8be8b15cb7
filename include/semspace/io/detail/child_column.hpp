#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include <semspace/io/detail/column_names.hpp>
#include <semspace/io/detail/table_layout.hpp>

// In a hierarchy, the child is the column in which the parents occur. Small numbers also meet by
// chance, so between two columns of numbers that is weak evidence.
namespace semspace::detail {

/// The unused column that has far more of the parents than the child's, or that at least has their
/// form where the child's does not. It must be about as varied as that one.
inline std::optional<std::size_t> better_child(const TableLayout& layout,
                                               const ColumnValues& children,
                                               const ColumnValues& parents) {
  std::optional<std::size_t> best;
  std::size_t best_score = 0;
  for (const std::size_t at : layout.unused()) {
    const ColumnValues values = layout.values(at);
    const std::size_t found = parents.found_in(values);
    const bool is_key = is_id(layout.header[at]) || column_key(layout.header[at]) == "name";
    const bool is_better = children.is_like(parents)
                               ? found > 2 * parents.found_in(children) &&
                                     (!parents.are_numbers() || found == parents.size())
                               : values.is_like(parents) && (found > 0 || is_key);
    const bool numbers_rows = layout.header[at].empty() && !layout.header.cells.empty();
    const std::size_t score = 2 * found + (is_key ? 1 : 0);
    if (!is_better || numbers_rows || 4 * values.size() < 3 * children.size() ||
        score <= best_score)
      continue;
    best = at;
    best_score = score;
  }
  return best;
}

/// Finds the parents if no name did, or refuses a place that another column would fill better.
inline void find_parents(TableLayout& layout, std::size_t child,
                         std::optional<std::size_t>& parent) {
  const ColumnValues children = layout.values(child);
  const auto cites = [&](std::size_t at) { return layout.values(at).found_in(children) > 0; };
  if (!parent) {
    const auto others = layout.unused();
    if (std::ranges::count_if(others, cites) == 1) parent = *std::ranges::find_if(others, cites);
    return;
  }
  if (cites(*parent) || (children.are_numbers() && layout.values(*parent).are_numbers())) return;
  for (auto at = *parent + 1; at < std::min(layout.width, TableLayout::most_candidates); ++at) {
    if (!cites(at)) continue;
    layout.refuse("no parent occurs as a child, but the cells of " + layout.called(at) + " do",
                  {{"those are the parents", {child, at}}, {"not", {child, parent}}});
  }
}

/// A vague name for the child, such as "id" or "name", gives way to a better column. Any other
/// reading that fits better is refused.
inline void follow_references(TableLayout& layout, std::size_t cited, std::size_t citing) {
  auto& child = layout.positions[cited];
  auto& parent = layout.positions[citing];
  if (layout.width <= 2 && child && parent) return;
  if (child && (!parent || layout.header.cells.empty())) find_parents(layout, *child, parent);
  if (!parent) return;
  const std::string key = child ? column_key(layout.header[*child]) : "id";
  const bool is_vague = key == "id" || key == "name" || key == "node";
  for (const std::size_t at : layout.unused()) {
    if (!is_vague || layout.header[at].empty()) continue;
    if (column_key(layout.header[*parent]) != "parent" + column_key(layout.header[at])) continue;
    child = at;  // As "tax_id" beside "parent_tax_id".
    return;
  }
  const ColumnValues parents = layout.values(*parent);
  const ColumnValues children(child ? layout.records : SampleRows(), child.value_or(0));
  const auto better = better_child(layout, children, parents);
  const bool may_be_chance = parents.are_numbers() && children.are_numbers();
  if (!better || (may_be_chance && !is_vague)) return;
  const bool are_both_ids =
      is_id(layout.header[*better]) && is_id(layout.header[*parent]) && !key.ends_with("id");
  if (!are_both_ids && (!is_vague || (may_be_chance && !is_id(layout.header[*better])))) {
    layout.refuse(
        "the parents are more like " + layout.called(*better) + " than " + layout.called(*child),
        {{"that holds the children", {better, parent}}, {"not", {child, parent}}});
  }
  child = better;
}

}  // namespace semspace::detail
