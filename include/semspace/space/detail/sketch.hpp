#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/space/detail/byte_products.hpp>
#include <semspace/space/detail/exact.hpp>

// Vectors cut down to a few floats and a byte for each axis. Trained vectors often share a
// direction, or have a few axes far larger than the others. Those parts are kept as floats, so that
// they do not use up the range of the bytes.

namespace semspace::detail {

inline constexpr int main_directions = 4;

/// Vectors at right angles, each of length 1 or 0.
using Directions = std::array<Eigen::VectorXd, main_directions>;

/// Roughly the first singular vectors of `samples`, by a few steps of the power method.
inline Directions find_directions(std::vector<Eigen::VectorXd> samples) {
  Directions found;
  for (int k = 0; k < main_directions; ++k) {
    Eigen::VectorXd direction =
        *std::ranges::max_element(samples, {}, [](const auto& x) { return x.squaredNorm(); });
    for (int step = 0; step < 3; ++step) {
      Eigen::VectorXd next = Eigen::VectorXd::Zero(direction.size());
      for (const auto& sample : samples) next += sample.dot(direction) * sample;
      direction = next.normalized();
    }
    for (int j = 0; j < k; ++j) direction -= direction.dot(found[j]) * found[j];
    // If most of it is gone, the samples were used up and the rest is rounding error.
    const double length = direction.norm();
    found[k] = direction * (length > 0.5 ? 1 / length : 0);
    for (auto& sample : samples) sample -= sample.dot(found[k]) * found[k];
  }
  return found;
}

/// A vector is `along` times the main directions, plus `step` times its codes, plus a remainder.
struct Sketch {
  std::array<float, main_directions> along{};
  float step = 0;
  float error = 0;   ///< At least the length of the remainder.
  float length = 0;  ///< At least the length of `step` times the codes.

  /// Covers underflow, and the 16 or so roundings of floats between a vector and its bound.
  [[nodiscard]] float margin() const noexcept {
    float size = length + error;
    for (const float part : along) size += std::abs(part);
    return 4e-6F * size + 1e-30F;
  }
};

template <int Bytes>
[[gnu::always_inline]] inline Pack<float, Bytes> larger(const Pack<float, Bytes>& a,
                                                        const Pack<float, Bytes>& b) noexcept {
  return {b.lanes > a.lanes ? b.lanes : a.lanes};
}

template <int Bytes>
[[gnu::always_inline]] inline float largest_lane(const Pack<float, Bytes>& pack) noexcept {
  if constexpr (Bytes == 16) {
    return std::max(std::max(pack.lanes[0], pack.lanes[1]), std::max(pack.lanes[2], pack.lanes[3]));
  } else {
    using Halves = std::array<Pack<float, Bytes / 2>, 2>;
    const auto halves = __builtin_bit_cast(Halves, pack.lanes);
    return largest_lane(larger(halves[0], halves[1]));
  }
}

/// Makes sketches on one thread.
class Sketcher {
 public:
  Sketcher(const Directions& directions, CodeRange range)
      : directions_(&directions),
        range_(range),
        rest_(static_cast<std::size_t>((directions[0].size() + 15) / 16 * 16)),
        codes_(rest_.size()) {}

  /// The codes of the last sketch, padded with zeros to a multiple of 16.
  [[nodiscard]] const std::vector<std::uint8_t>& codes() const noexcept { return codes_; }

  /// Sketches `vector` times `scale`.
  template <class Isa, Real Scalar>
  [[gnu::always_inline]] Sketch sketch(const Scalar* vector, double scale) noexcept {
    using Floats = Pack<float, Isa::bytes>;
    const auto along = split<Pack<double, Isa::bytes>>(vector, scale);
    const float peak = std::max({largest_rest<Floats>(), least_peak(), 1e-12F});
    const auto is_small = [](double x) { return std::abs(x) < 1e30; };
    if (!is_small(peak) || !std::ranges::all_of(along, is_small)) {
      // Too large for floats. The margin is then infinite, and so is every bound.
      return {.error = std::numeric_limits<float>::infinity()};
    }
    Sketch result = round_rest<Floats>(peak);
    for (int k = 0; k < main_directions; ++k) result.along[k] = static_cast<float>(along[k]);
    return result;
  }

 private:
  /// Returns the parts along the directions, and leaves the rest in `rest_`.
  template <class Doubles, Real Scalar>
  [[gnu::always_inline]] std::array<double, main_directions> split(const Scalar* vector,
                                                                   double scale) noexcept {
    using Floats = Pack<float, Doubles::size * 4>;
    const Index size = (*directions_)[0].size();
    std::array<const double*, main_directions> axes{};
    std::array<double, main_directions> along{};
    for (int k = 0; k < main_directions; ++k) {
      axes[k] = (*directions_)[k].data();
      along[k] = scale * weighted_sum<1, 1, Doubles, Scalar>({vector, 1, size, size}, axes[k])[0];
    }
    float* const out = rest_.data();
    Index at = 0;
    for (; at + Doubles::size <= size; at += Doubles::size) {
      Doubles rest{load_widened<Doubles>(vector + at).lanes * scale};
#pragma GCC unroll 8
      for (int k = 0; k < main_directions; ++k)
        rest.lanes -= Doubles::load(axes[k] + at).lanes * along[k];
      Floats{__builtin_convertvector(rest.lanes, typename Floats::Lanes)}.store(out + at);
    }
    for (; at < size; ++at) {
      double rest = vector[at] * scale;
      for (int k = 0; k < main_directions; ++k) rest -= axes[k][at] * along[k];
      out[at] = static_cast<float>(rest);
    }
    return along;
  }

  template <class Floats>
  [[nodiscard, gnu::always_inline]] float largest_rest() const noexcept {
    Floats peaks{};
    for (std::size_t at = 0; at < rest_.size(); at += Floats::size) {
      const Floats pack = Floats::load(&rest_[at]);
      peaks = larger(peaks, larger(pack, Floats{-pack.lanes}));
    }
    return largest_lane(peaks);
  }

  /// The largest code must stand for at least this, to keep within the range's `run_limit`.
  [[nodiscard]] float least_peak() const noexcept {
    if (range_.run_limit == 0) return 0;
    float heaviest = 0;
    for (std::size_t first = 0; first < rest_.size(); first += axes_per_run) {
      std::array<float, 2> halves{};
      for (std::size_t at = first; at < std::min(first + axes_per_run, rest_.size()); at += 2) {
        halves[half_of(at)] += std::abs(rest_[at]) + std::abs(rest_[at + 1]);
      }
      heaviest = std::max({heaviest, halves[0], halves[1]});
    }
    constexpr int rounding = axes_per_run / 4 + 1;  // each code of a half may gain half a step
    return heaviest * static_cast<float>(range_.limit) /
           static_cast<float>(range_.run_limit - rounding);
  }

  template <class Floats>
  [[gnu::always_inline]] Sketch round_rest(float peak) noexcept {
    using Words = Pack<std::int32_t, Floats::size * 4>;
    using Bytes = Pack<std::uint8_t, Floats::size>;
    const std::span<const float> rest = rest_;
    std::uint8_t* const out = codes_.data();
    const auto limit = static_cast<float>(range_.limit);
    const float steps_per_unit = limit / peak;
    const int bias = range_.bias;
    Floats errors{};
    Floats lengths{};
    for (std::size_t at = 0; at < rest.size(); at += Floats::size) {
      const Floats exact{Floats::load(&rest[at]).lanes * steps_per_unit};
      // The conversion truncates, which rounds a positive number down.
      const Words codes{__builtin_convertvector(exact.lanes + 128.5F, typename Words::Lanes) - 128};
      const Floats rounded{__builtin_convertvector(codes.lanes, typename Floats::Lanes)};
      errors.lanes += (exact.lanes - rounded.lanes) * (exact.lanes - rounded.lanes);
      lengths.lanes += rounded.lanes * rounded.lanes;
      Bytes{__builtin_convertvector(codes.lanes + bias, typename Bytes::Lanes)}.store(out + at);
    }
    const float step = peak / limit;
    constexpr float spare = 1.01F;  // covers the rounding of both sums, up to 65,536 terms
    return {.step = step,
            .error = spare * step * std::sqrt(errors.sum()),
            .length = spare * step * std::sqrt(lengths.sum())};
  }

  const Directions* directions_;
  CodeRange range_;
  std::vector<float> rest_;
  std::vector<std::uint8_t> codes_;
};

}  // namespace semspace::detail
