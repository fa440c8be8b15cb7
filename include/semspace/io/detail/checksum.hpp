#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <semspace/core/detail/hash.hpp>

namespace semspace::detail {

/// Yann Collet's XXH64, which other languages have to hand. Its four independent lanes keep pace
/// with memory without any special instruction.
inline std::uint64_t xxh64(std::string_view bytes, std::uint64_t seed) {
  constexpr std::uint64_t p1 = 0x9e3779b185ebca87U;
  constexpr std::uint64_t p2 = 0xc2b2ae3d27d4eb4fU;
  constexpr std::uint64_t p3 = 0x165667b19e3779f9U;
  constexpr std::uint64_t p4 = 0x85ebca77c2b2ae63U;
  constexpr std::uint64_t p5 = 0x27d4eb2f165667c5U;
  const auto word = [&](std::size_t i) { return load_word<std::uint64_t>(&bytes[8 * i]); };
  const auto round = [](std::uint64_t lane, std::uint64_t input) {
    return std::rotl(lane + input * p2, 31) * p1;
  };

  const std::size_t size = bytes.size();
  std::uint64_t hash = seed + p5;
  if (size >= 32) {
    std::array lanes{seed + p1 + p2, seed + p2, seed, seed - p1};
    for (; bytes.size() >= 32; bytes.remove_prefix(32)) {
      lanes = {round(lanes[0], word(0)), round(lanes[1], word(1)), round(lanes[2], word(2)),
               round(lanes[3], word(3))};
    }
    hash = std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) +
           std::rotl(lanes[3], 18);
    for (const std::uint64_t lane : lanes) hash = (hash ^ round(0, lane)) * p1 + p4;
  }
  hash += size;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    hash = std::rotl(hash ^ round(0, word(0)), 27) * p1 + p4;
  }
  if (bytes.size() >= 4) {
    hash = std::rotl(hash ^ load_word<std::uint32_t>(bytes.data()) * p1, 23) * p2 + p3;
    bytes.remove_prefix(4);
  }
  for (const char byte : bytes)
    hash = std::rotl(hash ^ static_cast<unsigned char>(byte) * p5, 11) * p1;
  hash = (hash ^ hash >> 33U) * p2;
  hash = (hash ^ hash >> 29U) * p3;
  return hash ^ hash >> 32U;
}

}  // namespace semspace::detail
