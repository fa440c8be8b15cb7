#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

#include <semspace/plot/detail/canvas.hpp>

namespace semspace::detail {

/// A rectangle whose long side runs along the unit vector `along`.
struct Box {
  Point centre;
  Point half;  ///< Half the width and half the height.
  Point along = 1;

  /// Half the length of its shadow on the unit vector `axis`.
  [[nodiscard]] double reach(Point axis) const {
    const Point turned = along * std::conj(axis);
    return half.real() * std::abs(turned.real()) + half.imag() * std::abs(turned.imag());
  }

  /// Whether `inner` lies inside this box, which must be level.
  [[nodiscard]] bool holds(const Box& inner) const {
    const Point offset = inner.centre - centre;
    return std::abs(offset.real()) + inner.reach(1) <= half.real() &&
           std::abs(offset.imag()) + inner.reach({0, 1}) <= half.imag();
  }

  /// Two rectangles are apart exactly if their shadows are, along one of their sides.
  [[nodiscard]] bool overlaps(const Box& other) const {
    const double furthest = half.real() + half.imag() + other.half.real() + other.half.imag();
    const Point offset = other.centre - centre;
    if (std::max(std::abs(offset.real()), std::abs(offset.imag())) >= furthest) return false;
    const Point up(0, 1);
    return std::ranges::none_of(std::array{along, along * up, other.along, other.along * up},
                                [&](Point axis) {
                                  const Point gap = offset * std::conj(axis);
                                  return std::abs(gap.real()) >= reach(axis) + other.reach(axis);
                                });
  }
};

inline Box box_of_line(Point from, Point to) {
  return {(from + to) / 2.0, std::abs(to - from) / 2, std::polar(1.0, std::arg(to - from))};
}

/// All of the canvas between its header and its note.
inline Box body_of(const Canvas& canvas) {
  const double top = Canvas::header - 6;
  const double bottom = canvas.height() - 18;
  return {{canvas.width() / 2, (top + bottom) / 2}, {canvas.width() / 2, (bottom - top) / 2}};
}

}  // namespace semspace::detail
