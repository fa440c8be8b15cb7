#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/text/detail/word_key.hpp>

namespace semspace::detail {

/// How often each word was seen. A short word and its count share one slot of a hash table, so
/// counting it touches one place and makes no string.
class alignas(64) WordCounter {  // a cache line to each thread
 public:
  struct Entry {
    WordKey key;  ///< A long word's holds its first bytes, and 1 + its place in `long_words_`.
    std::int64_t count = 0;
  };

  /// Starts at 0. `word` is not empty.
  [[gnu::always_inline]] std::int64_t& count_of(std::string_view word) {
    return entry_of(word.size() > WordKey::longest ? long_key(word) : WordKey::of(word)).count;
  }

  void add_break(int /*kind*/) {}
  void add_token(std::string_view token) { ++count_of(token); }

  [[nodiscard]] std::string_view word_of(const Entry& entry) const {
    return is_long(entry.key) ? long_words_[static_cast<Index>(entry.key.back) - 1]
                              : entry.key.word();
  }

  [[nodiscard]] std::int64_t total() const {
    std::int64_t sum = 0;
    for (const Entry& entry : slots_) sum += entry.count;
    return sum;
  }

  void merge(const WordCounter& other) {
    // Words that come in the order of their hashes would pile up in a table that is too small.
    while (is_crowded(size_ + other.size_)) grow();
    for (const Entry* entry : other.entries(1)) {
      const WordKey key = is_long(entry->key) ? long_key(other.word_of(*entry)) : entry->key;
      entry_of(key).count += entry->count;
    }
  }

  /// The words seen `min_count` times, which is positive, by falling count and then by their bytes.
  [[nodiscard]] std::vector<const Entry*> by_frequency(std::int64_t min_count) const {
    // Most words are rare and tie. A radix sort by count and first bytes settles nearly all of
    // them.
    std::vector<const Entry*> order = entries(min_count);
    BulkVector<Ranked> ranked(order.size());
    std::ranges::transform(order, ranked.begin(), [](const Entry* entry) -> Ranked {
      if (entry->count >= 255) return {0, entry};
      const auto rarity = static_cast<std::uint64_t>(255 - entry->count);
      return {rarity << 56U | __builtin_bswap64(entry->key.front) >> 8U, entry};
    });
    radix_sort(ranked);
    const auto before = [&](const Ranked& a, const Ranked& b) {
      if (a.entry->count != b.entry->count) return a.entry->count > b.entry->count;
      return word_of(*a.entry) < word_of(*b.entry);
    };
    for (auto run = ranked.begin(), end = run; run != ranked.end(); run = end) {
      while (end != ranked.end() && end->rank == run->rank) ++end;
      if (end - run > 1) std::sort(run, end, before);
    }
    std::ranges::transform(ranked, order.begin(), &Ranked::entry);
    return order;
  }

 private:
  struct Ranked {
    std::uint64_t rank;
    const Entry* entry;
  };

  static void radix_sort(BulkVector<Ranked>& all) {
    std::array<std::array<std::size_t, 256>, 8> next{};
    const auto byte = [](const Ranked& x, std::size_t at) { return x.rank >> 8 * at & 0xffU; };
    for (const Ranked& x : all) {
#pragma GCC unroll 8
      for (std::size_t at = 0; at < 8; ++at) ++next[at][byte(x, at)];
    }
    BulkVector<Ranked> spare(all.size());
    for (std::size_t at = 0; at < 8; ++at) {
      std::exclusive_scan(next[at].begin(), next[at].end(), next[at].begin(), std::size_t{0});
      for (const Ranked& x : all) spare[next[at][byte(x, at)]++] = x;
      all.swap(spare);
    }
  }

  static bool is_long(const WordKey& key) { return key.word().empty(); }

  [[gnu::noinline]] WordKey long_key(std::string_view word) {
    return {load_word<std::uint64_t>(word.data()),
            static_cast<std::uint64_t>(long_words_.add(word) + 1)};
  }

  /// Those whose count is at least `min_count`, which is positive.
  [[nodiscard]] std::vector<const Entry*> entries(std::int64_t min_count) const {
    std::vector<const Entry*> found(size_ + 1);
    std::size_t count = 0;
    for (const Entry& entry : slots_) {  // with no branch to guess
      found[count] = &entry;
      count += entry.count >= min_count ? 1 : 0;
    }
    found.resize(count);
    return found;
  }

  [[nodiscard]] bool is_crowded(std::size_t words) const { return 8 * words > 5 * mask_; }

  /// The slot that holds `key`, or else the free one where it belongs.
  [[gnu::always_inline]] Entry& slot_of(const WordKey& key) {
    std::size_t at = key.hash() & mask_;
    while (slots_[at].key != key && slots_[at].key.back != 0) at = (at + 1) & mask_;
    return slots_[at];
  }

  [[gnu::always_inline]] Entry& entry_of(const WordKey& key) {
    if (is_crowded(size_)) grow();
    Entry& entry = slot_of(key);
    size_ += entry.key.back == 0 ? 1 : 0;
    entry.key = key;
    return entry;
  }

  /// In long steps while that costs little memory.
  [[gnu::noinline]] void grow() {
    const std::vector<const Entry*> counted = entries(1);
    const std::size_t room = slots_.size() * (slots_.size() < std::size_t{1} << 16U ? 4 : 2);
    const auto old = std::exchange(slots_, BulkVector<Entry>(room));
    mask_ = room - 1;
    size_ = counted.size();
    for (const Entry* entry : counted) slot_of(entry->key) = *entry;
  }

  BulkVector<Entry> slots_ = BulkVector<Entry>(128);
  std::size_t mask_ = slots_.size() - 1;
  std::size_t size_ = 0;
  LabelIndex<std::string> long_words_;
};

}  // namespace semspace::detail
