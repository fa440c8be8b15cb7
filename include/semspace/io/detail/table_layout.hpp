#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/cell_splitter.hpp>
#include <semspace/io/detail/column_names.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace::detail {

struct TableLayout {
  char delimiter = '\t';
  ColumnPositions positions{};
  /// Cells past this many must be empty.
  std::size_t width = 0;
  /// The header's text, if there is one.
  std::string header{};
  /// The number of the last line of titles and header, or 0.
  std::size_t preamble_end = 0;
  std::size_t title_lines = 0;
};

/// Works out a table's layout from its first rows.
class LayoutFinder {
 public:
  LayoutFinder(const std::string& source, TextBlock start, std::span<const Column> columns,
               const TableOptions& options)
      : source_(source),
        columns_(columns),
        options_(options),
        required_(static_cast<std::size_t>(std::ranges::count(columns, true, &Column::required))) {
    for (auto line = start.first_line; !start.text.empty() && rows_.size() < sample_rows; ++line) {
      const auto text = take_until(start.text, '\n');
      if (!trim(text).empty()) rows_.push_back({text, line});
    }
  }

  TableLayout find() {
    TableLayout layout{.positions = ColumnPositions(columns_.size())};
    if (rows_.empty()) throw FileError(source_ + " holds no table: it is empty");
    layout.delimiter = options_.delimiter ? *options_.delimiter : find_delimiter();
    splitter_ = CellSplitter(layout.delimiter, options_.quotes);
    if (options_.header == false || !place_by_name(layout)) place_by_position(layout);
    return layout;
  }

 private:
  static constexpr std::size_t sample_rows = 100;

  struct Row {
    std::string_view text;
    std::size_t line;

    [[nodiscard]] bool is_excel_hint() const {
      return text.size() == 5 && text.starts_with("sep=");
    }
    [[nodiscard]] bool is_remark() const { return text.starts_with("# ") || is_excel_hint(); }
  };

  std::span<const std::string_view> cells_of(const Row& row) {
    splitter_.split(row.text);
    return splitter_.cells();
  }

  std::size_t filled_cells(const Row& row) {
    splitter_.split(row.text);
    return splitter_.filled_cells();
  }

  // The one that yields most of the wanted cells. Labels hold spaces, so these must win clearly.
  char find_delimiter() {
    if (rows_[0].is_excel_hint()) return rows_[0].text.back();
    const std::size_t enough = std::max<std::size_t>(required_, 2);
    char best = '\t';
    std::size_t best_score = 0;
    for (const char delimiter : {'\t', ';', ',', ' '}) {
      splitter_ = CellSplitter(delimiter, options_.quotes);
      std::size_t score = 0;
      for (const Row& row : rows_) {
        if (!row.is_remark()) score += std::clamp<std::size_t>(cells_of(row).size(), 1, enough) - 1;
      }
      if (score > (delimiter == ' ' ? 2 * best_score : best_score)) {
        best = delimiter;
        best_score = score;
      }
    }
    return best;
  }

  bool place_by_name(TableLayout& layout) {
    constexpr std::size_t most_rows_above_header = 5;
    std::vector<const Row*> full_rows;
    for (std::size_t i = 0; i < rows_.size() && full_rows.size() < most_rows_above_header; ++i) {
      const auto positions = match_names(columns_, cells_of(rows_[i]));
      if (first_missing(positions) == nullptr) {
        if (!full_rows.empty()) {
          refuse(rows_[i], "this looks like a header, but line " +
                               std::to_string(full_rows[0]->line) +
                               " above it looks like data; set the skip_lines or header option");
        }
        layout.positions = positions;
        take_as_header(i, layout);
        refuse_repeated_names(rows_[i], positions);
        refuse_unnamed_values(i, positions);
        follow_references(i, layout.positions);
        return true;
      }
      if (!rows_[i].is_remark() && splitter_.filled_cells() >= required_) {
        full_rows.push_back(&rows_[i]);
      }
    }
    refuse_incomplete_header(full_rows.empty() ? rows_[0] : *full_rows[0]);
    return false;
  }

  void place_by_position(TableLayout& layout) {
    std::size_t first = 0;
    while (first < rows_.size() && is_title(first)) layout.preamble_end = rows_[first++].line;
    layout.title_lines = first;
    if (first < rows_.size()) layout.width = cells_of(rows_[first]).size();
    if (first < rows_.size() && options_.header == true) take_as_header(first, layout);
    // Between spaces, an extra cell is more likely the rest of a label.
    if (layout.delimiter == ' ') layout.width = std::min(layout.width, columns_.size());
    layout.width = std::max(layout.width, required_);
    for (std::size_t i = 0; i < std::min(layout.width, columns_.size()); ++i) {
      const auto fills_it = [&](const Row& row) {
        const auto cells = cells_of(row);
        return i < cells.size() && !cells[i].empty();
      };
      if (columns_[i].required || std::ranges::any_of(std::span(rows_).subspan(first), fills_it)) {
        layout.positions[i] = i;
      } else {
        layout.width = i;  // Only a trailing delimiter: a value further down must not go unseen.
      }
    }
  }

  // With no header below it, a lone cell is a title only if an empty row sets it apart.
  bool is_title(std::size_t i) {
    if (rows_[i].is_remark() || filled_cells(rows_[i]) == 0) return true;
    if (required_ < 2 || filled_cells(rows_[i]) > 1 || i + 1 == rows_.size()) return false;
    return rows_[i + 1].line > rows_[i].line + 1 || filled_cells(rows_[i + 1]) == 0;
  }

  void take_as_header(std::size_t i, TableLayout& layout) {
    layout.width = cells_of(rows_[i]).size();
    layout.header = rows_[i].text;
    layout.preamble_end = rows_[i].line;
    layout.title_lines = i;
  }

  [[nodiscard]] const Column* first_missing(const ColumnPositions& positions) const {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].required && !positions[i]) return &columns_[i];
    }
    return nullptr;
  }

  // Under "id, name, parent", the parents may be ids or names. Under "id, source, target", the id
  // only numbers the rows, however many targets are among those numbers.
  void follow_references(std::size_t header, ColumnPositions& positions) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const auto cited = columns_[column].refers_to;
      const auto citing = positions[column];
      if (!cited || !citing) continue;
      const auto cells = cells_of(rows_[header]);
      const std::vector<std::string> names(cells.begin(), cells.end());
      std::vector<std::string_view> unused(names.begin(), names.end());
      for (const auto& position : positions) {
        if (position) unused[*position] = {};
      }
      const auto rival = match_names(columns_.subspan(*cited, 1), unused)[0];
      auto& chosen = positions[*cited];
      if (!rival || !chosen) continue;
      const auto references = cells_below(header, *citing);
      const auto labels = cells_below(header, *chosen);
      if (likeness(references, cells_below(header, *rival)) <= likeness(references, labels))
        continue;
      const auto is_id = [&](std::size_t at) { return column_key(names[at]).ends_with("id"); };
      if (is_id(*chosen) != is_id(*citing)) {
        chosen = rival;
      } else if (likeness(references, labels) == 0) {
        refuse(rows_[header], "the column " + excerpt(names[*citing]) + " may refer to " +
                                  excerpt(names[*chosen]) + " or to " + excerpt(names[*rival]) +
                                  "; name the columns to use in the columns option");
      }
    }
  }

  std::vector<std::string> cells_below(std::size_t header, std::size_t at) {
    std::vector<std::string> column;
    for (const Row& row : std::span(rows_).subspan(header + 1)) {
      const auto cells = cells_of(row);
      column.emplace_back(at < cells.size() ? cells[at] : "");
    }
    return column;
  }

  void refuse_repeated_names(const Row& header, const ColumnPositions& positions) {
    const auto cells = cells_of(header);
    for (const auto& position : positions) {
      if (position && std::ranges::count(cells, column_key(cells[*position]), column_key) > 1) {
        refuse(header, "two columns are called " + excerpt(cells[*position]));
      }
    }
  }

  // Numbers under an unknown name may well be the missing values, if they stand just where those
  // would, or are not all whole. Ignoring them would silently give every row the default.
  void refuse_unnamed_values(std::size_t header, const ColumnPositions& positions) {
    if (!options_.columns.empty() || columns_.size() != required_ + 1 || positions.back() ||
        columns_.back().kind != CellKind::number) {
      return;
    }
    const std::size_t usual_place = std::ranges::max_element(positions)->value_or(0) + 1;
    constexpr std::size_t most_columns = 100;
    const std::size_t width = std::min(cells_of(rows_[header]).size(), most_columns);
    for (std::size_t at = 0; at < width; ++at) {
      if (std::ranges::count(positions, std::optional(at)) > 0) continue;
      std::size_t numbers = 0;
      bool suspect = at == usual_place;
      for (std::string& cell : cells_below(header, at)) {
        std::ranges::replace(cell, ',', '.');
        const auto number = parse_number<double>(cell);
        numbers += number ? 1 : 0;
        suspect = suspect || (number && *number != std::round(*number));
      }
      if (!suspect || 2 * numbers < rows_.size() - header) continue;
      const std::string called(cells_of(rows_[header])[at]);
      const std::string& name = columns_.back().names.front();
      refuse(rows_[header], "the column " + excerpt(called) + " may hold the " + name +
                                "; call it " + excerpt(name) +
                                ", or name the columns to use in the columns option");
    }
  }

  void refuse_incomplete_header(const Row& row) {
    const auto cells = cells_of(row);
    const auto positions = match_names(columns_, cells);
    const auto known = std::ranges::count_if(positions, [](auto at) { return at.has_value(); });
    const bool has_number = std::ranges::any_of(cells, is_number);
    if (options_.columns.empty() && (known < 2 || has_number || options_.header == true)) return;
    std::string names;
    for (const auto& name : first_missing(positions)->names) {
      names += (names.empty() ? "" : " or ") + excerpt(name);
    }
    refuse(row, "the header has no column called " + names + "; set the columns or header option");
  }

  [[noreturn]] void refuse(const Row& row, const std::string& cause) const {
    throw ParseError(source_, row.line, cause);
  }

  const std::string& source_;
  std::span<const Column> columns_;
  const TableOptions& options_;
  std::size_t required_;
  std::vector<Row> rows_;
  CellSplitter splitter_{'\t', true};
};

}  // namespace semspace::detail
