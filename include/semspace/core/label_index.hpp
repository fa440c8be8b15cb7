#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/sole_owner.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// Distinct labels in the order of their arrival: label to position and back, both in O(1).
///
/// Copies share one table and cost nothing. A shared table never changes, because an index takes
/// its own copy before it changes. Const calls are safe from many threads.
template <LabelType Label = std::string>
class LabelIndex {
 public:
  /// Sparse matrices store positions in 32 bits.
  static constexpr Index max_size = std::numeric_limits<std::int32_t>::max();

  LabelIndex() = default;
  LabelIndex(std::initializer_list<Label> labels) : LabelIndex(std::vector<Label>(labels)) {}

  /// Throws `InvalidArgument` if a label is repeated.
  explicit LabelIndex(std::vector<Label> labels) : table_(std::make_shared<Table>()) {
    table_->make_room(std::ssize(labels));
    table_->labels = std::move(labels);
    std::int32_t position = 0;
    for_each_hashed(this->labels(), [&](const Label& label, std::uint32_t hash) {
      Slot& slot = table_->slots[table_->slot_of(label, hash)];
      if (slot.taken()) throw_repeated(label);
      slot = {hash, position++};
    });
  }

  /// The labels `first`, `first` + 1, and so on.
  static LabelIndex numbered(Index count, Label first = 0)
    requires std::integral<Label>
  {
    detail::require_at_least("the number of labels", count, 0);
    require_within_limit(count);
    std::vector<Label> labels(static_cast<std::size_t>(count));
    for (Index i = 0; Label & label : labels) label = static_cast<Label>(first + i++);
    return LabelIndex(std::move(labels));
  }

  [[nodiscard]] Index size() const noexcept { return std::ssize(labels()); }
  [[nodiscard]] bool empty() const noexcept { return labels().empty(); }
  [[nodiscard]] const Label* begin() const noexcept { return labels().data(); }
  [[nodiscard]] const Label* end() const noexcept { return begin() + size(); }

  /// Throws `InvalidArgument` if `position` is not below `size()`.
  [[nodiscard]] const Label& operator[](Index position) const {
    if (position < 0 || position >= size()) throw_out_of_range(position);
    return begin()[position];
  }

  [[nodiscard]] std::optional<Index> find(LabelView<Label> label) const {
    return find(label, hash_of(label));
  }

  [[nodiscard]] bool contains(LabelView<Label> label) const { return find(label).has_value(); }

  /// Throws `UnknownLabel` where `find` would return nothing.
  [[nodiscard]] Index position(LabelView<Label> label) const { return known(find(label), label); }

  /// The position of each of `chosen`. Throws `UnknownLabel`.
  [[nodiscard]] std::vector<Index> positions(const LabelIndex& chosen) const {
    std::vector<Index> found;
    found.reserve(static_cast<std::size_t>(chosen.size()));
    for_each_hashed(chosen.labels(), [&](const Label& label, std::uint32_t hash) {
      found.push_back(known(find(label, hash), label));
    });
    return found;
  }

  /// The position of `label`, which is appended if it is new. Amortised O(1).
  Index add(LabelView<Label> label) {
    const std::uint32_t hash = hash_of(label);
    if (const auto found = find(label, hash)) return *found;
    return append(Label(label), hash);
  }

  /// `add` for each of `more` in turn, several times faster on a large index.
  std::vector<Index> add_each(std::span<const Label> more) {
    std::vector<Index> places;
    places.reserve(more.size());
    for_each_hashed(more, [&](const Label& label, std::uint32_t hash) {
      const auto found = find(label, hash);
      places.push_back(found ? *found : append(label, hash));
    });
    return places;
  }

  /// Removes `label` and returns the position that it had. The last label moves there, and no other
  /// position changes. O(1). Throws `UnknownLabel`.
  Index remove(LabelView<Label> label) {
    const Index gap = position(label);
    Table& table = own_table(size());
    table.vacate(table.slot_at(gap));
    if (const Index last = size() - 1; gap != last) {
      table.slots[table.slot_at(last)].position = static_cast<std::int32_t>(gap);
      table.labels[gap] = std::move(table.labels[last]);
    }
    table.labels.pop_back();
    return gap;
  }

  void reserve(Index count) {
    require_within_limit(count);
    Table& table = own_table(count);
    table.make_room(count);
    table.reserve_labels(count);
  }

  /// The labels at `positions`, in that order.
  [[nodiscard]] LabelIndex subset(std::span<const Index> positions) const {
    std::vector<Label> chosen;
    chosen.reserve(positions.size());
    for (const Index position : positions) chosen.push_back((*this)[position]);
    return LabelIndex(std::move(chosen));
  }

  /// Whether both use one table, which proves them equal in O(1).
  [[nodiscard]] bool shares_with(const LabelIndex& other) const noexcept {
    return table_ == other.table_;
  }

  /// The same labels in the same order. O(size) for separate tables of one size, and else O(1).
  friend bool operator==(const LabelIndex& a, const LabelIndex& b) {
    return a.shares_with(b) || std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::int32_t position = -1;
    [[nodiscard]] bool taken() const noexcept { return position >= 0; }
  };

  // Linear probing, at most half full. Slots keep the hash, so that a probe rarely reads a label
  // in vain and growing reads none.
  struct Table {
    std::vector<Label> labels;
    detail::BulkVector<Slot> slots = detail::BulkVector<Slot>(8);

    [[nodiscard]] const Slot& home(std::uint32_t hash) const {
      return slots[hash & (slots.size() - 1)];
    }

    template <std::predicate<Slot> Matches>
    [[nodiscard]] std::size_t probe(std::uint32_t hash, Matches matches) const {
      const std::size_t mask = slots.size() - 1;
      std::size_t at = hash & mask;
      while (slots[at].taken() && !matches(slots[at])) at = (at + 1) & mask;
      return at;
    }

    [[nodiscard]] std::size_t slot_of(LabelView<Label> label, std::uint32_t hash) const {
      return probe(hash, [&](Slot slot) {
        return slot.hash == hash && labels[static_cast<std::size_t>(slot.position)] == label;
      });
    }

    void place(Slot slot) {
      slots[probe(slot.hash, [](Slot) { return false; })] = slot;
    }

    [[nodiscard]] std::size_t slot_at(Index position) const {
      return probe(hash_of(labels[position]), [&](Slot slot) { return slot.position == position; });
    }

    // A probe stops at a free slot, so the slots that follow this one are placed again.
    void vacate(std::size_t at) {
      const std::size_t mask = slots.size() - 1;
      slots[at] = {};
      for (at = (at + 1) & mask; slots[at].taken(); at = (at + 1) & mask) {
        place(std::exchange(slots[at], {}));
      }
    }

    // Look-ups land anywhere among the labels, so those are best kept on huge pages.
    void reserve_labels(Index count) {
      if (std::cmp_less_equal(count, labels.capacity())) return;
      std::vector<Label> roomy;
      roomy.reserve(static_cast<std::size_t>(count));
      detail::prefer_huge_pages(roomy.data(), roomy.capacity() * sizeof(Label));
      for (Label& label : labels) roomy.push_back(std::move(label));
      labels.swap(roomy);
    }

    void make_room(Index count) {
      if (count <= std::ssize(slots) / 2) return;
      require_within_limit(count);
      const std::size_t capacity = std::bit_ceil(2 * static_cast<std::size_t>(count));
      for (const Slot slot : std::exchange(slots, detail::BulkVector<Slot>(capacity))) {
        if (slot.taken()) place(slot);
      }
    }
  };

  static std::uint32_t hash_of(LabelView<Label> label) {
    return static_cast<std::uint32_t>(detail::mix_bits(LabelTraits<Label>::hash(label)));
  }

  /// Visits `all` in order, with their hashes. It asks the cache for a few labels' slots at once,
  /// and then for the labels that those point to, so that the misses overlap.
  template <std::invocable<const Label&, std::uint32_t> Visit>
  void for_each_hashed(std::span<const Label> all, Visit visit) const {
    std::array<std::uint32_t, 32> hashes{};
    for (std::size_t first = 0; first < all.size(); first += hashes.size()) {
      const auto few = all.subspan(first, std::min(hashes.size(), all.size() - first));
      for (std::size_t i = 0; i < few.size(); ++i) hashes[i] = hash_of(few[i]);
      if (table_ && table_->slots.size() > 10'000) {
        for (const std::uint32_t hash : hashes) __builtin_prefetch(&table_->home(hash));
        for (const std::uint32_t hash : hashes) {
          __builtin_prefetch(begin() + std::max(table_->home(hash).position, 0));
        }
      }
      for (std::size_t i = 0; i < few.size(); ++i) visit(few[i], hashes[i]);
    }
  }

  static Index known(std::optional<Index> position, LabelView<Label> label) {
    if (position) return *position;
    throw UnknownLabel(LabelTraits<Label>::text(label));
  }

  static void require_within_limit(Index count) {
    if (count > max_size) throw_too_many(count);
  }

  [[noreturn]] static void throw_too_many(Index count) {
    throw LimitExceeded("an index holds at most " + detail::number_text(max_size) +
                        " labels, not " + detail::number_text(count));
  }

  [[noreturn]] static void throw_repeated(const Label& label) {
    throw InvalidArgument("the label \"" + label_text(label) + "\" is repeated");
  }

  [[noreturn]] void throw_out_of_range(Index position) const {
    throw InvalidArgument("no position " + detail::number_text(position) + " among " +
                          detail::number_text(size()) + " labels");
  }

  [[nodiscard]] std::span<const Label> labels() const noexcept {
    return table_ ? std::span<const Label>(table_->labels) : std::span<const Label>();
  }

  [[nodiscard]] std::optional<Index> find(LabelView<Label> label, std::uint32_t hash) const {
    if (!table_) return std::nullopt;
    const Slot slot = table_->slots[table_->slot_of(label, hash)];
    return slot.taken() ? std::optional<Index>(slot.position) : std::nullopt;
  }

  Index append(Label label, std::uint32_t hash) {
    const Index position = size();
    Table& table = own_table(position + 1);
    table.make_room(position + 1);
    if (table.labels.size() == table.labels.capacity()) table.reserve_labels(2 * position);
    table.labels.push_back(std::move(label));
    table.place({hash, static_cast<std::int32_t>(position)});
    return position;
  }

  /// If it has to be copied, the copy has room for `count` labels.
  Table& own_table(Index count) {
    if (!detail::is_sole_owner(table_)) {
      auto own = std::make_shared<Table>();
      own->reserve_labels(std::max(count, size()));
      for (const Label& label : labels()) own->labels.push_back(label);
      if (table_) own->slots = table_->slots;
      table_ = std::move(own);
    }
    return *table_;
  }

  std::shared_ptr<Table> table_;
};

}  // namespace semspace
