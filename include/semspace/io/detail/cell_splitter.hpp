#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/io/limits.hpp>

namespace semspace::detail {

/// Also trims no-break spaces, which come with cells pasted from web pages.
constexpr std::string_view trim_cell(std::string_view cell) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  cell = trim(cell);
  while (cell.starts_with(no_break_space)) cell = trim(cell.substr(2));
  while (cell.ends_with(no_break_space)) cell = trim(cell.substr(0, cell.size() - 2));
  return cell;
}

/// Whether a spreadsheet would run this text as a formula, after any apostrophes that guard it
/// and any blanks, which it may trim.
constexpr bool starts_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' \t");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

/// Cuts one row into cells, trimmed or unquoted, which last until the next row.
class CellSplitter {
 public:
  CellSplitter(char delimiter, bool quotes) : delimiter_(delimiter), quotes_(quotes) {}

  /// Returns false if the row ends inside a quoted cell. Stops one cell past the limit.
  bool split(std::string_view row) {
    cells_.clear();
    unquoted_.clear();
    if (delimiter_ == ' ') row = trim(row);
    while (cells_.size() <= max_table_columns) {
      row = skip_padding(row);
      if (quotes_ && row.starts_with('"')) [[unlikely]] {
        const std::size_t closing = find_closing_quote(row, 1);
        if (closing == std::string_view::npos) return false;
        row = add_quoted(row, closing);
      } else {
        row = add_plain(row);
      }
      if (row.empty()) break;
      row.remove_prefix(1);
    }
    return true;
  }

  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }

  [[nodiscard]] std::size_t filled_cells() const {
    return cells_.size() - static_cast<std::size_t>(std::ranges::count(cells_, std::string_view{}));
  }

  static std::size_t find_closing_quote(std::string_view row, std::size_t from) {
    std::size_t at = row.find('"', from);
    while (at != std::string_view::npos && row.substr(at).starts_with("\"\"")) {
      at = row.find('"', at + 2);
    }
    return at;
  }

 private:
  [[nodiscard]] std::string_view skip_padding(std::string_view text) const {
    if (delimiter_ != '\t') return trim_front(text);
    while (text.starts_with(' ')) text.remove_prefix(1);
    return text;
  }

  // Both return the rest of the row.
  [[gnu::always_inline]] std::string_view add_plain(std::string_view row) {
    const std::size_t size =
        delimiter_ == ' '
            ? static_cast<std::size_t>(std::ranges::find_if(row, is_blank) - row.begin())
            : std::min(row.find(delimiter_), row.size());
    auto& cell = cells_.emplace_back(row.data(), size);
    if (size > 0 && delimiter_ != ' ' && (may_pad(row[0]) || may_pad(row[size - 1]))) {
      cell = trim_cell(cell);
    }
    row.remove_prefix(size);
    return row;
  }

  static bool may_pad(char c) { return static_cast<signed char>(c) <= ' '; }

  std::string_view add_quoted(std::string_view row, std::size_t closing) {
    auto after = row.substr(closing + 1);
    if (delimiter_ != ' ') after = skip_padding(after);
    const bool ends_cell =
        after.empty() || (delimiter_ == ' ' ? is_blank(after[0]) : after[0] == delimiter_);
    if (!ends_cell) return add_plain(row);  // As in `"Jaws" sequel`, the quotes are text.
    // Room for the rest of the row, so that earlier cells are never moved.
    if (unquoted_.empty()) unquoted_.reserve(row.size());
    const std::size_t start = unquoted_.size();
    for (std::size_t i = 1; i < closing; i += row[i] == '"' ? 2U : 1U) unquoted_.push_back(row[i]);
    cells_.emplace_back(unquoted_.data() + start, unquoted_.size() - start);
    return after;
  }

  char delimiter_;
  bool quotes_;
  std::vector<std::string_view> cells_;
  std::vector<char> unquoted_;
};

}  // namespace semspace::detail
