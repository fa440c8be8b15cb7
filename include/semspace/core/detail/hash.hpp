#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace semspace::detail {

/// SplitMix64's finaliser: a bijection in which every input bit affects every output bit.
constexpr std::uint64_t mix_bits(std::uint64_t x) noexcept {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// Depends on the order of its arguments.
constexpr std::uint64_t combine_hashes(std::uint64_t first, std::uint64_t second) noexcept {
  return mix_bits(first + 0x9e3779b97f4a7c15U) ^ second;
}

static_assert(std::endian::native == std::endian::little,
              "semspace supports little-endian machines only");

template <std::integral Word>
Word load_word(const char* bytes) noexcept {
  Word word{};
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <std::integral Word>
std::string word_bytes(Word word) {
  std::string bytes(sizeof word, '\0');
  std::memcpy(bytes.data(), &word, sizeof word);
  return bytes;
}

/// The same on every machine and in every release, because hypervectors derive from it.
inline std::uint64_t hash_bytes(std::string_view bytes) noexcept {
  const char* data = bytes.data();
  const std::size_t size = bytes.size();
  std::uint64_t hash = (size + 1) * 0x9e3779b97f4a7c15U;
  // The last load overlaps the one before it, which spares short labels a loop over bytes.
  if (size >= 8) {
    for (std::size_t at = 0; at + 8 < size; at += 8) {
      hash = mix_bits(hash ^ load_word<std::uint64_t>(data + at));
    }
    hash ^= load_word<std::uint64_t>(data + size - 8);
  } else if (size >= 4) {
    hash ^= std::uint64_t{load_word<std::uint32_t>(data)} << 32U |
            load_word<std::uint32_t>(data + size - 4);
  } else if (size > 0) {
    const auto byte = [&](std::size_t at) {
      return std::uint64_t{load_word<std::uint8_t>(data + at)};
    };
    hash ^= byte(0) << 16U | byte(size / 2) << 8U | byte(size - 1);
  }
  return mix_bits(hash);
}

}  // namespace semspace::detail
