#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/dispatch.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/panel.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/byte_kernels.hpp>
#include <semspace/space/detail/exact.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/sketch.hpp>

namespace semspace::detail {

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
    ProbeCodes codes;  ///< Points into `words`.
    double length = 0;

    /// Turns a bound from the kernel into one on the row's product with the probe.
    [[nodiscard]] double product(float bound) const { return bound * length; }

    /// The reverse, rounded down.
    [[nodiscard]] float least_bound(double product) const {
      const double bound = product / length;
      const bool fits = std::abs(bound) < 1e30;
      if (!fits) return -std::numeric_limits<float>::infinity();
      return static_cast<float>(bound - 1e-6 * std::abs(bound) - 1e-37);
    }
  };

  /// Covers the whole strips of `rows`. `divisors` is empty or has one for each row.
  template <Real Scalar>
  Sieve(Panel<const Scalar> rows, std::span<const double> divisors, int threads)
      : words_per_row_((rows.cols + axes_per_word - 1) / axes_per_word),
        strips_(rows.rows / strip_rows),
        directions_(find_directions(sample_of(rows))),
        lines_(allocate<Line>(strips_ * words_per_row_)),
        sketches_(allocate<StripSketches>(strips_)) {
    parallel_shares(strips_, threads_for(rows.rows * rows.cols / 4, threads), [&](Share share) {
      Sketcher sketcher(directions_, 127, code_bias);
      dispatch([&]<class Isa>(Isa) {
        for (Index i = share.begin * strip_rows; i < share.end * strip_rows; ++i) {
          const double scale = divisors.empty() ? 1 : 1 / divisors[static_cast<std::size_t>(i)];
          store(i, sketcher.sketch<Isa>(rows.row(i), scale), sketcher.codes().data());
        }
      });
    });
  }

  [[nodiscard]] Index strips() const noexcept { return strips_; }

  [[nodiscard]] Key key_for(const Probe& probe) const {
    const double length = length_of(probe.vector);
    const Eigen::VectorXd unit = probe.vector / (length > 0 ? length : 1);
    const int limit = dispatch([]<class Isa>(Isa) { return probe_code_limit<Isa>; });
    Sketcher sketcher(directions_, limit, 0);
    const Sketch sketch =
        dispatch([&]<class Isa>(Isa) { return sketcher.sketch<Isa>(unit.data(), 1); });
    const std::vector<std::uint8_t>& codes = sketcher.codes();
    Key key{.words = std::vector<std::int32_t>(codes.size() / axes_per_word),
            .codes = {.along = sketch.along,
                      .step = sketch.step,
                      .error = sketch.error,
                      // Never 0, which would turn an infinite error into a NaN.
                      .rest = sketch.length + sketch.error + 1e-12F},
            .length = length / probe.divisor};
    std::memcpy(key.words.data(), codes.data(), codes.size());
    key.codes.words = key.words.data();
    for (const auto code : codes) key.codes.bias += code_bias * static_cast<std::int8_t>(code);
    return key;
  }

  /// Fills one of `bounds` for each of `probes`.
  void bound(Index strip, std::span<const ProbeCodes> probes, StripBounds* bounds) const {
    const std::int32_t* const words = lines_[strip * words_per_row_].words;
    const StripSketches& sketches = sketches_[strip];
    dispatch([&]<class Isa>(Isa) {
      const ProbeCodes* next = probes.data();
      Index left = std::ssize(probes);
      if (left == max_probes) {
        bound_strip<max_probes, Isa>(words, words_per_row_, sketches, next, bounds);
        return;
      }
      for (; left >= 3; left -= 3, next += 3, bounds += 3) {
        bound_strip<3, Isa>(words, words_per_row_, sketches, next, bounds);
      }
      for (; left > 0; --left) {
        bound_strip<1, Isa>(words, words_per_row_, sketches, next++, bounds++);
      }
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

  [[gnu::always_inline]] void store(Index row, const Sketch& sketch, const std::uint8_t* bytes) {
    const Index strip = row / strip_rows;
    const auto lane = static_cast<std::size_t>(row % strip_rows);
    const std::span<Line> lines(&lines_[strip * words_per_row_], words_per_row_);
    for (Line& line : lines) {
      std::memcpy(&line.words[lane], bytes, axes_per_word);
      bytes += axes_per_word;
    }
    sketches_[strip].set(lane, sketch);
  }

  Index words_per_row_;
  Index strips_;
  Directions directions_;
  Block<Line> lines_;
  Block<StripSketches> sketches_;
};

}  // namespace semspace::detail
