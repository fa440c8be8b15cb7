#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <functional>
#include <map>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/plot/detail/box.hpp>
#include <semspace/plot/detail/canvas.hpp>
#include <semspace/plot/detail/marks.hpp>
#include <semspace/plot/detail/text.hpp>

// Dots with labels that do not overlap: what every picture of points is made of.

namespace semspace::detail {

/// Up to this many dots, a picture has room for larger, level labels.
inline constexpr int few_dots = 40;

/// Past this many, lines are thinner and the dots without labels fade.
inline constexpr int many_dots = 200;

inline Box box_of(const Mark& mark) { return {mark.at, {mark.radius, mark.radius}}; }

/// The eight level places round a dot, best first, for a label of half size `half`.
inline std::vector<Box> spots_beside(const Mark& mark, Point half) {
  const double gap = mark.radius + (mark.ringed ? 4 : 1);
  std::vector<Box> spots;
  for (const auto& [x, y] :
       {std::pair{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}) {
    spots.push_back({mark.at + Point(x * (half.real() + gap), y * (half.imag() + gap)), half});
  }
  return spots;
}

/// Where labels may go.
struct LabelRoom {
  Box frame;
  int max_labels;
  double longest = 280;  ///< In pixels. Longer names are cut.
  std::function<std::vector<Box>(const Mark&, Point half)> spots = spots_beside;
  std::vector<Box> lines{};  ///< To keep clear of, where there is a choice.
};

struct PlacedLabel {
  FittedText name;
  Box box;
};

/// The length of the longest start that `name` shares with a different name.
inline std::size_t shared_start(std::string_view name, std::span<const Mark> marks) {
  std::size_t longest = 0;
  for (const Mark& other : marks) {
    if (other.name == name) continue;
    const auto length = std::ranges::mismatch(name, other.name).in1 - name.begin();
    longest = std::max(longest, static_cast<std::size_t>(length));
  }
  return longest;
}

/// Gives each mark in turn the spot that hides the least, of those that are clear of the earlier
/// labels and their dots. O(marks x labels).
template <class = void>
std::vector<std::optional<PlacedLabel>> place_labels(std::span<const Mark> marks,
                                                     const LabelRoom& room) {
  std::vector<Box> taken;
  const auto is_blocked = [&](const Box& box) {
    return !room.frame.holds(box) ||
           std::ranges::any_of(taken, [&](const Box& other) { return box.overlaps(other); });
  };
  const auto hidden_by = [&](const Box& box) {
    const auto under = [&](const Box& other) { return box.overlaps(other); };
    return 4 * std::ranges::count_if(marks, under, box_of) +
           std::ranges::count_if(room.lines, under);
  };
  std::vector<std::optional<PlacedLabel>> labels(marks.size());
  std::map<std::string, std::string_view> shown;  // the whole name behind each text
  int placed = 0;
  for (std::size_t i = 0; i < marks.size() && placed < room.max_labels; ++i) {
    const Mark& mark = marks[i];
    FittedText name = fit_text(mark.name, mark.font_size, room.longest);
    if (name.cut) {
      const auto is_taken = [&](const std::string& text) {
        return shown.contains(text) && shown.at(text) != mark.name;
      };
      name = shorten(mark.name, shared_start(mark.name, marks), mark.font_size, room.longest,
                     is_taken);
    }
    std::vector<Box> free = room.spots(mark, {name.width / 2 + 2, 0.62 * mark.font_size});
    std::erase_if(free, is_blocked);
    if (name.text.empty() || free.empty()) continue;
    std::vector<std::ptrdiff_t> hidden(free.size());
    std::ranges::transform(free, hidden.begin(), hidden_by);
    const Box box = free[std::ranges::min_element(hidden) - hidden.begin()];
    taken.insert(taken.end(), {box, box_of(mark)});
    shown[name.text] = mark.name;
    labels[i] = {std::move(name), box};
    ++placed;
  }
  return labels;
}

/// The real width is less than the estimate, so the text is pinned by its end nearest the dot.
inline void draw_label(Canvas& canvas, const Mark& mark, const PlacedLabel& label) {
  const Box& box = label.box;
  Canvas::TextStyle style{.size = mark.font_size,
                          .color = mark.heading ? std::string_view(mark.color) : ink_color,
                          .degrees = std::arg(box.along) * 180 / std::numbers::pi};
  Point pin = box.centre;
  if (const double side = ((pin - mark.at) * std::conj(box.along)).real(); std::abs(side) > 1) {
    style.anchor = side > 0 ? "start" : "end";
    pin -= std::copysign(label.name.width / 2, side) * box.along;
  }
  canvas.text(pin, label.name.text, style);
}

/// Draws `marks`, which come most important first, and labels as many as fit.
template <class = void>
void draw_marks(Canvas& canvas, std::span<const Mark> marks, const LabelRoom& room) {
  const auto labels = place_labels(marks, room);
  const auto draw_dots = [&](bool labelled) {
    for (std::size_t i = marks.size(); i-- > 0;) {
      if (labels[i].has_value() != labelled) continue;
      const Mark& mark = marks[i];
      if (mark.ringed) canvas.circle(mark.at, mark.radius + 3, "none", ink_color);
      const double radius = labelled ? std::max(mark.radius, 3.0) : mark.radius;
      canvas.circle(mark.at, radius, mark.color, labelled ? "white" : "none", mark.name);
    }
  };
  canvas.open("g", {{"fill-opacity", marks.size() > many_dots ? "0.5" : "1"}});
  draw_dots(false);
  canvas.close("g");
  draw_dots(true);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (const auto& label = labels[i]) draw_label(canvas, marks[i], *label);
  }
}

}  // namespace semspace::detail
