#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <semspace/kernels/bit_rows.hpp>
#include <semspace/vsa/label_range.hpp>
#include <semspace/vsa/match.hpp>

// The two ways in which different structures can have the same code: chance, and equal items.
namespace semspace::detail {

/// Whether swapping some of a code's `terms` for others might give the same code by chance. Two
/// sums of m random terms agree in a component with probability C(2m, m) / 4^m, and there are at
/// most candidates^m / m! other choices.
inline bool might_collide(Index terms, Index candidates, int dimensions) {
  double log_choices = 0;
  double log_agreement = 0;
  for (Index changed = 1; changed <= terms; ++changed) {
    const auto m = static_cast<double>(changed);
    log_choices += std::log(static_cast<double>(candidates) / m);
    log_agreement += std::log(1 - 0.5 / m);
    if (log_choices + dimensions * log_agreement > std::log(default_false_alarm)) return true;
  }
  return false;
}

/// Some of a memory's rows, to look others up in by value.
class RowSet {
 public:
  RowSet(bits::Rows rows, std::span<const Index> members) : rows_(rows) {
    for (const Index member : members) entries_.emplace_back(*rows[member], member);
    entries_ = sorted_without_repeats(std::move(entries_));
  }

  /// The first member with the bits of `row`.
  [[nodiscard]] std::optional<Index> find(const bits::Word* row) const {
    for (const auto& [word, member] : std::ranges::equal_range(entries_, *row, {}, &Entry::first))
      if (std::equal(rows_[member], rows_[member + 1], row)) return member;
    return std::nullopt;
  }

 private:
  using Entry = std::pair<bits::Word, Index>;  // A row's first word, and its position.
  bits::Rows rows_;
  std::vector<Entry> entries_;
};

}  // namespace semspace::detail
