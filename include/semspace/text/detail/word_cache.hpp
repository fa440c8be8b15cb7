#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <semspace/core/detail/hash.hpp>

namespace semspace::detail {

/// Remembers a number for recent short words. A `LabelIndex` branches on a word's length, then
/// follows a slot to a string and compares that. Here a hit is one load and no wrong guess.
class WordCache {
 public:
  /// What `look_up(word)` returns, which must always be the same. `word` is not empty.
  template <std::invocable<std::string_view> LookUp>
  [[gnu::always_inline]] int get(std::string_view word, const LookUp& look_up) {
    if (word.size() > 16) return look_up(word);
    const Slot key = key_of(word);
    Slot& slot = slots_[mix_bits(key.front * 0x9e3779b97f4a7c15U + key.back + key.rest) & mask_];
    if (((slot.front ^ key.front) | (slot.back ^ key.back) | (slot.rest ^ key.rest)) == 0) {
      return slot.number;
    }
    const int number = look_up(word);
    slot = {key.front, key.back, key.rest, number};
    if (++misses_ > 2 * mask_ && slots_.size() < most_slots) grow();
    return number;
  }

 private:
  static constexpr std::size_t most_slots = std::size_t{1} << 15U;  // to fit a second-level cache

  struct Slot {
    std::uint64_t front = 0;
    std::uint64_t back = 0;
    std::uint32_t rest = 0;  // the length and three bytes
    int number = 0;
  };

  /// Overlapping loads cover every byte: three of one byte, and four of four if there is room.
  [[gnu::always_inline]] static Slot key_of(std::string_view word) noexcept {
    const std::size_t size = word.size();
    const auto byte = [&](std::size_t at) -> std::uint32_t {
      return load_word<std::uint8_t>(word.data() + at);
    };
    const std::array<std::string_view, 2> choices{std::string_view("none"), word};  // not a branch
    const std::string_view wide = choices[size >= 4 ? 1 : 0];
    const std::size_t last = wide.size() - 4;
    const std::size_t step = wide.size() / 8 * 4 - wide.size() / 16 * 4;
    const auto pair = [&](std::size_t first, std::size_t second) {
      return std::uint64_t{load_word<std::uint32_t>(wide.data() + first)} << 32U |
             load_word<std::uint32_t>(wide.data() + second);
    };
    return {pair(0, step), pair(last - step, last),
            static_cast<std::uint32_t>(size) << 24U | byte(0) << 16U | byte(size / 2) << 8U |
                byte(size - 1)};
  }

  /// It starts small, so that a short text does not pay for clearing it.
  [[gnu::noinline]] void grow() {
    slots_.assign(slots_.size() * 8, {});
    mask_ = slots_.size() - 1;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t mask_ = slots_.size() - 1;
  std::size_t misses_ = 0;
};

}  // namespace semspace::detail
