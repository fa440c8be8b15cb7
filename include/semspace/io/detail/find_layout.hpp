#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/io/detail/child_column.hpp>
#include <semspace/io/detail/column_names.hpp>
#include <semspace/io/detail/header_signs.hpp>
#include <semspace/io/detail/row_reader.hpp>
#include <semspace/io/detail/table_layout.hpp>

// Finds a table's header, then places the columns: by number, by name, or else by position.
namespace semspace::detail {

using Columns = std::span<const Column>;

/// The required columns that have no place, less those with a fallback if `may_fall_back`.
inline std::vector<std::size_t> missing_columns(Columns columns, const ColumnPositions& positions,
                                                bool may_fall_back = true) {
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool falls_back = may_fall_back && !columns[i].fallback.empty();
    if (columns[i].required && !positions[i] && !falls_back) missing.push_back(i);
  }
  return missing;
}

inline std::size_t count_placed(const ColumnPositions& positions) {
  return std::ranges::count_if(positions, [](auto at) { return at.has_value(); });
}

/// A comment that names the columns. "# child parent" does, and "# from child to parent" does not.
inline std::optional<SampleRow> header_in_comment(const RowReader& rows, Columns columns) {
  for (SampleRow row : rows.comments()) {
    std::string_view text = row.text;
    text.remove_prefix(std::min(text.find_first_not_of("#% "), text.size()));
    RecordSplitter splitter(row.cells.size() > 1 ? rows.separator() : " ", rows.options.quotes);
    splitter.take(text);
    row.cells.assign(splitter.cells().begin(), splitter.cells().end());
    const auto named = match_names(columns, row.cells, rows.options.columns.empty());
    const bool is_prose =
        splitter.separator() == " " && std::ranges::max(named) >= count_placed(named);
    const bool fits =
        rows.sample().empty() || rows.sample().back().cells.size() == row.cells.size();
    if (fits && !is_prose && missing_columns(columns, named).empty()) return row;
  }
  return std::nullopt;
}

/// A row that names only some columns is the header if it has no number, no cell of it recurs, and
/// it has a second name, a later column's main name in its place, or another sign of a header.
inline bool is_partial_header(const RowReader& rows, Columns columns, std::size_t i) {
  const SampleRow& row = rows.sample()[i];
  const auto named = count_placed(match_names(columns, row.cells, rows.options.columns.empty()));
  if (named == 0 || row.filled() < 2 || std::ranges::any_of(row.cells, is_number)) return false;
  std::vector<std::size_t> filled(std::min(row.cells.size(), TableLayout::most_candidates));
  std::iota(filled.begin(), filled.end(), 0);
  std::erase_if(filled, [&](std::size_t at) { return row[at].empty(); });
  HeaderSigns signs(row, rows.sample().subspan(i + 1), filled);
  for (const SampleRow& other : rows.sample()) signs.note(other.cells);
  bool has_own_name = false;
  for (std::size_t at = 1; at < columns.size(); ++at)
    has_own_name = has_own_name || column_key(row[at]) == column_key(columns[at].names[0]);
  return !signs.is_data() && (named >= 2 || has_own_name || !signs.sign().empty());
}

/// The header, among the first rows. Only shorter rows, which are titles, may stand above it.
inline std::optional<SampleRow> find_header(const RowReader& rows, Columns columns) {
  const SampleRows sample = rows.sample();
  std::size_t widest = 0;
  for (std::size_t i = 0, full_rows = 0; i < sample.size() && full_rows < 5; ++i) {
    if (sample[i].filled() > sample[widest].filled()) widest = i;
    if (sample[i].filled() >= rows.needed()) ++full_rows;
    if (!missing_columns(columns, match_names(columns, sample[i].cells), false).empty()) continue;
    if (widest == i) return sample[i];
    throw ParseError(rows.name(), sample[i].line,
                     "this looks like a header, but a row above it looks like data. If it is one, "
                     "set the skip_lines option to " +
                         std::to_string(sample[i].line - 1) +
                         "; if not, set the header option to false");
  }
  if (auto comment = header_in_comment(rows, columns)) return comment;
  if (sample.empty() || (rows.options.header == true && rows.options.columns.empty())) return {};
  for (std::size_t i = widest + 1; i-- > 0;) {  // A header may leave its first cell empty.
    if (sample[i].filled() + 1 >= sample[widest].filled() && is_partial_header(rows, columns, i))
      return sample[i];
  }
  return std::nullopt;
}

/// With no known header below it, a lone cell is a title only if an empty row sets it apart.
inline SampleRows without_titles(SampleRows rows, bool has_header) {
  while (rows.size() > 1 && rows[0].filled() == 1 &&
         (rows[1].line > rows[0].line + 1 || (has_header && !rows[0][0].empty()))) {
    rows = rows.subspan(1);
  }
  return rows;
}

/// R writes a name before each row, quoted or counted, and nothing above them.
inline bool has_row_names(const TableLayout& layout, bool has_commas) {
  std::size_t number = 0;
  const auto has_name = [&](const SampleRow& row) {
    const bool is_counted = row[0] == std::to_string(++number) && !has_commas;
    return row.cells.size() == layout.header.cells.size() + 1 && !row.cells.back().empty() &&
           (is_counted || (row.text.starts_with('"') && layout.header.text.starts_with('"')));
  };
  return std::ranges::all_of(layout.records, has_name) && number > 0 &&
         layout.values(0).size() == number;
}

inline void place_by_number(TableLayout& layout, Columns columns, const std::vector<int>& numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] > 0) layout.positions[i] = numbers[i] - 1;
    if (numbers[i] > 0) layout.width = std::max<std::size_t>(layout.width, numbers[i]);
  }
  if (missing_columns(columns, layout.positions).empty()) return;
  throw InvalidArgument("the column_numbers option needs a number, from 1, for each needed column");
}

inline void place_by_position(TableLayout& layout, Columns columns, bool has_blanks) {
  const auto is_filled = [&](std::size_t at) {
    return std::ranges::any_of(layout.records, [&](const auto& row) { return !row[at].empty(); });
  };
  std::size_t at = 0;
  while (at + 2 < std::min(layout.width, TableLayout::most_candidates) && !is_filled(at)) ++at;
  const bool has_two_cells = !is_filled(at + 2);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool is_there =
        at < layout.width && is_filled(at) &&
        (columns[i].kind != CellKind::number_or_empty || layout.values(at).are_mostly_numbers());
    if (columns[i].required ? columns[i].fallback.empty() || !has_two_cells : is_there)
      layout.positions[i] = at++;
  }
  // Between blanks, an extra word is more likely the rest of a label. After a trailing delimiter, a
  // value further down must not go unseen.
  if (at >= layout.width ||
      (has_blanks ? !layout.values(at).are_numbers() : at + 1 == layout.width && !is_filled(at)))
    layout.width = at;
}

inline void place_by_name(TableLayout& layout, Columns columns, bool loosely) {
  layout.positions = match_names(columns, layout.header.cells);
  if (loosely && !missing_columns(columns, layout.positions, false).empty())
    layout.positions = match_names(columns, layout.header.cells, true);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    auto& at = layout.positions[i];
    if (at &&
        std::ranges::count(layout.header.cells, column_key(layout.header[*at]), column_key) > 1) {
      layout.refuse("two columns are called " + excerpt(layout.header[*at]) +
                    "; choose one in the column_numbers option");
    }
    const bool may_be_words = columns[i].kind == CellKind::number_or_empty && !columns[i].required;
    if (at && may_be_words && !layout.values(*at).are_mostly_numbers()) at.reset();
  }
}

/// The columns that a header leaves unnamed are its other ones, if there are just enough.
inline void place_the_rest(TableLayout& layout, Columns columns) {
  const auto missing = missing_columns(columns, layout.positions);
  auto spare = layout.unused();
  std::erase_if(spare, [&](auto at) { return is_bookkeeping(layout.header[at]); });
  if (spare.size() > missing.size())
    std::erase_if(spare, [&](auto at) { return !is_id(layout.header[at]); });
  for (std::size_t i = 0; i < spare.size() && spare.size() == missing.size(); ++i) {
    const bool takes_numbers = columns[missing[i]].kind >= CellKind::number;
    if (takes_numbers || !layout.values(spare[i]).has_fraction())
      layout.positions[missing[i]] = spare[i];
  }
}

/// Giving every row the default would be silently wrong if another column holds the values.
inline void refuse_unused_values(const TableLayout& layout, Columns columns) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool is_value = columns[i].kind == CellKind::number;
    if (layout.positions[i] || (!is_value && columns[i].fallback.empty())) continue;
    for (const std::size_t at : layout.unused()) {
      const ColumnValues values = layout.values(at);
      const bool is_key =
          is_bookkeeping(layout.header[at]) || (is_id(layout.header[at]) && !values.has_fraction());
      if (is_key || values.size() == 0 || values.are_mostly_numbers() != is_value) continue;
      auto with_it = layout.positions;
      with_it[i] = at;
      layout.refuse("the " + layout.called(at) + " may hold the " + columns[i].names.at(0),
                    {{"so", with_it}, {"not", layout.positions}});
    }
  }
}

inline TableLayout find_layout(const RowReader& rows, Columns columns) {
  const TableOptions& options = rows.options;
  TableLayout layout{.source = rows.name(),
                     .records = rows.sample(),
                     .positions = ColumnPositions(columns.size())};
  const auto is_named = [](const Column& column) { return !column.names.empty(); };
  const bool has_names =
      options.header != false && !columns.empty() && std::ranges::all_of(columns, is_named);
  const auto named = has_names ? find_header(rows, columns) : std::nullopt;
  if (!named && columns.size() > 1)
    layout.records = without_titles(layout.records, options.header == true);
  const bool has_header = options.header.value_or(!options.columns.empty());
  if (named || (has_header && !layout.records.empty()))
    layout.header = named ? *named : layout.records[0];
  while (!layout.records.empty() && layout.records[0].line <= layout.header.line)
    layout.records = layout.records.subspan(1);
  if (named && has_row_names(layout, rows.separator() == ","))
    layout.header.cells.emplace(layout.header.cells.begin());
  layout.width = layout.header.cells.size();
  for (std::size_t i = 0; layout.width < 2 && i < std::min<std::size_t>(layout.records.size(), 2);
       ++i) {
    layout.width = layout.records[i].cells.size();  // A root's row may lack its delimiter.
  }

  const auto citing = std::ranges::find_if(
      columns, [](const auto& column) { return column.refers_to.has_value(); });
  const bool is_free = options.columns.empty() && options.column_numbers.empty();
  if (!options.column_numbers.empty()) {
    place_by_number(layout, columns, options.column_numbers);
  } else if (named || !is_free) {
    place_by_name(layout, columns, is_free);
  } else {
    place_by_position(layout, columns, rows.separator() == " ");
  }
  if (is_free && citing != columns.end())
    follow_references(layout, *citing->refers_to, citing - columns.begin());
  if (is_free && named && citing == columns.end()) place_the_rest(layout, columns);
  if (const auto missing = missing_columns(columns, layout.positions); !missing.empty()) {
    layout.refuse("the header has no column called " + list_names(columns[missing[0]]) + "; " +
                  ask_for_names(columns));
  }
  if (is_free && named) refuse_unused_values(layout, columns);
  return layout;
}

}  // namespace semspace::detail
