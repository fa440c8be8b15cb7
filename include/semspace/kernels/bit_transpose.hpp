#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include <semspace/kernels/bit_bytes.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/dispatch.hpp>

// Between bit planes and ordinary arrays, by way of one byte a component for each eight planes.
// The loops run over local groups of 64 components, which compilers vectorise even at -O2.
namespace semspace::detail::bits {

/// Bit k of byte i is bit i of word `at` in row k, for at most eight rows.
template <class Isa>
[[gnu::always_inline]] inline Group<std::uint8_t> bytes_at(Isa isa, Rows rows, Index at) {
  Group<std::uint8_t> bytes{};
  for (Index k = 0; k < rows.count; ++k) spread_word(isa, rows[k][at], k, bytes);
  return bytes;
}

/// The values from 64 `at` on, and zeros past their end.
template <class T>
[[gnu::always_inline]] inline Group<T> group_at(std::span<const T> values, Index at) {
  Group<T> group;
  if (const Index left = std::ssize(values) - 64 * at; left >= 64) {
    std::memcpy(group.data(), &values[64 * at], sizeof group);
  } else {
    group.fill(0);
    std::ranges::copy(values.last(std::max<Index>(left, 0)), group.begin());
  }
  return group;
}

/// `bytes_at` for every word, padding included.
inline void rows_to_bytes(Rows rows, std::uint8_t* bytes) {
  dispatch([=](auto isa) {
    for (Index at = 0; at < row_words(rows.dimensions); ++at)
      std::memcpy(bytes + 64 * at, bytes_at(isa, rows, at).data(), 64);
  });
}

/// Its inverse: writes `count` rows, eight at most, from a byte for each component.
inline void bytes_to_rows(std::span<const std::uint8_t> bytes, Word* rows, Index count) {
  dispatch([=, stride = row_words(static_cast<int>(bytes.size()))](auto isa) {
    for (Index at = 0; at < stride; ++at) {
      const auto group = group_at(bytes, at);
      for (Index k = 0; k < count; ++k) rows[k * stride + at] = gather_word(isa, group, k);
    }
  });
}

/// The value of a two's complement number of `planes` digits.
[[gnu::always_inline]] inline std::int64_t sign_extended(Word digits, Index planes) {
  return planes == 0 ? 0 : static_cast<std::int64_t>(digits << (64 - planes)) >> (64 - planes);
}

/// Writes each component to `out`, by way of an `Integer` with a bit for each plane.
template <class Integer, class T>
void unpack_as(Rows planes, T* out) {
  dispatch([=](auto isa) {
    const int spare =
        8 * static_cast<int>(sizeof(Integer)) - std::max(static_cast<int>(planes.count), 1);
    for (Index at = 0; at < used_words(planes.dimensions); ++at) {
      Group<Integer> digits;
      const auto lowest = bytes_at(isa, planes.slice(0, 8), at);
      for (Index i = 0; i < 64; ++i) digits[i] = lowest[i];
      for (int first = 8; first < planes.count; first += 8) {
        const auto bytes = bytes_at(isa, planes.slice(first, 8), at);
        for (Index i = 0; i < 64; ++i) digits[i] |= Integer{bytes[i]} << first;
      }
      Group<T> values;
      for (Index i = 0; i < 64; ++i) values[i] = static_cast<T>((digits[i] << spare) >> spare);
      if (const Index left = planes.dimensions - 64 * at; left >= 64) {
        std::memcpy(out + 64 * at, values.data(), sizeof values);
      } else {
        std::copy_n(values.begin(), left, out + 64 * at);
      }
    }
  });
}

template <class T>
void unpack_planes(Rows planes, T* out) {
  if (planes.count <= 32) return unpack_as<std::int32_t>(planes, out);
  unpack_as<std::int64_t>(planes, out);
}

/// The digits that the largest value takes, with its sign.
inline Index planes_needed(std::span<const std::int64_t> values) {
  Word magnitudes = 0;
  for (const std::int64_t value : values) magnitudes |= value ^ (value >> 63);
  return static_cast<Index>(std::bit_width(magnitudes)) + 1;
}

/// The inverse of `unpack_planes`: writes the lowest `count` planes.
inline void pack_planes(std::span<const std::int64_t> values, Word* planes, Index count) {
  dispatch([=, stride = row_words(static_cast<int>(values.size()))](auto isa) {
    for (Index at = 0; at < stride; ++at) {
      const auto group = group_at(values, at);
      for (Index first = 0; first < count; first += 8) {
        Group<std::uint8_t> bytes;
        for (Index i = 0; i < 64; ++i) bytes[i] = static_cast<std::uint8_t>(group[i] >> first);
        for (Index k = first; k < std::min(first + 8, count); ++k)
          planes[k * stride + at] = gather_word(isa, bytes, k - first);
      }
    }
  });
}

}  // namespace semspace::detail::bits
