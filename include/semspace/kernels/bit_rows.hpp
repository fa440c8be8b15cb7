#pragma once

#include <algorithm>
#include <cstdint>

#include <semspace/core/types.hpp>

// A row is `dimensions` bits, lowest first, padded with zeros to whole cache lines. The padding
// lets every kernel work on whole vector registers, and being zero it never counts.
namespace semspace::detail::bits {

using Word = std::uint64_t;

inline constexpr Index line_words = 8;

/// Integer vectors are bit planes: row k holds binary digit k of every component, in two's
/// complement.
inline constexpr Index max_planes = 64;

/// Words that hold at least one component.
constexpr Index used_words(int dimensions) { return (Index{dimensions} + 63) >> 6; }

/// Words in a row, padding included.
constexpr Index row_words(int dimensions) {
  return (used_words(dimensions) + line_words - 1) & -line_words;
}

/// The bits of a row's word `at` that hold components.
constexpr Word used_bits(int dimensions, Index at) {
  const Index left = dimensions - 64 * at;
  if (left <= 0) return 0;
  return left >= 64 ? ~Word{0} : (Word{1} << left) - 1;
}

inline void clear_padding(Word* row, int dimensions) {
  for (Index at = dimensions / 64; at < row_words(dimensions); ++at)
    row[at] &= used_bits(dimensions, at);
}

inline bool test_bit(const Word* row, Index bit) {
  return ((row[bit / 64] >> (bit % 64)) & 1) != 0;
}

inline void flip_bit(Word* row, Index bit) { row[bit / 64] ^= Word{1} << (bit % 64); }

/// Consecutive rows that something else owns.
struct Rows {
  const Word* words = nullptr;
  Index count = 0;
  int dimensions = 0;

  const Word* operator[](Index row) const { return words + row * row_words(dimensions); }

  /// At most `size` rows, from `first` on.
  [[nodiscard]] Rows slice(Index first, Index size) const {
    return {(*this)[first], std::min(size, count - first), dimensions};
  }
};

}  // namespace semspace::detail::bits
