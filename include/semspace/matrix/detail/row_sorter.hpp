#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>

namespace semspace::detail {

/// A cell within its row.
struct RowEntry {
  int col;
  int arrival;  ///< Its place in the row before sorting.
  double value;
};

/// Whether a row is in column order and repeats no column.
inline bool strictly_ascending(std::span<const int> cols) {
  return std::adjacent_find(cols.begin(), cols.end(), std::greater_equal<>()) == cols.end();
}

/// Sorts one row after another in the same buffer.
class RowSorter {
 public:
  /// The entries by column, with repeats in order of arrival. Valid until the next call.
  template <Real Scalar>
  std::span<const RowEntry> operator()(std::span<const int> cols, const Scalar* values) {
    entries_.resize(cols.size());
    for (int at = 0; at < std::ssize(cols); ++at) entries_[at] = {cols[at], at, values[at]};
    std::sort(entries_.begin(), entries_.end(), [](const RowEntry& a, const RowEntry& b) {
      return (Index{a.col} << 32U | a.arrival) < (Index{b.col} << 32U | b.arrival);
    });
    return entries_;
  }

 private:
  std::vector<RowEntry> entries_;
};

}  // namespace semspace::detail
