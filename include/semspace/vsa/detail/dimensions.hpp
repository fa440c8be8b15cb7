#pragma once

#include <algorithm>
#include <string>

#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/bit_rows.hpp>

namespace semspace::detail::bits {

inline constexpr int max_dimensions = 1 << 24;

[[noreturn, gnu::noinline]] inline void throw_moved_from() {
  throw InvalidArgument("a hypervector, or what holds it, was used after it was moved from");
}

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

[[noreturn, gnu::noinline]] inline void throw_different_dimensions(int left, int right) {
  if (left == 0 || right == 0) throw_moved_from();
  throw InvalidArgument("hypervectors of " + std::to_string(left) + " and " +
                        std::to_string(right) + " dimensions cannot be combined");
}

/// Only what has been moved from has 0 dimensions, so this refuses that too.
inline void require_same_dimensions(int left, int right) {
  if (left != right || left == 0) [[unlikely]]
    throw_different_dimensions(left, right);
}

inline void require_component(Index component, int dimensions) {
  if (component < 0 || component >= dimensions)
    throw InvalidArgument("a hypervector of " + std::to_string(dimensions) +
                          " dimensions has no component " + std::to_string(component));
}

}  // namespace semspace::detail::bits
