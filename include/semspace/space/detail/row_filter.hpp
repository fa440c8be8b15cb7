#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/strip_bounds.hpp>

namespace semspace::detail {

/// A user's filter, by position. It may run only on the calling thread.
class StripFilter {
 public:
  /// For a batch, `accept` runs on every label now. For one question it runs only on the few that
  /// could enter the answer, so it and `labels` must outlive this.
  template <LabelType Label>
  StripFilter(const LabelIndex<Label>& labels, const std::function<bool(const Label&)>& accept,
              bool batch) {
    if (!accept) return;
    if (!batch) {
      lazy_ = [&labels, &accept](Index row) { return accept(labels.begin()[row]); };
      return;
    }
    masks_.resize(static_cast<std::size_t>(labels.size() / strip_rows + 1));
    for (std::size_t row = 0; const Label& label : labels) {
      if (accept(label)) masks_[row / strip_rows] |= std::uint64_t{1} << row % strip_rows;
      ++row;
    }
  }

  [[nodiscard]] bool accepts_all() const noexcept { return !lazy_ && masks_.empty(); }
  [[nodiscard]] bool is_lazy() const noexcept { return static_cast<bool>(lazy_); }

  /// A bit for each row of a strip that is not yet known to be refused.
  [[nodiscard]] std::uint64_t mask(Index strip) const {
    return masks_.empty() ? whole_strip : masks_[static_cast<std::size_t>(strip)];
  }

  [[nodiscard]] bool accepts(Index row) const {
    return lazy_ ? lazy_(row) : (mask(row / strip_rows) >> row % strip_rows & 1U) != 0;
  }

 private:
  std::function<bool(Index)> lazy_;
  std::vector<std::uint64_t> masks_;
};

}  // namespace semspace::detail
