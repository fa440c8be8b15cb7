#pragma once

#include <algorithm>
#include <cmath>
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
#include <semspace/io/detail/find_layout.hpp>
#include <semspace/io/detail/header_signs.hpp>
#include <semspace/io/detail/row_reader.hpp>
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
  RecordReader(const Input& input, const std::vector<Column>& columns, TableOptions options = {})
      : RecordReader(detail::RowReader(LineReader(input), std::move(options),
                                       static_cast<std::size_t>(
                                           std::ranges::count(columns, true, &Column::required))),
                     columns) {}

  /// For a reader that looks at the first rows before it chooses its columns.
  RecordReader(detail::RowReader rows, std::vector<Column> columns)
      : rows_(std::move(rows)),
        columns_(with_requested_names(std::move(columns), rows_.options)),
        layout_(detail::find_layout(rows_, columns_)),
        numbers_(rows_.separator()[0], rows_.options.decimal_mark),
        texts_(columns_.size()),
        values_(columns_.size()) {
    const auto sample = layout_.records;
    first_line_ = has_header() || sample.empty() ? layout_.header.line + 1 : sample[0].line;
    if (!has_header() && !rows_.options.header && !sample.empty()) watch_first_row(sample);
  }

  /// Moves to the next record. At the end it returns false and fills in `options.report`.
  bool next() {
    while (rows_.next()) {
      const bool is_header = has_header() && rows_.text() == layout_.header.text;
      if (is_header) rows_.trusts_width = rows_.separator() == "\t";
      if (is_header || line_number() < first_line_) {
        // A title, or the header again where two files were joined.
        if (line_number() != layout_.header.line) ++rows_.skipped;
        continue;
      }
      pick_cells();
      signs_.note(rows_.cells());
      ++counts_.records;
      return true;
    }
    numbers_.check_settled(name());
    if (const auto sign = signs_.sign(); !sign.empty()) refuse_unknown_header(sign);
    counts_.skipped_lines = rows_.skipped;
    detail::deliver(counts_, rows_.options.report);
    return false;
  }

  [[nodiscard]] bool has_header() const { return !layout_.header.cells.empty(); }

  /// Whether the caller said which columns to use, so that there is nothing left to doubt.
  [[nodiscard]] bool has_chosen_columns() const {
    return !rows_.options.columns.empty() || !rows_.options.column_numbers.empty();
  }

  [[nodiscard]] const detail::TableLayout& layout() const { return layout_; }

  /// A guess at the number of records, for reserving room. Call it before `next`.
  [[nodiscard]] Index expected_records() const {
    return static_cast<Index>(std::min<double>(1.1 * rows_.expected_rows(), 1 << 27));
  }

  /// Whether the table has this optional column.
  [[nodiscard]] bool has(std::size_t column) const {
    return column < columns_.size() && layout_.positions[column];
  }

  /// A cell's text, which lasts until `next`; the fallback if the table lacks the column.
  [[nodiscard]] std::string_view text(std::size_t column) const {
    return has(column) ? texts_[column] : columns_[column].fallback;
  }

  /// The finite value in a column of kind `number`.
  [[nodiscard]] double number(std::size_t column) const { return values_[column]; }

  /// A cell as a whole number. "7.0", as a data frame writes it, is accepted.
  template <std::integral Integer>
  [[nodiscard]] Integer integer(std::size_t column) const {
    if (const auto value = parse_number<Integer>(texts_[column])) return *value;
    const auto real = parse_number<double>(texts_[column]);  // NumPy writes 7.0e+00.
    const bool is_exact = real && std::abs(*real) < 1e15 && *real == std::round(*real);
    const auto value =
        parse_number<Integer>(is_exact ? std::to_string(std::llround(*real))
                                       : detail::without_zero_decimal(texts_[column]));
    if (!value) fail_cell(column, "is not a whole number in range");
    return *value;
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
    return has(column) && layout_.positions[column] < rows_.cells().size();
  }

  /// The counts so far, to which a reader adds what it merges or drops.
  ReadReport& counts() { return counts_; }

  [[nodiscard]] const std::string& name() const { return rows_.name(); }
  [[nodiscard]] std::size_t line_number() const { return rows_.line_number(); }

  /// Throws a `ParseError` that names the input and the current line.
  [[noreturn]] void fail(const std::string& cause) const { rows_.fail(cause); }

  /// The same, naming the column and the cell as well.
  [[noreturn]] void fail_cell(std::size_t column, const std::string& cause) const {
    const std::size_t at = layout_.positions[column].value_or(0);
    const auto& names = columns_[column].names;
    std::string message =
        layout_.header[at].empty() && !names.empty() ? names[0] : std::string(layout_.header[at]);
    message = "the " + (message.empty() ? layout_.called(at) : message) + " cell " +
              detail::excerpt(texts_[column]) + " " + cause;
    if (counts_.records > 0 || has_header() || has_chosen_columns()) fail(message);
    fail(message + ". If this row is a header, " + detail::ask_for_names(columns_) +
         "; if the columns are in another order, give their places in the column_numbers option");
  }

 private:
  static std::vector<Column> with_requested_names(std::vector<Column> columns,
                                                  const TableOptions& options) {
    const std::size_t given = std::max(options.columns.size(), options.column_numbers.size());
    if (given > columns.size()) {
      throw InvalidArgument(std::to_string(given) + " columns given for a table of " +
                            std::to_string(columns.size()) + " columns");
    }
    for (std::size_t i = 0; i < options.columns.size(); ++i) {
      if (options.columns[i].empty()) continue;
      columns[i] = {.names = {options.columns[i]}, .kind = columns[i].kind};
    }
    return columns;
  }

  // Whether it is a header with unknown names is known only at the end.
  void watch_first_row(detail::SampleRows sample) {
    const auto is_own_number = [&](auto at) {
      return detail::numbers_its_column(sample[0][at], at);
    };
    std::vector<std::size_t> labels;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!has(i)) continue;
      const std::size_t at = *layout_.positions[i];
      if (columns_[i].kind < CellKind::number) {
        labels.push_back(at);
      } else if (detail::is_number(sample[0][at]) &&
                 !(is_own_number(at) && is_own_number(at - 1))) {
        return;  // A value marks the row as data, unless it is the 2 of "0,1,2".
      }
    }
    signs_ = {sample[0], sample.subspan(1), labels};
  }

  void pick_cells() {
    const auto cells = rows_.cells();
    for (std::size_t i = layout_.width; i < cells.size() && !rows_.options.allow_extra_cells; ++i) {
      if (cells[i].empty()) continue;
      refuse_width(
          ". Quote a label that holds the delimiter. If rows begin with row names, give the other "
          "columns' places in the column_numbers option; if the last cells do not matter, set the "
          "allow_extra_cells option to true");
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!has(column)) continue;
      auto& cell = texts_[column] =
          reaches(column) ? cells[*layout_.positions[column]] : std::string_view();
      const CellKind kind = columns_[column].kind;
      if (cell.empty()) {
        if (kind == CellKind::label_or_empty || kind == CellKind::number_or_empty) continue;
        if (!reaches(column)) refuse_width("");
        fail_cell(column, "is empty");
      }
      detail::check_limit(name(), line_number(), "bytes in a cell", cell.size(), max_label_bytes);
      if (rows_.spans_lines() && cell.find('\n') != std::string_view::npos) {
        fail(
            "a label cannot hold a line break; if quotes are plain text here, set the quotes "
            "option to false");
      }
      if (rows_.options.quotes && cell.starts_with('\'') && detail::starts_formula(cell))
        cell.remove_prefix(1);
      if (kind < CellKind::number || numbers_.parse(cell, rows_, values_[column])) continue;
      if (kind == CellKind::number || !detail::is_null_word(cell))
        fail_cell(column, "is not a finite number");
      cell = {};
    }
  }

  [[noreturn]] void refuse_unknown_header(std::string_view sign) const {
    const std::string advice =
        has_chosen_columns() ? "set the header option to true" : detail::ask_for_names(columns_);
    throw ParseError(name(), first_line_,
                     "this row looks like a header with unknown names: " + std::string(sign) +
                         ". If it is one, " + advice +
                         "; if it is data, set the header option to false");
  }

  [[noreturn]] void refuse_width(const std::string& advice) const {
    fail("expected " + std::to_string(layout_.width) + " cells separated by " +
         (rows_.separator() == "\t" ? "tabs" : detail::excerpt(rows_.separator())) + ", found " +
         std::to_string(rows_.cells().size()) + " in " + detail::excerpt(rows_.text()) + advice);
  }

  detail::RowReader rows_;
  std::vector<Column> columns_;
  detail::TableLayout layout_;
  detail::TableNumbers numbers_;
  detail::HeaderSigns signs_;
  ReadReport counts_;
  std::size_t first_line_ = 0;
  std::vector<std::string_view> texts_;
  std::vector<double> values_;
};

}  // namespace semspace
