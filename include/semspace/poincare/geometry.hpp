#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>

// The Poincaré ball of curvature -1. Below, gap(x) is 1 - |x|². Each formula is arranged in terms
// of gaps and differences, because the textbook forms cancel to nothing near the rim.
//
// Every function throws `InvalidArgument` for a point that is not strictly inside the unit ball,
// or for sizes that differ. Every point that is returned is strictly inside.
//
// `template <class = void>` keeps a body from being compiled in programs that do not call it.

namespace semspace {

/// A point of the ball, or a tangent vector. Always double: floats end 17 from the origin.
using BallVector = Eigen::VectorXd;
using BallVectorView = Eigen::Ref<const Eigen::VectorXd>;

namespace detail {

/// Splits each value into a multiple of 2^-26 and the rest. Inside the ball the squares of the
/// first parts add up exactly, in any order, and the other terms are too small to lose much.
inline double gap_of(std::span<const double> x) {
  constexpr double rounder = 0x1.8p26;
  double exact = 0;
  double rest = 0;
  for (const double value : x) {
    const double coarse = (value + rounder) - rounder;
    exact += coarse * coarse;
    rest += (value - coarse) * (value + coarse);
  }
  return (1 - exact) - rest;
}

}  // namespace detail

/// 1 - |x|², accurate at the rim too, where its error is near 1e-24 and not the usual 1e-16.
/// It accepts any vector, and is positive for those inside the ball.
inline double rim_gap(const BallVectorView& x) {
  return detail::gap_of({x.data(), static_cast<std::size_t>(x.size())});
}

namespace detail {

inline double checked_gap(const BallVectorView& x) {
  const double gap = rim_gap(x);
  if (gap > 0) return gap;
  throw InvalidArgument("a point of norm " + number_text(x.norm()) +
                        " is not inside the unit ball");
}

/// acosh(1 + excess), which keeps the digits of a small excess.
inline double distance_of_excess(double excess) {
  const double rise = excess + std::sqrt(excess * (excess + 2));
  return rise < 1 ? std::log1p(rise) : std::log(1 + rise);  // log is the faster
}

/// The distance from the origin.
inline double depth_of(std::span<const double> x, double gap) {
  return distance_of_excess(2 * std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / gap);
}

/// What the formulas for two points are made of.
struct Chord {
  Chord(const BallVectorView& x, const BallVectorView& y)
      : gap_x(checked_gap(x)), gap_y(checked_gap(y)), squared(squared_length(x, y)) {}

  /// cosh d - 1.
  [[nodiscard]] double excess() const { return 2 * squared / (gap_x * gap_y); }
  [[nodiscard]] double distance() const { return distance_of_excess(excess()); }

  static double squared_length(const BallVectorView& x, const BallVectorView& y) {
    require_count("coordinates", y.size(), x.size());
    return (x - y).squaredNorm();
  }

  double gap_x;
  double gap_y;
  double squared;
};

/// Moves a result that rounding has put on the rim back inside.
template <class = void>
BallVector kept_inside(BallVector x) {
  constexpr double least_gap = 1e-15;
  while (rim_gap(x) < least_gap) x *= std::sqrt((1 - 2 * least_gap) / (1 - rim_gap(x)));
  return x;
}

/// The unit vector at x that points along the geodesic to y; zero if they are one point.
template <class = void>
BallVector heading(const BallVectorView& x, const BallVectorView& y, const Chord& chord) {
  return (chord.gap_x * (y - x) - chord.squared * x).stableNormalized();
}

}  // namespace detail

/// acosh(1 + 2 |x - y|² / (gap(x) gap(y))).
inline double poincare_distance(const BallVectorView& x, const BallVectorView& y) {
  return detail::Chord(x, y).distance();
}

/// The Euclidean gradient of the distance with respect to x; zero where x = y.
/// Times gap(x)² / 4 it is the Riemannian gradient.
template <class = void>
BallVector poincare_distance_gradient(const BallVectorView& x, const BallVectorView& y) {
  const detail::Chord chord(x, y);
  return -2 / chord.gap_x * detail::heading(x, y, chord);
}

/// x ⊕ y = (gap(x) (x + y) + |x + y|² x) / (|x + y|² + gap(x) gap(y)): where y goes when the
/// ball is translated so that the origin goes to x.
template <class = void>
BallVector mobius_add(const BallVectorView& x, const BallVectorView& y) {
  const detail::Chord chord(x, -y);
  return detail::kept_inside((chord.gap_x * (x + y) + chord.squared * x) /
                             (chord.squared + chord.gap_x * chord.gap_y));
}

/// exp_x(v) = x ⊕ tanh(|v| / gap(x)) v / |v|: the point at distance 2 |v| / gap(x) from x in the
/// direction v. Also throws if v is not finite.
template <class = void>
BallVector exp_map(const BallVectorView& x, const BallVectorView& v) {
  if (!v.allFinite()) throw InvalidArgument("a tangent vector must be finite");
  const double reach = std::tanh(v.stableNorm() / detail::checked_gap(x));
  return mobius_add(x, detail::kept_inside(reach * v.stableNormalized()));
}

/// The tangent vector v at x for which exp_x(v) = y.
template <class = void>
BallVector log_map(const BallVectorView& x, const BallVectorView& y) {
  const detail::Chord chord(x, y);
  return chord.gap_x * chord.distance() / 2 * detail::heading(x, y, chord);
}

/// The point a share t of the way along the shortest path from x to y. Also throws unless
/// 0 <= t <= 1; `exp_map(x, t * log_map(x, y))` goes beyond the ends.
template <class = void>
BallVector geodesic(const BallVectorView& x, const BallVectorView& y, double t) {
  if (std::isnan(t) || t < 0 || t > 1) {
    throw InvalidArgument("t must be between 0 and 1, but is " + detail::number_text(t));
  }
  const detail::Chord chord(x, y);
  const double d = chord.distance();
  if (d == 0) return x;
  // On the hyperboloid the path is a blend of its ends with positive weights, so nothing cancels.
  const double a = std::sinh((1 - t) * d) / std::sinh(d) / chord.gap_x;
  const double b = std::sinh(t * d) / std::sinh(d) / chord.gap_y;
  return detail::kept_inside(2 * (a * x + b * y) /
                             (1 + a * (2 - chord.gap_x) + b * (2 - chord.gap_y)));
}

}  // namespace semspace
