#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <semspace/vsa/detail/planes.hpp>
#include <semspace/vsa/detail/row_buffer.hpp>
#include <semspace/vsa/detail/words.hpp>

// Between bit planes and ordinary arrays, by way of one byte a component for each eight planes.
namespace semspace::detail::bits {

using Bytes = std::vector<std::uint8_t>;

/// Bit k of byte i is bit i of row k, for at most eight rows. Padding is included.
inline Bytes bytes_of_rows(Rows rows) {
  static constexpr auto spread = [] {  // Bit i of the index becomes byte i.
    std::array<Word, 256> table{};
    for (Word byte = 0; byte < 256; ++byte)
      for (int bit = 0; bit < 8; ++bit) table[byte] |= ((byte >> bit) & 1) << (8 * bit);
    return table;
  }();
  const Index size = row_words(rows.dimensions);
  Bytes bytes(64 * size);
  for (Index at = 0; at < size; ++at) {
    std::array<Word, 8> group{};
    for (Index k = 0; k < rows.count; ++k) {
      const Word word = rows[k][at];
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) group[i] |= spread[(word >> (8 * i)) & 0xff] << k;
    }
    std::memcpy(&bytes[64 * at], group.data(), 64);
  }
  return bytes;
}

/// Bit i is bit k of byte i, for 64 bytes.
inline Word word_of_bytes(const std::uint8_t* bytes, Index k) {
  constexpr Word low_bits = 0x0101010101010101;
  constexpr Word gather = 0x0102040810204080;  // Moves the low bit of each byte to the top byte.
  Word word = 0;
#pragma GCC unroll 8
  for (Index i = 0; i < 8; ++i) {
    Word group = 0;
    std::memcpy(&group, bytes + 8 * i, 8);
    word |= (((group >> k) & low_bits) * gather >> 56) << (8 * i);
  }
  return word;
}

/// The inverse of `bytes_of_rows`: fills the rows of `out` from `first` on, eight at most.
inline void rows_from_bytes(RowBuffer& out, Index first, const Bytes& bytes) {
  for (Index k = 0; k < std::min<Index>(8, out.count() - first); ++k) {
    Word* row = out[first + k];
    for (Index at = 0; 64 * at < std::ssize(bytes); ++at)
      row[at] = word_of_bytes(&bytes[64 * at], k);
  }
}

/// Bit i is whether value i is negative, for 64 values.
inline Word negative_bits(const float* values) {
  std::array<std::uint8_t, 64> bytes;
  for (Index i = 0; i < 64; ++i) bytes[i] = values[i] < 0 ? 1 : 0;
  return word_of_bytes(bytes.data(), 0);
}

/// The value of a two's complement number of `planes` digits.
inline std::int64_t sign_extended(Word digits, Index planes) {
  return planes == 0 ? 0 : static_cast<std::int64_t>(digits << (64 - planes)) >> (64 - planes);
}

inline std::vector<std::int64_t> integers_of_planes(Rows planes) {
  std::vector<std::int64_t> values(planes.dimensions);
  for (Index first = 0; first < planes.count; first += 8) {
    const Bytes bytes = bytes_of_rows(planes.slice(first, 8));
    for (Index i = 0; i < planes.dimensions; ++i) values[i] |= std::int64_t{bytes[i]} << first;
  }
  for (std::int64_t& value : values) value = sign_extended(value, planes.count);
  return values;
}

inline RowBuffer planes_of_integers(std::span<const std::int64_t> values) {
  const int dimensions = checked_dimensions(std::ssize(values));
  Word magnitudes = 0;
  for (const std::int64_t value : values) magnitudes |= value < 0 ? ~value : value;
  RowBuffer planes(dimensions, static_cast<Index>(std::bit_width(magnitudes)) + 1);
  Bytes bytes(64 * row_words(dimensions));
  for (Index first = 0; first < planes.count(); first += 8) {
    std::ranges::transform(values, bytes.begin(),
                           [=](auto value) { return static_cast<std::uint8_t>(value >> first); });
    rows_from_bytes(planes, first, bytes);
  }
  trim_planes(planes);
  return planes;
}

}  // namespace semspace::detail::bits
