#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/byte_products.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>

// Vectors rounded to a byte for each axis, with the size of the error. Trained vectors often share
// a direction, or have a few axes far larger than the others. Those parts are kept as floats, so
// that they do not use up the range of the bytes.

namespace semspace::detail {

inline constexpr int main_directions = 4;

/// A vector is `along` times the main directions, plus `step` times its codes, plus a remainder.
struct CodeSummary {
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

/// Quantises one vector after another.
class Quantizer {
 public:
  /// `directions` has `main_directions` orthogonal rows, each of length 1 or 0.
  Quantizer(Panel<const double> directions, CodeRange range)
      : directions_(directions),
        range_(range),
        rest_(static_cast<std::size_t>((directions.cols + 15) / 16 * 16)),
        codes_(rest_.size()) {}

  /// The codes of the last vector, padded with those of 0 to a multiple of 16.
  [[nodiscard]] std::span<const std::uint8_t> codes() const noexcept { return codes_; }

  /// Quantises `vector` times `scale`.
  template <Real Scalar>
  CodeSummary quantize(const Scalar* vector, double scale) noexcept {
    std::array<double, main_directions> along{};
    row_dots(directions_, vector, along.data());
    for (double& part : along) part *= scale;
    CodeSummary summary = dispatch([&]<class Isa>(Isa) {
      using Floats = Pack<float, Isa::bytes>;
      subtract_directions<Pack<double, Isa::bytes>>(vector, scale, along);
      const float peak = std::max({largest_rest<Floats>(), least_peak(), 1e-12F});
      const auto is_small = [](double x) { return std::abs(x) < 1e30; };
      if (is_small(peak) && std::all_of(along.begin(), along.end(), is_small)) {
        return round_rest<Floats>(peak);
      }
      // Too large for floats. The margin is then infinite, and so is every bound.
      along = {};
      return CodeSummary{.error = std::numeric_limits<float>::infinity()};
    });
    for (int k = 0; k < main_directions; ++k) summary.along[k] = static_cast<float>(along[k]);
    return summary;
  }

 private:
  /// Leaves in `rest_` what the directions do not cover.
  template <class Doubles, Real Scalar>
  [[gnu::always_inline]] void subtract_directions(
      const Scalar* vector, double scale, std::array<double, main_directions> along) noexcept {
    using Floats = Pack<float, Doubles::size * 4>;
    const Panel<const double> directions = directions_;
    float* const out = rest_.data();
    Index at = 0;
    for (; at + Doubles::size <= directions.cols; at += Doubles::size) {
      Doubles rest{load_widened<Doubles>(vector + at).lanes * scale};
#pragma GCC unroll 8
      for (int k = 0; k < main_directions; ++k) {
        rest.lanes -= Doubles::load(directions.row(k) + at).lanes * along[k];
      }
      Floats{__builtin_convertvector(rest.lanes, typename Floats::Lanes)}.store(out + at);
    }
    for (; at < directions.cols; ++at) {
      double rest = vector[at] * scale;
      for (int k = 0; k < main_directions; ++k) rest -= directions.row(k)[at] * along[k];
      out[at] = static_cast<float>(rest);
    }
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
  [[gnu::always_inline]] CodeSummary round_rest(float peak) noexcept {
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

  Panel<const double> directions_;
  CodeRange range_;
  std::vector<float> rest_;
  std::vector<std::uint8_t> codes_;
};

/// A query's codes, in the form that this processor multiplies.
struct QuantizedQuery : QueryWords {
  std::array<float, main_directions> along{};
  float step = 0;
  float error = 0;
  float rest = 0;  ///< At least the length of what the main directions leave.
};

/// `vector` should have a length of about 1, or 0.
template <Real Scalar>
QuantizedQuery quantize_query(Panel<const double> directions, const Scalar* vector) {
  Quantizer quantizer(directions, dispatch([]<class Isa>(Isa) { return query_range<Isa>; }));
  const CodeSummary summary = quantizer.quantize(vector, 1);
  const std::span<const std::uint8_t> codes = quantizer.codes();
  QuantizedQuery query{{std::vector<std::int32_t>(codes.size() / axes_per_word),
                        dispatch([]<class Isa>(Isa) { return &run_starts<Isa>; })(codes)},
                       summary.along,
                       summary.step,
                       summary.error,
                       summary.length + summary.error + 1e-12F};  // 0 times infinity would be NaN
  std::memcpy(query.words.data(), codes.data(), codes.size());
  return query;
}

}  // namespace semspace::detail
