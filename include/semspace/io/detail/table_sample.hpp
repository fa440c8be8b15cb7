#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/numbers.hpp>

// A table's first rows, and what their columns hold.
namespace semspace::detail {

/// A number with a decimal point or a decimal comma.
inline std::optional<double> cell_number(std::string_view cell) {
  if (cell.find(',') == std::string_view::npos) return parse_number<double>(trim(cell));
  std::string with_point(trim(cell));
  std::ranges::replace(with_point, ',', '.');
  return parse_number<double>(with_point);
}

inline bool is_number(std::string_view cell) { return cell_number(cell).has_value(); }

inline bool is_fraction(std::string_view cell) {
  const auto number = cell_number(cell);
  return number && *number != std::round(*number);
}

/// "7.0", as a data frame writes a whole number in a column with gaps, is "7".
constexpr std::string_view without_zero_decimal(std::string_view cell) {
  return cell.ends_with(".0") || cell.ends_with(",0") ? cell.substr(0, cell.size() - 2) : cell;
}

/// What databases and data frames write for a missing value.
inline bool is_null_word(std::string_view cell) {
  constexpr std::array<std::string_view, 16> words{"NULL", "null", "Null", "(null)", "\\N",  "NaN",
                                                   "nan",  "NA",   "N/A",  "n/a",    "#N/A", "<NA>",
                                                   "None", "none", "NONE", "-"};
  const bool may_be = !cell.empty() && cell.size() <= 6 && !is_digit(cell[0]);
  return may_be && std::ranges::find(words, cell) != words.end();
}

struct SampleRow {
  std::vector<std::string> cells;
  std::string text;
  std::size_t line = 0;

  [[nodiscard]] std::string_view operator[](std::size_t at) const {
    return at < cells.size() ? std::string_view(cells[at]) : std::string_view();
  }
  [[nodiscard]] std::size_t filled() const {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, std::string_view()));
  }
};

using SampleRows = std::span<const SampleRow>;

/// The distinct values in one column of some rows, without gaps and nulls.
class ColumnValues {
 public:
  ColumnValues(SampleRows rows, std::size_t at) {
    for (const SampleRow& row : rows) {
      if (!row[at].empty() && !is_null_word(row[at]))
        values_.push_back(without_zero_decimal(row[at]));
    }
    std::ranges::sort(values_);
    values_.erase(std::ranges::unique(values_).begin(), values_.end());
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] bool are_numbers() const {
    return size() > 0 && std::ranges::all_of(values_, is_number);
  }
  [[nodiscard]] bool are_mostly_numbers() const {
    return 2 * std::ranges::count_if(values_, is_number) > std::ssize(values_);
  }
  [[nodiscard]] bool has_fraction() const { return std::ranges::any_of(values_, is_fraction); }

  [[nodiscard]] bool is_like(const ColumnValues& other) const {
    return size() > 0 && are_numbers() == other.are_numbers();
  }

  /// How many of them occur in `other`.
  [[nodiscard]] std::size_t found_in(const ColumnValues& other) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        values_, [&](auto value) { return std::ranges::binary_search(other.values_, value); }));
  }

 private:
  std::vector<std::string_view> values_;
};

}  // namespace semspace::detail
