#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/plot/detail/canvas.hpp>
#include <semspace/plot/detail/groups.hpp>
#include <semspace/plot/detail/labels.hpp>
#include <semspace/plot/detail/marks.hpp>
#include <semspace/plot/detail/subgraph.hpp>
#include <semspace/plot/options.hpp>
#include <semspace/poincare/embedding.hpp>
#include <semspace/poincare/geometry.hpp>

namespace semspace {
namespace detail {

inline std::array<double, 2> coordinates_of(Point z) { return {z.real(), z.imag()}; }

inline double depth_of(Point z) { return depth_of(coordinates_of(z), gap_of(coordinates_of(z))); }

/// The unit disk on a canvas.
struct Disk {
  Point centre;
  double radius;
  double rim_depth = 0;  ///< If positive, radii are in proportion to depth, and this is the rim's.

  [[nodiscard]] Point place(Point z) const {
    if (rim_depth > 0 && z != 0.0) z *= depth_of(z) / rim_depth / std::abs(z);
    return centre + radius * std::conj(z);
  }

  [[nodiscard]] std::string edge_path(Point p, Point q) const {
    return rim_depth > 0 ? 'M' + pixels(place(p)) + 'L' + pixels(place(q)) : geodesic_path(p, q);
  }

  /// The SVG path of the geodesic from p to q. It is an arc of a circle, which leaves p at the
  /// angle -arg(1 - p* q) to the chord.
  [[nodiscard]] std::string geodesic_path(Point p, Point q) const {
    const double bend = std::arg(1.0 - std::conj(p) * q);
    const double chord = radius * std::abs(q - p);
    const std::string from = 'M' + pixels(place(p));
    if (chord * std::abs(bend) < 0.2) return from + 'L' + pixels(place(q));
    const double arc_radius = chord / (2 * std::abs(std::sin(bend)));
    return from + 'A' + pixels(Point(arc_radius, arc_radius)) + (bend > 0 ? " 0 0 0 " : " 0 0 1 ") +
           pixels(place(q));
  }

  /// In the true disk most points are on the rim, so their labels go outside it, along the radius.
  [[nodiscard]] std::vector<Box> spots(const Mark& mark, Point half) const {
    const Point offset = mark.at - centre;
    if (std::abs(offset) < 0.93 * radius) return spots_beside(mark, half);
    const Point outward = offset / std::abs(offset);
    const Point upright = outward.real() < 0 ? -outward : outward;
    return {{centre + outward * (radius + 9 + half.real()), half, upright}};
  }
};

/// Translates the disk until the mean of `points` is its centre, which spreads them round it.
template <class = void>
void balance(std::vector<BallVector>& points) {
  constexpr int most_steps = 200;  // several times what it takes from the very rim
  for (int step = 0; step < most_steps; ++step) {
    BallVector mean = BallVector::Zero(2);
    for (const BallVector& point : points) mean += point / static_cast<double>(points.size());
    if (mean.norm() < 0.01) return;
    const BallVector move = -0.5 * mean;
    for (BallVector& point : points) point = mobius_add(move, point);
  }
}

template <LabelType Label>
std::vector<Point> disk_points(const PoincareEmbedding<Label>& ball,
                               const LabelIndex<Label>& labels, const Subgraph& part,
                               bool balanced) {
  if (ball.dimensions() != 2) {
    throw InvalidArgument("the disk has 2 dimensions, but these points have " +
                          number_text(ball.dimensions()) + "; train again with dimensions = 2");
  }
  std::vector<BallVector> vectors;
  for (const auto& member : part.members()) vectors.push_back(ball.point(labels[member.node]));
  if (balanced) balance(vectors);
  std::vector<Point> points;
  points.reserve(vectors.size());
  for (const BallVector& vector : vectors) points.emplace_back(vector[0], vector[1]);
  return points;
}

/// The room that the first labels need outside the rim.
inline double label_margin(const std::vector<Mark>& ranked, int max_labels, double most) {
  double longest = 0;
  for (const Mark& mark : ranked | std::views::take(std::min(max_labels, few_dots))) {
    longest = std::max(longest, fit_text(mark.name, mark.font_size, most).width + mark.font_size);
  }
  return std::min(longest + 1, most);
}

template <LabelType Label>
std::string draw_disk(const PoincareEmbedding<Label>& ball, const LabelIndex<Label>& labels,
                      const Subgraph& part, const Groups& groups,
                      const PlotOptions<Label>& options) {
  const bool few = part.size() <= few_dots;
  const bool by_depth = options.scale == DiskScale::depth;
  const auto points = disk_points(ball, labels, part, options.focus || (by_depth && !few));
  std::vector<Mark> marks;
  for (int i = 0; const auto& member : part.members()) {
    const bool heading = std::ranges::count(groups.heads, i) > 0;
    marks.push_back(styled({.at = points[i],
                            .radius = node_radius(part, member.degree),
                            .font_size = heading || few ? 15.0 : 11.0,
                            .color = std::string(groups.color(i++)),
                            .heading = heading},
                           labels[member.node], options));
  }
  std::vector<Mark> ranked = part.by_importance(marks);

  Canvas canvas(options.size, options.size, options.title);
  const Box body = body_of(canvas);
  const double margin =
      by_depth && !few ? 0 : label_margin(ranked, options.max_labels, 0.37 * body.half.imag());
  Disk disk{body.centre, body.half.imag() - margin - 15};
  if (by_depth) {
    for (const Point point : points) disk.rim_depth = std::max(disk.rim_depth, depth_of(point));
  }
  canvas.circle(disk.centre, disk.radius, "#f8f9fb", line_color);
  LabelRoom room{.frame = body, .max_labels = options.max_labels};
  for (const auto [child, parent] : part.edges()) {
    canvas.stroke(disk.edge_path(points[child], points[parent]), marks[child].color,
                  part.size() > many_dots ? 0.8 : 1.4, 0.55);
    if (few)
      room.lines.push_back(box_of_line(disk.place(points[child]), disk.place(points[parent])));
  }
  for (Mark& mark : ranked) mark.at = disk.place(mark.at);
  if (!few && by_depth) room.longest = 190;
  if (!few && !by_depth) {
    room.longest = margin;
    room.spots = [&](const Mark& mark, Point half) { return disk.spots(mark, half); };
  }
  draw_marks(canvas, ranked, room);
  canvas.note_shown(part.size(), labels.size());
  return std::move(canvas).finish();
}

}  // namespace detail

/// An SVG picture of a hierarchy in the Poincaré disk, with a colour for each main branch.
/// Edges are straight on the default scale, and geodesics in the true disk. With a focus, and for
/// many nodes on the default scale, the disk is translated so that what is drawn spreads round it,
/// which changes no distance. By default, the nodes with the most descendants are the most
/// important.
///
/// Throws `InvalidArgument` unless `ball` has two dimensions, and `UnknownLabel` if it lacks a
/// node that is drawn.
template <LabelType Label>
std::string plot_disk(const PoincareEmbedding<Label>& ball, const Hierarchy<Label>& hierarchy,
                      const PlotOptions<Label>& options = {}) {
  const auto part = detail::subgraph_to_draw(hierarchy.edges(),
                                             hierarchy.closure().lists().in_degrees(), options);
  return detail::draw_disk(ball, hierarchy.labels(), part,
                           detail::find_groups(part, detail::depths_of(part, hierarchy)), options);
}

/// The same for pairs that need not form a hierarchy, in one colour. By default, the nodes that
/// the most pairs lead to are the most important.
template <LabelType Label>
std::string plot_disk(const PoincareEmbedding<Label>& ball, const RelatedPairs<Label>& pairs,
                      const PlotOptions<Label>& options = {}) {
  const auto part = detail::subgraph_to_draw(pairs, pairs.lists().in_degrees(), options);
  return detail::draw_disk(ball, pairs.labels(), part, detail::find_groups(part, {}), options);
}

}  // namespace semspace
