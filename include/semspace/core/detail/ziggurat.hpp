#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace semspace::detail {

/// Layers of equal area that cover the right half of the bell curve (Marsaglia and Tsang, 2000).
/// Layer i spans [0, width[i]] and lies between height[i] and height[i + 1]. The lowest is widened
/// to stand for the tail too.
struct Ziggurat {
  static constexpr int layers = 256;
  static constexpr double tail_start = 3.6541528853610088;  ///< Makes the top layer end at 1.

  std::array<double, layers + 1> width{};
  std::array<double, layers + 1> height{};

  static double bell(double x) noexcept { return std::exp(-x * x / 2); }

  Ziggurat() noexcept {
    using std::numbers::pi, std::numbers::sqrt2;
    const double tail = std::sqrt(pi / 2) * std::erfc(tail_start / sqrt2);
    const double area = tail_start * bell(tail_start) + tail;
    width[0] = area / bell(tail_start);
    for (int i = 1; i < layers; ++i) {
      height[i] = height[i - 1] + area / width[i - 1];
      width[i] = std::sqrt(-2 * std::log(height[i]));
    }
    height[layers] = 1;
  }
};

}  // namespace semspace::detail
