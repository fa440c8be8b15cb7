#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/space/detail/byte_products.hpp>
#include <semspace/space/detail/exact.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/repeats.hpp>
#include <semspace/space/detail/sketch.hpp>
#include <semspace/space/detail/strip_bounds.hpp>

namespace semspace::detail {

/// A float that is not above `value`.
inline float float_below(double value) {
  const bool fits = std::abs(value) < 1e30;
  if (!fits) return -std::numeric_limits<float>::infinity();
  return static_cast<float>(value - 1e-6 * std::abs(value) - 1e-37);
}

/// An 8-bit copy of some rows, which proves most of them too poor to be worth an exact score.
///
/// A row over its divisor is x = P a + s c + e, with the main directions P, a step s, whole numbers
/// c and a small remainder e. A probe of length 1 is q = P b + r, and r = t d + f in the same way.
/// Both s c + e and r are at right angles to P, so by Cauchy and Schwarz
///
///     x . q  =  a . b + s t (c . d) + e . r + s c . f
///           <=  a . b + s t (c . d) + |e| |r| + |s c| |f|
///
/// The only long sum in it is c . d, a product of bytes.
class Sieve {
 public:
  /// Longer rows could overflow a 32-bit product.
  static constexpr Index max_dimensions = 65'536;

  /// The most probes that `bound` takes at once: as many as have room in registers.
  static constexpr int max_probes = 6;

  /// A probe made ready for `bound`.
  struct Key {
    std::vector<std::int32_t> words;
    std::vector<std::int32_t> starts;
    ProbeCodes codes;  ///< Points into both.
    double length = 0;

    /// Turns a bound from the kernel into one on the row's product with the probe.
    [[nodiscard]] double product(float bound) const { return length > 0 ? bound * length : 0; }

    /// The reverse, rounded down.
    [[nodiscard]] float least_bound(double product) const { return float_below(product / length); }
  };

  /// Covers the whole strips of `rows`. `divisors` is empty or has one for each row.
  template <Real Scalar>
  Sieve(Panel<const Scalar> rows, std::span<const double> divisors, int threads)
      : words_per_row_((rows.cols + axes_per_word - 1) / axes_per_word),
        strips_(rows.rows / strip_rows),
        directions_(find_directions(sample_of(rows))),
        lines_(allocate<Line>((strips_ + 1) * words_per_row_)),  // the kernel looks a strip ahead
        sketches_(allocate<StripSketches>(strips_)) {
    parallel_shares(strips_, threads_for(rows.rows * rows.cols / 4, threads), [&](Share share) {
      Sketcher sketcher(directions_, row_codes);
      RepeatCounter<Scalar> repeats(rows, divisors);
      dispatch([&]<class Isa>(Isa) {
        for (Index i = share.begin * strip_rows; i < share.end * strip_rows; ++i) {
          const double scale = divisors.empty() ? 1 : 1 / divisors[static_cast<std::size_t>(i)];
          const Sketch sketch = sketcher.sketch<Isa>(rows.row(i), scale);
          store(i, sketcher.codes().data());
          sketches_[i / strip_rows].set(i % strip_rows, sketch, repeats.copies_before(i, sketch));
        }
      });
    });
  }

  [[nodiscard]] Index strips() const noexcept { return strips_; }

  [[nodiscard]] Key key_for(const Probe& probe) const {
    const double length = length_of(probe.vector);
    const Eigen::VectorXd unit = probe.vector / (length > 0 ? length : 1);
    Sketcher sketcher(directions_, dispatch([]<class Isa>(Isa) { return probe_codes<Isa>; }));
    const Sketch sketch =
        dispatch([&]<class Isa>(Isa) { return sketcher.sketch<Isa>(unit.data(), 1); });
    const std::vector<std::uint8_t>& codes = sketcher.codes();
    Key key{.words = std::vector<std::int32_t>(codes.size() / axes_per_word),
            .starts = dispatch([&]<class Isa>(Isa) { return run_starts<Isa>(codes); }),
            .codes = {},
            .length = length / probe.divisor};
    std::memcpy(key.words.data(), codes.data(), codes.size());
    // Never 0, which would turn an infinite error into a NaN.
    const float rest = sketch.length + sketch.error + 1e-12F;
    key.codes = {
        {key.words.data(), key.starts.data()}, sketch.along, sketch.step, sketch.error, rest};
    return key;
  }

  /// The rows of a strip that are not known to have `copies` equal rows before them.
  [[nodiscard]] std::uint64_t with_fewer_copies(Index strip, Index copies) const {
    const auto& counts = sketches_[strip].copies_before;
    std::uint8_t most = 0;
    for (const std::uint8_t count : counts) most = std::max(most, count);
    if (most < copies) return whole_strip;
    std::uint64_t rows = 0;
    for (int i = 0; i < strip_rows; ++i) rows |= std::uint64_t{counts[i] < copies ? 1U : 0U} << i;
    return rows;
  }

  /// Fills one of `bounds` for each of `probes`.
  void bound(Index strip, std::span<const ProbeCodes> probes, StripBounds* bounds) const {
    const std::int32_t* const words = lines_[strip * words_per_row_].words;
    const StripSketches& sketches = sketches_[strip];
    dispatch([&]<class Isa>(Isa) {
      const ProbeCodes* next = probes.data();
      Index left = std::ssize(probes);
      const auto take = [&]<int Probes>() __attribute__((always_inline)) {
        for (; left >= Probes; left -= Probes, next += Probes, bounds += Probes) {
          bound_strip<Probes, Isa>(words, words_per_row_, sketches, next, bounds);
        }
      };
      if constexpr (Isa::registers == 32) take.template operator()<max_probes>();
      take.template operator()<(Isa::registers == 32 ? 3 : 2)>();
      take.template operator()<1>();
    });
  }

 private:
  // NOLINTBEGIN(*-avoid-c-arrays): a vector would clear the memory first, on one thread
  template <class T>
  using Block = std::unique_ptr<T[]>;

  /// The same four axes of each row of a strip.
  struct alignas(64) Line {
    std::int32_t words[strip_rows];
  };
  // NOLINTEND(*-avoid-c-arrays)

  template <class T>
  static Block<T> allocate(Index count) {
    Block<T> block(new T[static_cast<std::size_t>(count)]);
    prefer_huge_pages(block.get(), static_cast<std::size_t>(count) * sizeof(T));
    return block;
  }

  /// Rows from all over, at length 1. The bound holds whatever directions they give.
  template <Real Scalar>
  static std::vector<Eigen::VectorXd> sample_of(Panel<const Scalar> rows) {
    std::vector<Eigen::VectorXd> samples(128);
    for (Index i = 0; Eigen::VectorXd & sample : samples) {
      const Scalar* const row = rows.row(i++ * rows.rows / std::ssize(samples));
      sample = Eigen::VectorX<Scalar>::Map(row, rows.cols).template cast<double>();
      sample /= length_of(sample);
      if (!sample.allFinite()) sample.setZero();
    }
    return samples;
  }

  [[gnu::always_inline]] void store(Index row, const std::uint8_t* bytes) {
    const Index strip = row / strip_rows;
    const auto lane = static_cast<std::size_t>(row % strip_rows);
    const std::span<Line> lines(&lines_[strip * words_per_row_], words_per_row_);
    for (Line& line : lines) {
      std::memcpy(&line.words[lane], bytes, axes_per_word);
      bytes += axes_per_word;
    }
  }

  Index words_per_row_;
  Index strips_;
  Directions directions_;
  Block<Line> lines_;
  Block<StripSketches> sketches_;
};

}  // namespace semspace::detail
