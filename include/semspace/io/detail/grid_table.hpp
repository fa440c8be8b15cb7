#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/io/detail/row_reader.hpp>
#include <semspace/io/record_reader.hpp>

// Tables whose rows are a label and any number of numbers.
namespace semspace::detail {

/// The sample, less the titles above it.
inline SampleRows grid_rows(const RowReader& rows) {
  if (rows.sample().empty()) throw FileError(rows.name() + " holds no table: it has only comments");
  return without_titles(rows.sample(), true);
}

/// The first row, with a cell above the row labels even where R leaves it out.
inline SampleRow grid_header(const RowReader& rows) {
  const SampleRows sample = grid_rows(rows);
  SampleRow header = sample[0];
  const auto is_wider = [&](const SampleRow& row) {
    return row.cells.size() == header.cells.size() + 1;
  };
  if (sample.size() > 1 && std::ranges::all_of(sample.subspan(1), is_wider) &&
      ColumnValues(sample, header.cells.size()).size() > 0)
    header.cells.emplace(header.cells.begin());
  while (header.cells.size() > 1 && header.cells.back().empty()) header.cells.pop_back();
  return header;
}

/// Reads a label from the first of `places`, and numbers from the others.
inline RecordReader labelled_numbers(RowReader rows, std::span<const std::size_t> places,
                                     CellKind kind, bool has_header) {
  std::vector<Column> columns(places.size(), {.kind = kind});
  columns[0].kind = CellKind::label;
  rows.options.columns.clear();
  rows.options.column_numbers.clear();
  for (const std::size_t at : places)
    rows.options.column_numbers.push_back(static_cast<int>(at) + 1);
  rows.options.header = has_header;
  return {std::move(rows), std::move(columns)};
}

/// Whether a row of numbers after a label stands out from the rows below it, as a grid's header.
inline bool labels_columns(const SampleRow& first, SampleRows below) {
  const auto cells = std::span(first.cells).subspan(1);
  const auto jumps = [](const std::string& a, const std::string& b) {
    return cell_number(a).value_or(0) + 1 != cell_number(b);
  };
  const bool counts_up = std::ranges::adjacent_find(cells, jumps) == cells.end() &&
                         (cells.size() > 2 || cell_number(cells[0]) > 1000);  // Or years.
  const bool has_corner = first[0].empty() ||
                          (ColumnValues(below, 0).are_numbers() && !is_number(first[0])) ||
                          (has_header_word(first[0]) && !has_header_word(below[0][0]));
  const bool is_unlike_cells = cells.size() >= 4 || ColumnValues(below, 1).has_fraction();
  return counts_up || has_corner || (is_unlike_cells && std::ranges::none_of(cells, is_fraction));
}

/// Whether a table is to be read as a grid, which it is if `write_tsv` wrote it from a dense
/// matrix. Throws `ParseError` for any other that may be one.
inline bool check_for_grid(const RowReader& rows, std::span<const Column> columns) {
  const TableOptions& options = rows.options;
  if (!options.columns.empty() || !options.column_numbers.empty() || options.header ||
      rows.sample().size() < 2)
    return false;
  // A grid has one row for each label, and all else is numbers.
  const SampleRows sample = grid_rows(rows);
  const SampleRows below = sample.subspan(1, std::min<std::size_t>(sample.size() - 1, 100));
  const auto is_value = [](const std::string& cell) {
    return cell.empty() || is_number(cell) || is_null_word(cell);
  };
  const auto is_grid_row = [&](const SampleRow& row) {
    return std::ranges::all_of(std::span(row.cells).subspan(1), is_value);
  };
  if (below.empty() || !std::ranges::all_of(below, is_grid_row) ||
      ColumnValues(below, 0).size() < below.size())
    return false;

  const SampleRow first = grid_header(rows);
  const auto names = std::span(first.cells).subspan(1);
  const auto named = match_names(columns, names, true);
  const bool names_cells = named[0] && named[1] && names.size() <= 5;
  if (first[0] == "label" && rows.separator() == "\t" && !names_cells) return true;
  if (names.size() < 2 || named[1] || named[2] || std::ranges::any_of(names, is_id)) return false;
  const bool has_number = std::ranges::any_of(names, is_number);
  if (has_number && !labels_columns(first, below)) return false;
  throw ParseError(rows.name(), first.line,
                   "this may be a grid, with column labels in its first row. If so, set the grid "
                   "option to true. If each row is one cell, " +
                       (has_number ? "set the grid option to false" : ask_for_names(columns)));
}

}  // namespace semspace::detail
