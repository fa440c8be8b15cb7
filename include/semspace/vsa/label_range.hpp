#pragma once

#include <algorithm>
#include <concepts>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>

namespace semspace {

/// Labels to encode. Where labels are characters, text is such a range.
template <class Range, class Label>
concept LabelRange = std::ranges::input_range<Range> &&
                     std::convertible_to<std::ranges::range_reference_t<Range>, LabelView<Label>>;

namespace detail {

/// Calls `take` with the position of each label. Throws `UnknownLabel`.
template <LabelType Label, LabelRange<Label> Range, std::invocable<Index> Take>
void for_each_position(const LabelIndex<Label>& index, Range&& labels, const Take& take) {
  using Plain = std::remove_cvref_t<Range>;
  if constexpr (std::is_array_v<Plain> && std::same_as<std::remove_extent_t<Plain>, char>) {
    const std::string_view text(std::ranges::data(labels), std::ranges::size(labels));
    for_each_position(index, text.substr(0, text.find('\0')), take);  // A string literal.
  } else {
    for (auto&& label : std::forward<Range>(labels)) take(index.position(label));
  }
}

template <LabelType Label, LabelRange<Label> Range>
std::vector<Index> label_positions(const LabelIndex<Label>& index, Range&& labels) {
  std::vector<Index> positions;
  for_each_position(index, std::forward<Range>(labels),
                    [&](Index position) { positions.push_back(position); });
  return positions;
}

template <class Value>
std::vector<Value> sorted_without_repeats(std::vector<Value> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace detail
}  // namespace semspace
