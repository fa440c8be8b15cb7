#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/plot/detail/canvas.hpp>
#include <semspace/plot/detail/labels.hpp>
#include <semspace/plot/detail/marks.hpp>
#include <semspace/plot/detail/subgraph.hpp>
#include <semspace/plot/options.hpp>

namespace semspace {
namespace detail {

/// Places members in the unit disk: a ring for each step from the start, and an equal angle for
/// each leaf of the spanning forest.
inline std::vector<Point> radial_layout(const Subgraph& part) {
  const auto& members = part.members();
  std::vector<double> leaves(members.size());
  double all_leaves = 0;
  int starts = 0;
  int rings = 1;
  for (int i = part.size() - 1; i >= 0; --i) {
    leaves[i] = std::max(leaves[i], 1.0);
    (members[i].from < 0 ? all_leaves : leaves[members[i].from]) += leaves[i];
    starts += members[i].from < 0 ? 1 : 0;
    rings = std::max(rings, members[i].steps);
  }
  const int first_ring = starts > 1 ? 1 : 0;  // only one start can have the centre
  std::vector<double> next_leaf(members.size());
  double next_start = 0;
  std::vector<Point> places;
  places.reserve(members.size());
  for (int i = 0; i < part.size(); ++i) {
    double& next = members[i].from < 0 ? next_start : next_leaf[members[i].from];
    next_leaf[i] = std::exchange(next, next + leaves[i]);
    const double ring = static_cast<double>(members[i].steps + first_ring) / (rings + first_ring);
    const double turn = (next_leaf[i] + leaves[i] / 2) / all_leaves;
    places.push_back(std::polar(ring, 2 * std::numbers::pi * turn));
  }
  return places;
}

/// Moves and scales `places` to fill `body`, but for a margin that their labels can use.
inline std::vector<Point> fit_into(std::vector<Point> places, const Box& body) {
  if (places.empty()) return places;
  const auto [left, right] = std::ranges::minmax(places, {}, [](Point p) { return p.real(); });
  const auto [top, bottom] = std::ranges::minmax(places, {}, [](Point p) { return p.imag(); });
  const Point low(left.real(), top.imag());
  const Point high(right.real(), bottom.imag());
  const double span = std::max({(high - low).real(), (high - low).imag(), 1.0});
  const double margin = places.size() > many_dots ? 0.05 : 0.2;
  const double scale = 2 * (1 - margin) * body.half.imag() / span;
  for (Point& place : places) place = body.centre + (place - (low + high) / 2.0) * scale;
  return places;
}

/// From dark violet at 0 through teal to yellow at 1.
inline std::string depth_color(double share) {
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{60, 20, 100}, {55, 90, 160}, {30, 150, 145}, {110, 190, 80}, {235, 190, 30}}};
  const std::size_t below = std::min(static_cast<std::size_t>(share * 4), std::size_t{3});
  std::string color = "#";
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const auto value = static_cast<std::size_t>(std::lerp(
        stops[below][channel], stops[below + 1][channel], share * 4 - static_cast<double>(below)));
    constexpr std::string_view digits = "0123456789abcdef";
    color += {digits[value / 16], digits[value % 16]};
  }
  return color;
}

inline void draw_depth_key(Canvas& canvas, int least, int most) {
  const double y = canvas.height() - 11;
  const int dots = std::min(most - least + 1, 8);
  canvas.text({66, y}, "depth " + number_text(least),
              {.size = 11, .anchor = "end", .color = faint_color});
  for (int i = 0; i < dots; ++i) {
    canvas.circle({76.0 + 10 * i, y}, 4, depth_color(i / (dots - 1.0)), "none");
  }
  canvas.text({76.0 + 10 * dots, y}, number_text(most),
              {.size = 11, .anchor = "start", .color = faint_color});
}

}  // namespace detail

/// An SVG drawing of a hierarchy in rings round its root, or round the focus. Nodes are sized by
/// degree and coloured by depth. By default, those with the most descendants are the most
/// important. Throws `UnknownLabel` for the focus, and `InvalidArgument` for a bad option.
template <LabelType Label>
std::string plot_hierarchy(const Hierarchy<Label>& hierarchy,
                           const PlotOptions<Label>& options = {}) {
  const auto part = detail::subgraph_to_draw(hierarchy.edges(),
                                             hierarchy.closure().lists().in_degrees(), options);
  const std::vector<int> depths = detail::depths_of(part, hierarchy);
  const auto [least, most] =
      depths.empty() ? std::ranges::minmax({0}) : std::ranges::minmax(depths);

  detail::Canvas canvas(options.size, options.size, options.title);
  const detail::Box body = detail::body_of(canvas);
  const auto on_canvas = detail::fit_into(detail::radial_layout(part), body);
  std::vector<detail::Mark> marks;
  for (int i = 0; const auto& member : part.members()) {
    const double share = (depths[i] - least) / std::max(1.0 * most - least, 1.0);
    marks.push_back(detail::styled({.at = on_canvas[i++],
                                    .radius = detail::node_radius(part, member.degree),
                                    .font_size = part.size() > detail::few_dots ? 12.0 : 15.0,
                                    .color = detail::depth_color(share)},
                                   hierarchy.labels()[member.node], options));
  }
  detail::LabelRoom room{.frame = body, .max_labels = options.max_labels};
  const double line_width = part.size() > detail::many_dots ? 0.6 : 1.4;
  for (const auto [child, parent] : part.edges()) {
    canvas.line(on_canvas[child], on_canvas[parent], detail::line_color, line_width);
    room.lines.push_back(detail::box_of_line(on_canvas[child], on_canvas[parent]));
  }
  detail::draw_marks(canvas, part.by_importance(std::move(marks)), room);
  if (!options.color && least < most) detail::draw_depth_key(canvas, least, most);
  canvas.note_shown(part.size(), hierarchy.size());
  return std::move(canvas).finish();
}

}  // namespace semspace
