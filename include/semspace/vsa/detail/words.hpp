#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>

// A row is `dimensions` bits, lowest first, padded with zeros to whole cache lines. The padding
// lets every kernel work on whole vector registers, and being zero it never counts.
namespace semspace::detail::bits {

using Word = std::uint64_t;

inline constexpr int max_dimensions = 1 << 24;
inline constexpr Index line_words = 8;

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

/// Fills a row from its `used_words`, which come from outside the library.
inline void import_row(Word* row, const Word* words, int dimensions) {
  const Index last = used_words(dimensions) - 1;
  if ((words[last] & ~used_bits(dimensions, last)) != 0)
    throw InvalidArgument("a hypervector of " + std::to_string(dimensions) +
                          " dimensions has bits set past its last component");
  std::fill(std::copy_n(words, last + 1, row), row + row_words(dimensions), 0);
}

inline int checked_dimensions(Index dimensions) {
  if (dimensions < 1 || dimensions > max_dimensions)
    throw InvalidArgument("a hypervector has 1 to " + std::to_string(max_dimensions) +
                          " dimensions, not " + std::to_string(dimensions));
  return static_cast<int>(dimensions);
}

[[noreturn, gnu::noinline]] inline void throw_unlike_dimensions(int left, int right) {
  throw InvalidArgument("hypervectors of " + std::to_string(left) + " and " +
                        std::to_string(right) + " dimensions cannot be combined");
}

inline void require_same_dimensions(int left, int right) {
  if (left != right) [[unlikely]]
    throw_unlike_dimensions(left, right);
}

inline void require_component(Index component, int dimensions) {
  if (component < 0 || component >= dimensions)
    throw InvalidArgument("a hypervector of " + std::to_string(dimensions) +
                          " dimensions has no component " + std::to_string(component));
}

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
