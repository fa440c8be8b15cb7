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
#include <semspace/core/detail/pack.hpp>
#include <semspace/core/detail/panel.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/byte_kernels.hpp>
#include <semspace/space/detail/exact.hpp>
#include <semspace/space/detail/question.hpp>

namespace semspace::detail {

/// An 8-bit copy of some rows, which proves most of them too poor to be worth an exact score.
///
/// A row over its divisor is x = m + s (c + e), with the centre m of all rows, a step s, whole
/// numbers c and a remainder e. A probe of length 1 is q = t d + f in the same way. Then
///
///     x . q  =  m . q + s (t c . d + e . q + c . f)  <=  m . q + s (t c . d + |e| + |c| |f|)
///
/// by Cauchy and Schwarz, and c . d is a product of bytes. Taking out m keeps the bound tight for
/// vectors that all point much the same way, as trained ones often do.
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
    double centre_product = 0;
    double length = 0;

    /// Turns a bound from the kernel into one on the row's product with the probe.
    [[nodiscard]] double product(float bound) const { return (bound + centre_product) * length; }

    /// The reverse, rounded down.
    [[nodiscard]] float least_bound(double product) const {
      const double bound = product / length - centre_product;
      if (std::isnan(bound) || std::abs(bound) > 1e30)
        return -std::numeric_limits<float>::infinity();
      return static_cast<float>(bound - 1e-6 * std::abs(bound) - 1e-37);
    }
  };

  /// Covers the whole strips of `rows`. `divisors` is empty or has one for each row.
  template <Real Scalar>
  Sieve(Panel<const Scalar> rows, std::span<const double> divisors, int threads)
      : words_per_row_((rows.cols + axes_per_word - 1) / axes_per_word),
        strips_(rows.rows / strip_rows),
        centre_(estimate_centre(rows, divisors)),
        lines_(allocate<Line>(strips_ * words_per_row_)),
        roundings_(allocate<StripRounding>(strips_)) {
    parallel_shares(strips_, threads_for(rows.rows * rows.cols / 4, threads), [&](Share share) {
      std::vector<float> centred(padded_size());
      std::vector<std::uint8_t> bytes(padded_size());
      dispatch([&]<class Isa>(Isa) {
        for (Index i = share.begin * strip_rows; i < share.end * strip_rows; ++i) {
          subtract_centre<Isa>(rows.row(i), 1 / divisor(divisors, i), centred.data());
          store(i, bytes.data(),
                round_to_bytes<Isa>(centred.data(), std::ssize(centred), 127, code_bias,
                                    bytes.data()));
        }
      });
    });
  }

  [[nodiscard]] Index strips() const noexcept { return strips_; }

  [[nodiscard]] Key key_for(const Probe& probe) const {
    const double length = length_of(probe.vector);
    std::vector<float> unit(padded_size());
    Key key{.words = std::vector<std::int32_t>(padded_size() / axes_per_word),
            .codes = {},
            .length = length / probe.divisor};
    if (length > 0) {
      Eigen::VectorXf::Map(unit.data(), centre_.size()) = (probe.vector / length).cast<float>();
      // The last terms cover the rounding of doubles, also in the exact score, and the underflow
      // of floats.
      key.centre_product = centre_.dot(probe.vector / length) + 1e-10 * length_of(centre_) + 1e-35;
    }
    std::vector<std::uint8_t> bytes(unit.size());
    const Rounding rounding = dispatch([&]<class Isa>(Isa) {
      return round_to_bytes<Isa>(unit.data(), std::ssize(unit), probe_code_limit<Isa>, 0,
                                 bytes.data());
    });
    std::memcpy(key.words.data(), bytes.data(), bytes.size());
    // 1e-5 of |c| covers the few roundings of floats on the way to a bound, each below 1e-7.
    key.codes = {.words = key.words.data(),
                 .step = rounding.step,
                 .error = rounding.step * rounding.error + 1e-5F};
    for (const std::uint8_t code : bytes)
      key.codes.bias += code_bias * static_cast<std::int8_t>(code);
    return key;
  }

  /// Fills one of `bounds` for each of `probes`.
  void bound(Index strip, std::span<const ProbeCodes> probes, StripBounds* bounds) const {
    const std::int32_t* const words = lines_[strip * words_per_row_].words;
    const StripRounding& rounding = roundings_[strip];
    dispatch([&]<class Isa>(Isa) {
      const ProbeCodes* next = probes.data();
      Index left = std::ssize(probes);
      if (left == max_probes) {
        bound_strip<max_probes, Isa>(words, words_per_row_, rounding, next, bounds);
        return;
      }
      for (; left >= 3; left -= 3, next += 3, bounds += 3) {
        bound_strip<3, Isa>(words, words_per_row_, rounding, next, bounds);
      }
      for (; left > 0; --left)
        bound_strip<1, Isa>(words, words_per_row_, rounding, next++, bounds++);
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

  static double divisor(std::span<const double> divisors, Index row) noexcept {
    return divisors.empty() ? 1 : divisors[static_cast<std::size_t>(row)];
  }

  // The bound holds for any centre, so the mean of a sample will do.
  template <Real Scalar>
  static Eigen::VectorXd estimate_centre(Panel<const Scalar> rows,
                                         std::span<const double> divisors) {
    constexpr Index samples = 256;
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(rows.cols);
    for (Index sample = 0; sample < samples; ++sample) {
      const Index i = sample * rows.rows / samples;
      sum += Eigen::VectorX<Scalar>::Map(rows.row(i), rows.cols).template cast<double>() /
             divisor(divisors, i);
    }
    if (!sum.allFinite()) sum.setZero();
    return sum / samples;
  }

  [[nodiscard]] std::size_t padded_size() const noexcept {
    return static_cast<std::size_t>((centre_.size() + rounding_grain - 1) / rounding_grain *
                                    rounding_grain);
  }

  template <class Isa, Real Scalar>
  [[gnu::always_inline]] void subtract_centre(const Scalar* row, double scale, float* out) const {
    using Doubles = Pack<double, Isa::bytes>;
    using Floats = Pack<float, Isa::bytes / 2>;
    const double* const centre = centre_.data();
    const Index size = centre_.size();
    Index at = 0;
    for (; at + Doubles::size <= size; at += Doubles::size) {
      const Doubles rest{load_widened<Doubles>(row + at).lanes * scale -
                         Doubles::load(centre + at).lanes};
      Floats{__builtin_convertvector(rest.lanes, typename Floats::Lanes)}.store(out + at);
    }
    for (; at < size; ++at) out[at] = static_cast<float>(row[at] * scale - centre[at]);
  }

  [[gnu::always_inline]] void store(Index row, const std::uint8_t* bytes, Rounding rounding) {
    const Index strip = row / strip_rows;
    const auto lane = static_cast<std::size_t>(row % strip_rows);
    const std::span<Line> lines(&lines_[strip * words_per_row_], words_per_row_);
    for (Line& line : lines) {
      std::memcpy(&line.words[lane], bytes, axes_per_word);
      bytes += axes_per_word;
    }
    roundings_[strip].step[lane] = rounding.step;
    roundings_[strip].error[lane] = rounding.error;
    roundings_[strip].length[lane] = rounding.length;
  }

  Index words_per_row_;
  Index strips_;
  Eigen::VectorXd centre_;
  Block<Line> lines_;
  Block<StripRounding> roundings_;
};

}  // namespace semspace::detail
