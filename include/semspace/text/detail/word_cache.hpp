#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>
#include <vector>

#include <semspace/text/detail/word_key.hpp>

namespace semspace::detail {

/// Remembers a number for recent short words. A `LabelIndex` branches on a word's length, then
/// follows a slot to a string and compares that. Here a hit is one load and no wrong guess.
class WordCache {
 public:
  /// What `look_up(word)` returns, which must always be the same. `word` is not empty.
  template <std::invocable<std::string_view> LookUp>
  [[gnu::always_inline]] int get(std::string_view word, const LookUp& look_up) {
    if (word.size() > WordKey::longest) return look_up(word);
    const WordKey key = WordKey::of(word);
    Slot& slot = slots_[key.hash() & mask_];
    if (slot.key == key) return slot.number;
    const int number = look_up(word);
    slot = {key, number};
    if (++misses_ > 2 * mask_ && slots_.size() < most_slots) grow();
    return number;
  }

 private:
  static constexpr std::size_t most_slots = std::size_t{1} << 15U;  // to fit a second-level cache

  struct Slot {
    WordKey key;
    int number = 0;
  };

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
