#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// Where each row or column of a result comes from. `nowhere` gives an empty one.
using Positions = std::vector<Index>;
inline constexpr Index nowhere = -1;

inline Positions all_positions(Index count) {
  Positions positions(static_cast<std::size_t>(count));
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

/// The labels at ascending `positions`, sharing the index if that is all of them.
template <LabelType Label>
LabelIndex<Label> surviving(const LabelIndex<Label>& labels, std::span<const Index> positions) {
  return std::ssize(positions) == labels.size() ? labels : labels.subset(positions);
}

/// For each of `count` old positions, its place among the distinct `positions`, or `nowhere`.
inline std::vector<int> destinations(std::span<const Index> positions, Index count) {
  std::vector<int> places(static_cast<std::size_t>(count), nowhere);
  for (int place = 0; const Index position : positions) {
    if (position != nowhere) places[position] = place;
    ++place;
  }
  return places;
}

/// How many labels stand at the same positions in both, counting from the first.
template <LabelType Label>
Index common_prefix(const LabelIndex<Label>& a, const LabelIndex<Label>& b) {
  return a.shares_with(b) ? a.size()
                          : std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

/// The position in `held` of each label of `wanted`, or `nowhere`. Only the labels of the smaller
/// index are hashed, and none of a common prefix.
template <LabelType Label>
Positions match_positions(const LabelIndex<Label>& wanted, const LabelIndex<Label>& held) {
  const Index prefix = common_prefix(wanted, held);
  Positions positions(static_cast<std::size_t>(wanted.size()), nowhere);
  std::iota(positions.begin(), positions.begin() + prefix, 0);
  if (wanted.size() <= held.size()) {
    for (Index i = prefix; i < wanted.size(); ++i) {
      positions[i] = held.find(wanted[i]).value_or(nowhere);
    }
  } else {
    for (Index i = prefix; i < held.size(); ++i) {
      if (const auto place = wanted.find(held[i])) positions[*place] = i;
    }
  }
  return positions;
}

/// The labels that both have, in the order of the smaller index.
template <LabelType Label>
LabelIndex<Label> shared_labels(const LabelIndex<Label>& a, const LabelIndex<Label>& b) {
  if (a.size() > b.size()) return shared_labels(b, a);
  const Positions in_b = match_positions(a, b);
  Positions shared = all_positions(a.size());
  std::erase_if(shared, [&](Index i) { return in_b[i] == nowhere; });
  return surviving(a, shared);
}

/// Appends to `all` the labels of `more` that it lacks, and returns where each of `more` is in it.
/// Where one index begins with the other, `all` shares the longer.
template <LabelType Label>
Positions unite(LabelIndex<Label>& all, const LabelIndex<Label>& more) {
  const Index prefix = common_prefix(all, more);
  if (prefix < all.size() && prefix < more.size()) return all.add_each({more.begin(), more.end()});
  if (more.size() > all.size()) all = more;
  return all_positions(more.size());
}

}  // namespace semspace::detail
