#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/core/types.hpp>
#include <semspace/io/detail/cell_splitter.hpp>
#include <semspace/io/detail/first_row.hpp>
#include <semspace/io/detail/table_layout.hpp>
#include <semspace/io/detail/table_numbers.hpp>
#include <semspace/io/limits.hpp>
#include <semspace/io/read_report.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace {

/// A label that can be read from a table's cell.
template <class Label>
concept CellLabel = LabelType<Label> && (std::same_as<Label, std::string> || std::integral<Label>);

/// Streams the records of a delimited table in UTF-8, however it was saved: see docs/files.md.
/// Cells are addressed by their place in `columns`, wherever the file has them. Whatever cannot be
/// read for certain throws a `ParseError` that names the line.
class RecordReader {
 public:
  RecordReader(const Input& input, std::vector<Column> columns, TableOptions options = {})
      : options_(std::move(options)),
        columns_(with_requested_names(std::move(columns), options_.columns)),
        lines_(input),
        layout_(read_preamble()),
        splitter_(layout_.delimiter, options_.quotes),
        numbers_(layout_.delimiter, options_.decimal_mark),
        texts_(columns_.size()),
        values_(columns_.size()) {
    if (!has_header()) {
      if (!options_.header) first_row_ = {columns_, layout_.positions};
      return;
    }
    splitter_.split(layout_.header);  // Errors then call each column what the file calls it.
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const auto called = cell_at(layout_.positions[i]);
      if (!called.empty()) columns_[i].names = {std::string(called)};
    }
  }

  /// Moves to the next record. At the end it returns false and fills in `options.report`.
  bool next() {
    while (lines_.next()) {
      split_row();
      if (holds_record()) {
        pick_cells();
        first_row_.note(splitter_.cells(), line_number());
        ++counts_.records;
        return true;
      }
      ++counts_.skipped_lines;
    }
    numbers_.check_settled(lines_.name());
    refuse_unknown_header();
    detail::deliver(counts_, options_.report);
    return false;
  }

  [[nodiscard]] bool has_header() const { return !layout_.header.empty(); }

  /// A guess at the number of records, for reserving room. Call it before `next`.
  [[nodiscard]] Index expected_records() {
    constexpr double most = 1 << 27;
    const auto start = lines_.peek_block();
    const auto lines = static_cast<double>(detail::count_line_ends(start) + 1);
    const auto bytes = static_cast<double>(lines_.remaining().value_or(start.size()));
    return static_cast<Index>(
        std::min(1.1 * lines * bytes / static_cast<double>(start.size() + 1), most));
  }

  /// Whether the table has this optional column.
  [[nodiscard]] bool has(std::size_t column) const { return layout_.positions[column].has_value(); }

  /// A cell's text, which lasts until `next`; empty if the table lacks the column.
  [[nodiscard]] std::string_view text(std::size_t column) const { return texts_[column]; }

  /// The finite value in a column of kind `number`.
  [[nodiscard]] double number(std::size_t column) const { return values_[column]; }

  /// A cell as a whole number. "7.0", as a data frame writes it, is accepted.
  template <std::integral Integer>
  [[nodiscard]] Integer integer(std::size_t column) const {
    return integer_in_any_form<Integer>(column);
  }

  template <CellLabel Label>
  [[nodiscard]] LabelView<Label> label(std::size_t column) const {
    if constexpr (std::integral<Label>) {
      return integer<Label>(column);
    } else {
      return text(column);
    }
  }

  /// False if the row ended before this `label_or_empty` cell began.
  [[nodiscard]] bool reaches(std::size_t column) const {
    const auto position = layout_.positions[column];
    return position && *position < splitter_.cells().size();
  }

  /// The counts so far, to which a reader adds what it merges or drops.
  ReadReport& counts() { return counts_; }

  [[nodiscard]] const std::string& name() const { return lines_.name(); }
  [[nodiscard]] std::size_t line_number() const { return lines_.line_number(); }

  /// Throws a `ParseError` that names the input and the current line.
  [[noreturn]] void fail(const std::string& cause) const { lines_.fail(cause); }

  /// The same, naming the column and the cell as well.
  [[noreturn]] void fail_cell(std::size_t column, const std::string& cause) const {
    const bool may_be_header = counts_.records == 0 && !has_header();
    fail("the " + columns_[column].names.at(0) + " cell " + detail::excerpt(texts_[column]) + " " +
         cause +
         (may_be_header ? " (if this row is a header, set the columns or header option)" : ""));
  }

 private:
  static std::vector<Column> with_requested_names(std::vector<Column> columns,
                                                  const std::vector<std::string>& names) {
    if (names.size() > columns.size()) {
      throw InvalidArgument(std::to_string(names.size()) + " column names given for a table of " +
                            std::to_string(columns.size()) + " columns");
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty()) continue;
      columns[i].names = {names[i]};
      columns[i].required = true;
    }
    return columns;
  }

  template <std::integral Integer>
  [[nodiscard, gnu::noinline]] Integer integer_in_any_form(std::size_t column) const {
    auto cell = texts_[column];
    if (cell.ends_with(".0") || cell.ends_with(",0")) cell.remove_suffix(2);
    const auto value = parse_number<Integer>(cell);
    if (!value) fail_cell(column, "is not a whole number in range");
    return *value;
  }

  detail::TableLayout read_preamble() {
    for (int i = 0; i < options_.skip_lines && lines_.next_including_blank(); ++i) {
      ++counts_.skipped_lines;
    }
    const TextBlock start{lines_.peek_block(), counts_.skipped_lines + 1};
    auto layout = detail::LayoutFinder(lines_.name(), start, columns_, options_).find();
    for (auto line = start.first_line; line <= layout.preamble_end; ++line) {
      lines_.next_including_blank();
    }
    counts_.skipped_lines += layout.title_lines;
    return layout;
  }

  void split_row() {
    row_ = lines_.line();
    if (!splitter_.split(row_)) join_quoted_lines();
    detail::check_limit(name(), line_number(), "columns", splitter_.cells().size(),
                        max_table_columns);
  }

  void join_quoted_lines() {
    constexpr std::size_t most_lines = 1000;
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    const std::size_t first_line = line_number();
    joined_ = row_;
    while (line_number() < first_line + most_lines && joined_.size() < most_bytes &&
           lines_.next_including_blank()) {
      row_ = joined_.append("\n").append(lines_.line());
      if (lines_.line().find('"') == std::string_view::npos || !splitter_.split(row_)) continue;
      // Two stray quotes would otherwise swallow the rows between them.
      for (const auto& position : layout_.positions) {
        if (cell_at(position).find('\n') != std::string_view::npos) refuse_quote(first_line);
      }
      return;
    }
    refuse_quote(first_line);
  }

  [[noreturn]] void refuse_quote(std::size_t line) const {
    throw ParseError(name(), line,
                     "a quote is not closed on its line, and a label cannot hold a line break; if "
                     "quotes are plain text in this table, set the quotes option to false");
  }

  [[nodiscard]] bool holds_record() const {
    if (splitter_.cells()[0].empty() && splitter_.filled_cells() == 0) return false;
    if (row_ == layout_.header) return false;  // As where two files were joined.
    const bool fits = layout_.delimiter != ' ' && splitter_.cells().size() == layout_.width;
    return fits || !row_.starts_with("# ");
  }

  [[nodiscard]] std::string_view cell_at(std::optional<std::size_t> position) const {
    const auto cells = splitter_.cells();
    return position && *position < cells.size() ? cells[*position] : std::string_view{};
  }

  void pick_cells() {
    const auto cells = splitter_.cells();
    for (std::size_t i = layout_.width; i < cells.size() && !options_.allow_extra_cells; ++i) {
      if (!cells[i].empty()) refuse_width("; quote a cell that holds the delimiter");
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!has(column)) continue;
      const auto cell = texts_[column] = cell_at(layout_.positions[column]);
      const CellKind kind = columns_[column].kind;
      if (cell.empty() && kind != CellKind::label_or_empty) {
        if (!reaches(column)) refuse_width("");
        fail_cell(column, "is empty");
      }
      detail::check_limit(name(), line_number(), "bytes in a cell", cell.size(), max_label_bytes);
      if (options_.quotes && cell.starts_with('\'') && detail::starts_formula(cell)) {
        texts_[column].remove_prefix(1);
      }
      if (kind == CellKind::number && !numbers_.parse(texts_[column], lines_, values_[column])) {
        fail_cell(column, "is not a finite number");
      }
    }
  }

  void refuse_unknown_header() const {
    const auto evidence = first_row_.evidence();
    if (evidence.empty()) return;
    std::string names;
    for (const Column& column : columns_) {
      if (column.required) names += (names.empty() ? "" : ", ") + column.names.at(0);
    }
    throw ParseError(name(), first_row_.line(),
                     "this row looks like a header with unknown names: " + std::string(evidence) +
                         ". If it is one, call the columns " + names +
                         ", or name them in the columns option; if it is data, put that header "
                         "above it, or set the header option to false");
  }

  [[noreturn]] void refuse_width(const std::string& advice) const {
    const std::string delimiter =
        layout_.delimiter == '\t' ? "tabs" : detail::excerpt({&layout_.delimiter, 1});
    fail("expected " + std::to_string(layout_.width) + " cells separated by " + delimiter +
         ", found " + std::to_string(splitter_.cells().size()) + " in " + detail::excerpt(row_) +
         advice);
  }

  TableOptions options_;
  std::vector<Column> columns_;
  LineReader lines_;
  ReadReport counts_;
  detail::TableLayout layout_;
  detail::CellSplitter splitter_;
  detail::TableNumbers numbers_;
  detail::FirstRowWatch first_row_;
  std::string_view row_;
  std::string joined_;
  std::vector<std::string_view> texts_;
  std::vector<double> values_;
};

}  // namespace semspace
