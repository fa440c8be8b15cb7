#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/dot_products.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/hypervector.hpp>

namespace semspace {

struct LevelOptions {
  /// A value past an end that you give is clamped to it. An end that you leave out is 0 or 1, and
  /// a value past it is an error.
  std::optional<double> low{};
  std::optional<double> high{};
  /// Evenly spaced, and at most D / 2 + 1 of them so that all differ.
  int levels = 101;
  /// Whether `high` is `low` again, as for angles and hours.
  bool circular = false;
  std::uint64_t seed = 0;

  friend bool operator==(const LevelOptions&, const LevelOptions&) = default;
};

/// Turns numbers into hypervectors whose cosine falls in proportion to their distance: from 1 to 0
/// between the ends of the range, or between opposite points of a circle.
///
/// It stores a vector for each level, which copies share.
class LevelEncoder {
 public:
  /// Throws `InvalidArgument` for an empty or infinite range, or levels outside 2 to D / 2 + 1.
  explicit LevelEncoder(int dimensions, const LevelOptions& options = {}) : options_(options) {
    detail::require_positive("high - low", high() - low());
    detail::require_at_least("levels", options.levels, 2);
    detail::require_at_least("dimensions / 2 + 1, which limits levels,",
                             detail::bits::checked_dimensions(dimensions) / 2 + 1, options.levels);
    vectors_ = std::make_shared<const detail::bits::RowBuffer>(draw_levels(dimensions));
  }

  [[nodiscard]] int dimensions() const { return storage_of(*this).dimensions(); }
  [[nodiscard]] const LevelOptions& options() const noexcept { return options_; }
  [[nodiscard]] double low() const noexcept { return options_.low.value_or(0); }
  [[nodiscard]] double high() const noexcept { return options_.high.value_or(1); }

  /// The level nearest to `value`. Throws `InvalidArgument` for NaN, for a value past an end that
  /// was not given, and on a circle for infinity.
  [[nodiscard]] Index level(double value) const {
    if (value < low() || value > high()) require_end_given(value);
    const double width = high() - low();
    const double offset = value - low();
    const double within =
        options_.circular ? std::fmod(offset, width) : std::clamp(offset, 0.0, width);
    if (std::isnan(within))
      throw InvalidArgument("the value " + detail::number_text(value) + " has no level");
    return (std::lround(within / width * steps()) + options_.levels) % options_.levels;
  }

  [[nodiscard]] Hypervector encode(double value) const {
    return detail::hypervector_at(storage_of(*this).rows(), level(value));
  }

  /// `out = encode(value)`, allocating nothing.
  void encode_into(Hypervector& out, double value) const {
    detail::bits::require_same_dimensions(dimensions(), out.dimensions());
    const Index row = level(value);
    std::copy((*vectors_)[row], (*vectors_)[row + 1], storage_of(out)[0]);
  }

  /// The value of the level that `vector` resembles most.
  template <AnyHypervector Vector>
  [[nodiscard]] double decode(const Vector& vector) const {
    detail::bits::require_same_dimensions(dimensions(), vector.dimensions());
    TopN best(1);
    detail::bits::scan_one(vector, vectors_->rows(),
                           [&](Index row, double product) { best.offer(row, product); });
    const auto row = static_cast<double>(std::move(best).ranked().front().label);
    return low() + (high() - low()) * row / steps();
  }

  /// For the library's kernels.
  friend const detail::bits::RowBuffer& storage_of(const LevelEncoder& encoder) {
    if (!encoder.vectors_) detail::bits::throw_moved_from();
    return *encoder.vectors_;
  }

 private:
  void require_end_given(double value) const {
    const bool wraps = options_.circular && (options_.low || options_.high);
    if (wraps || (value < low() ? options_.low : options_.high)) return;
    throw InvalidArgument("the value " + detail::number_text(value) + " is outside the range " +
                          detail::number_text(low()) + " to " + detail::number_text(high()) +
                          "; give the level encoder its low and high");
  }

  [[nodiscard]] int steps() const { return options_.levels - (options_.circular ? 0 : 1); }

  /// Half of the components flip, one after another in a random order. On a circle they all flip
  /// in the first half turn, and back in the same order in the second.
  [[nodiscard]] detail::bits::RowBuffer draw_levels(int dimensions) const {
    Random random = detail::random_for(detail::RandomStream::levels, options_.seed);
    Hypervector current = Hypervector::random(dimensions, random);
    std::vector<int> order(dimensions);
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);

    const Index half = dimensions / 2;
    const Index all_flips = options_.circular ? 2 * half : half;
    detail::bits::RowBuffer rows(dimensions, options_.levels);
    for (Index row = 0, flips = 0; row < options_.levels; ++row) {
      for (; flips < all_flips * row / steps(); ++flips)
        detail::bits::flip_bit(storage_of(current)[0], order[flips % half]);
      std::copy(storage_of(current)[0], storage_of(current)[1], rows[row]);
    }
    return rows;
  }

  LevelOptions options_;
  std::shared_ptr<const detail::bits::RowBuffer> vectors_;
};

}  // namespace semspace
