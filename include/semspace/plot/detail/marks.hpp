#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <functional>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/plot/detail/canvas.hpp>
#include <semspace/plot/options.hpp>

namespace semspace::detail {

/// A dot with its name.
struct Mark {
  Point at{};
  double radius = 3;
  double font_size = 12;
  std::string name{};
  std::string color{};
  bool ringed = false;
  bool heading = false;  ///< Labelled early, and in its own colour.
};

/// Accepts names and hexadecimal colours alone, so that a colour cannot refer to anything.
inline void require_color(std::string_view color) {
  const std::string lower = ascii_lowercase(color);
  const bool is_name = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  const bool is_code = lower.starts_with('#') &&
                       lower.find_first_not_of("0123456789abcdef", 1) == std::string::npos &&
                       (lower.size() == 4 || lower.size() == 7 || lower.size() == 9);
  if (is_name || is_code) return;
  throw InvalidArgument(R"(expected a colour such as "#c0392b" or "teal", but found )" +
                        excerpt(color));
}

/// Gives `mark` the name of `label`, and whatever the user has chosen for it.
template <LabelType Label>
Mark styled(Mark mark, const Label& label, const PlotOptions<Label>& options) {
  mark.name = options.name ? options.name(label) : label_text(label);
  mark.ringed = options.focus && *options.focus == label;
  if (std::string color = options.color ? options.color(label) : ""; !color.empty()) {
    require_color(color);
    mark.color = std::move(color);
  }
  return mark;
}

/// The user's importance of each label, or else `fallback`.
template <LabelType Label>
std::vector<double> importance_of(const LabelIndex<Label>& labels,
                                  const PlotOptions<Label>& options, std::vector<double> fallback) {
  if (!options.importance) return fallback;
  std::ranges::transform(labels, fallback.begin(), [&](const Label& label) {
    const double importance = options.importance(label);
    if (!std::isnan(importance)) return importance;
    throw InvalidArgument("the importance of \"" + label_text(label) + "\" is not a number");
  });
  return fallback;
}

/// The numbers below `count`, highest `key` first. Of equals, the lower comes first.
template <std::invocable<int> Key>
std::vector<int> order_by_falling(std::size_t count, const Key& key) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int i) { return std::pair(key(i), -i); });
  return order;
}

/// Dots shrink as they multiply.
inline double dot_radius(Index dots) {
  return std::clamp(12 / std::pow(static_cast<double>(dots) + 1, 0.25), 2.0, 5.5);
}

}  // namespace semspace::detail
