#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/space/detail/sketch.hpp>

namespace semspace::detail {

/// Counts the earlier copies of each row that it is shown. No bound can tell equal rows apart,
/// but ties go to the earlier label, so a row with n copies before it cannot be in the top n.
///
/// It remembers only a few thousand rows, so a count may be too low, which is safe.
template <Real Scalar>
class RepeatCounter {
 public:
  /// `divisors` is empty or has one for each row.
  RepeatCounter(Panel<const Scalar> rows, std::span<const double> divisors)
      : rows_(rows),
        divisors_(divisors),
        slots_(std::bit_floor(static_cast<std::size_t>(std::clamp<Index>(rows.rows, 1, 4096)))) {}

  /// Rows must come in rising order. Equal rows have equal sketches, which saves hashing them.
  std::uint8_t copies_before(Index row, const Sketch& sketch) noexcept {
    const std::uint64_t hash =
        mix_bits(std::uint64_t{std::bit_cast<std::uint32_t>(sketch.along[0])} << 32U |
                 std::bit_cast<std::uint32_t>(sketch.error));
    Slot& slot = slots_[hash & (slots_.size() - 1)];
    if (slot.row < 0 || slot.hash != hash || !equal(slot.row, row)) {
      slot = {hash, row};
    } else if (slot.copies < std::numeric_limits<std::uint8_t>::max()) {
      ++slot.copies;
    }
    return slot.copies;
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    Index row = -1;
    std::uint8_t copies = 0;
  };

  [[nodiscard]] bool equal(Index a, Index b) const noexcept {
    return (divisors_.empty() || divisors_[a] == divisors_[b]) &&
           std::memcmp(rows_.row(a), rows_.row(b), rows_.cols * sizeof(Scalar)) == 0;
  }

  Panel<const Scalar> rows_;
  std::span<const double> divisors_;
  std::vector<Slot> slots_;
};

}  // namespace semspace::detail
