#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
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

/// Splits text into records and cells, as RFC 4180 does. Cells last until the next record.
class RecordSplitter {
 public:
  /// The separator has one or two characters, and " " stands for any run of blanks.
  RecordSplitter(std::string_view mark, bool quotes)
      : marks_{mark.front(), mark.back()},
        length_(mark.size()),
        blanks_(mark == " "),
        quotes_(quotes) {}

  /// Removes the first record from `text`. Returns false, and leaves it, if a quote is not closed.
  /// Stops one cell past the limit.
  bool take(std::string_view& text, bool more_may_follow = false) {
    cells_.clear();
    if (!unquoted_.empty()) unquoted_.clear();
    line_breaks_ = 0;
    record_ = text.substr(0, text.find('\n'));
    for (auto line = record_;; line.remove_prefix(length_)) {
      line = skip_padding(line);
      if (blanks_ && line.empty() && !cells_.empty()) return finish(text, line);
      if (!quotes_ || !line.starts_with('"')) {
        add_plain(line);
      } else if (!add_quoted(line, {line.data(), text.data() + text.size()}, more_may_follow)) {
        return false;
      }
      if (line.empty() || cells_.size() > max_table_columns) return finish(text, line);
    }
  }

  [[nodiscard]] std::string_view separator() const { return {marks_.data(), length_}; }
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  [[nodiscard]] std::string_view record() const { return record_; }
  [[nodiscard]] std::size_t line_breaks() const { return line_breaks_; }

 private:
  static constexpr auto npos = std::string_view::npos;

  bool finish(std::string_view& text, std::string_view line) {
    record_ = {text.data(), line.data() + line.size()};
    text.remove_prefix(std::min(record_.size() + 1, text.size()));
    return true;
  }

  [[nodiscard]] std::string_view skip_padding(std::string_view text) const {
    while (!text.empty() && is_blank(text[0]) && (blanks_ || text[0] != marks_[0])) {
      text.remove_prefix(1);
    }
    return text;
  }

  [[gnu::always_inline]] void add_plain(std::string_view& line) {
    const auto may_pad = [](char c) { return static_cast<signed char>(c) <= ' '; };
    std::size_t size = 0;
    if (blanks_) {
      while (size < line.size() && !is_blank(line[size])) ++size;
    } else {
      size = std::min(length_ == 1 ? line.find(marks_[0]) : line.find(separator()), line.size());
    }
    auto& cell = cells_.emplace_back(line.data(), size);
    if (size > 0 && !blanks_ && (may_pad(line[0]) || may_pad(line[size - 1]))) {
      cell = trim_cell(cell);
    }
    line.remove_prefix(size);
  }

  // `rest` runs from the opening quote to the end of the text.
  bool add_quoted(std::string_view& line, std::string_view rest, bool more_may_follow) {
    std::size_t closing = rest.find('"', 1);
    while (closing != npos && rest.substr(closing).starts_with("\"\"")) {
      closing = rest.find('"', closing + 2);
    }
    if (closing == npos && more_may_follow) return false;
    const auto inside = rest.substr(1, closing - 1);
    auto after = rest.substr(closing == npos ? rest.size() : closing + 1);
    after =
        after.substr(0, after.find('\n', closing < line.size() ? line.size() - closing - 1 : 0));
    if (!blanks_) after = skip_padding(after);
    const bool ends_cell = closing != npos && (after.empty() || after.starts_with(separator()) ||
                                               (blanks_ && is_blank(after[0])));
    // Tabs are for tables that need no quotes, so there a quote must not swallow rows. Nor must
    // ditto marks, which stand alone at the ends of lines.
    const bool spans_lines = closing >= line.size();
    const bool has_tabs = marks_[0] == '\t';
    const bool is_stray =
        has_tabs ? inside.find('\t') != npos
                 : line.size() == 1 && (closing == npos || inside.ends_with(separator()));
    if (spans_lines && !ends_cell && !has_tabs && !is_stray) return false;
    if (!ends_cell || (spans_lines && is_stray)) {  // As in `"Jaws" sequel`, the quotes are text.
      add_plain(line);
      return true;
    }
    line = after;
    if (spans_lines) line_breaks_ += count_line_ends(inside);
    cells_.push_back(inside.find('"') == npos ? inside : without_doubled_quotes(inside));
    return true;
  }

  std::string_view without_doubled_quotes(std::string_view text) {
    std::string& cell = unquoted_.emplace_back();
    for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2U : 1U) cell += text[i];
    return cell;
  }

  std::array<char, 2> marks_;
  std::size_t length_;
  bool blanks_;
  bool quotes_;
  std::size_t line_breaks_ = 0;
  std::string_view record_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;  // Growing it moves no cell.
};

}  // namespace semspace::detail
