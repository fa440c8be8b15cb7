#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/io/detail/column_names.hpp>
#include <semspace/io/detail/header_signs.hpp>
#include <semspace/io/detail/row_reader.hpp>
#include <semspace/io/detail/table_sample.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace::detail {

struct TableLayout {
  ColumnPositions positions{};
  /// Cells past this many must be empty.
  std::size_t width = 0;
  /// No cells, if there is none.
  SampleRow header{};
  /// The sample's rows from the first record on.
  SampleRows records{};

  /// The option that would take the reader's columns from these places.
  [[nodiscard]] std::string option_for(ColumnPositions places) const {
    while (!places.empty() && !places.back()) places.pop_back();
    std::string names;
    std::string numbers;
    bool has_names = true;
    for (const auto& at : places) {
      const std::string name(at ? header[*at] : "");
      has_names = has_names && !name.empty() && name.find_first_of(",\n") == std::string::npos;
      names += (numbers.empty() ? "" : ",") + name;
      numbers += (numbers.empty() ? "" : ",") + std::to_string(at ? *at + 1 : 0);
    }
    return has_names ? "set the columns option to " + excerpt(names, names.size())
                     : "set the column_numbers option to " + numbers;
  }

  /// How a message calls a column.
  [[nodiscard]] std::string called(std::size_t at) const {
    return "column " + (header[at].empty() ? std::to_string(at + 1) : excerpt(header[at]));
  }

  /// The places of the cells that are read as labels.
  [[nodiscard]] std::vector<std::size_t> labels(std::span<const Column> columns) const {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (positions[i] && columns[i].kind < CellKind::number) places.push_back(*positions[i]);
    }
    return places;
  }
};

/// Finds a table's header, and places the columns by their names and by what they hold.
class LayoutFinder : TableLayout {
 public:
  LayoutFinder(const RowReader& rows, std::span<const Column> columns)
      : rows_(rows), options_(rows.options), columns_(columns) {}

  TableLayout find() {
    const bool has_names =
        std::ranges::none_of(columns_, [](const Column& column) { return column.names.empty(); });
    const bool is_named = has_names && options_.header != false && find_header();
    positions.resize(columns_.size());
    if (!is_named) {
      skip_titles();
      if (options_.header == true && !records.empty()) take_header(records[0], records.subspan(1));
    }
    if (!options_.column_numbers.empty()) {
      place_by_number();
    } else if (is_named) {
      place_unnamed();
    } else if (!options_.columns.empty()) {
      refuse_missing(rows_.sample().empty() ? header : rows_.sample()[0]);
    } else {
      place_by_position();
    }
    if (options_.columns.empty() && options_.column_numbers.empty()) follow_references();
    return static_cast<const TableLayout&>(*this);
  }

 private:
  /// Columns past this many are used only by name or number.
  static constexpr std::size_t most_candidates = 100;

  [[nodiscard]] const Column* first_missing() const {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].required && !positions[i]) return &columns_[i];
    }
    return nullptr;
  }

  [[nodiscard]] std::size_t count_placed() const {
    return positions.size() -
           static_cast<std::size_t>(std::ranges::count(positions, std::optional<std::size_t>()));
  }

  [[nodiscard]] std::vector<std::size_t> unused() const {
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < std::min(width, most_candidates); ++at) {
      if (std::ranges::count(positions, std::optional(at)) == 0) places.push_back(at);
    }
    return places;
  }

  // Only shorter rows, which are titles, may stand above a header.
  bool find_header() {
    const SampleRows sample = rows_.sample();
    const auto required = std::ranges::count(columns_, true, &Column::required);
    std::size_t widest = 0;
    for (std::size_t i = 0, full_rows = 0; i < sample.size() && full_rows < 5; ++i) {
      if (sample[i].filled() > sample[widest].filled()) widest = i;
      if (std::cmp_greater_equal(sample[i].filled(), required)) ++full_rows;
      positions = match_names(columns_, sample[i].cells);
      if (first_missing() != nullptr || count_placed() == 0) continue;
      if (widest == i) return take_header(sample[i], sample.subspan(i + 1));
      refuse(sample[i].line,
             "this looks like a header, but line " + std::to_string(sample[widest].line) +
                 " above it looks like data. If it is one, set the skip_lines option to " +
                 std::to_string(sample[i].line - 1) + "; if not, set the header option to false");
    }
    if (std::ranges::any_of(rows_.comments(), [&](const auto& row) { return take_comment(row); }))
      return true;
    if (sample.empty() || (options_.header == true && options_.columns.empty())) return false;
    // A header may leave the column of row numbers unnamed.
    for (std::size_t i = widest + 1; i-- > 0;) {
      if (sample[i].filled() + 1 >= sample[widest].filled() && names_some_columns(i))
        return take_header(sample[i], sample.subspan(i + 1));
    }
    return false;
  }

  // Such a row is the header if no cell of it is a number or recurs, and something else agrees.
  bool names_some_columns(std::size_t i) {
    const SampleRow& row = rows_.sample()[i];
    const SampleRows below = rows_.sample().subspan(i + 1);
    positions = match_names(columns_, row.cells, options_.columns.empty());
    if (count_placed() == 0 || row.filled() < 2 || std::ranges::any_of(row.cells, is_number))
      return false;
    std::vector<std::size_t> filled;
    for (std::size_t at = 0; at < std::min(row.cells.size(), most_candidates); ++at) {
      if (!row[at].empty()) filled.push_back(at);
    }
    HeaderSigns signs(row, below, filled);
    for (const SampleRow& other : rows_.sample()) signs.note(other.cells);
    return !signs.is_data() && (count_placed() >= 2 || !signs.sign().empty());
  }

  // "# child parent" is a header, and "# from child to parent" is not.
  bool take_comment(SampleRow row) {
    auto text = std::string_view(row.text).substr(
        std::min(row.text.find_first_not_of("#% "), row.text.size()));
    RecordSplitter splitter(row.cells.size() > 1 ? rows_.separator() : " ", options_.quotes);
    splitter.take(text);
    row.cells.assign(splitter.cells().begin(), splitter.cells().end());
    positions = match_names(columns_, row.cells, options_.columns.empty());
    const SampleRows sample = rows_.sample();
    const bool is_prose =
        splitter.separator() == " " && std::ranges::max(positions) >= count_placed();
    const bool fits = sample.empty() ||
                      std::ranges::count(sample, row.cells.size(),
                                         [](const auto& other) { return other.cells.size(); }) > 0;
    if (first_missing() != nullptr || count_placed() == 0 || is_prose || !fits) return false;
    return take_header(row, sample);
  }

  bool take_header(const SampleRow& row, SampleRows below) {
    header = row;
    records = below;
    // R writes a name before each row, quoted or counted, and nothing above them.
    const auto has_row_name = [&](const SampleRow& record) {
      return record.cells.size() == row.cells.size() + 1 && !record.cells.back().empty() &&
             (record.text.starts_with('"')
                  ? row.text.starts_with('"')
                  : rows_.separator() != "," &&
                        record[0] == std::to_string(&record - below.data() + 1));
    };
    if (std::ranges::all_of(below, has_row_name) && !below.empty() &&
        ColumnValues(below, 0).size() == below.size()) {
      header.cells.emplace(header.cells.begin());
      for (auto& at : positions) at = at ? std::optional(*at + 1) : at;
    }
    width = header.cells.size();
    return true;
  }

  // With no known header below it, a lone cell is a title only if an empty row sets it apart.
  void skip_titles() {
    records = rows_.sample();
    while (records.size() > 1 && columns_.size() > 1 && records[0].filled() == 1 &&
           (records[1].line > records[0].line + 1 ||
            (options_.header == true && !records[0][0].empty()))) {
      records = records.subspan(1);
    }
    // A root's row may lack its last delimiter.
    for (const SampleRow& row : records.first(std::min<std::size_t>(records.size(), 2))) {
      if (width < 2) width = row.cells.size();
    }
  }

  void place_by_number() {
    positions.assign(columns_.size(), std::nullopt);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const int number = i < options_.column_numbers.size() ? options_.column_numbers[i] : 0;
      if (number > 0) positions[i] = number - 1;
      if (number > 0 || !columns_[i].required || !columns_[i].fallback.empty()) continue;
      throw InvalidArgument("the column_numbers option needs a number, from 1, in place " +
                            std::to_string(i + 1));
    }
    width = std::max(width, std::ranges::max(positions).value_or(0) + 1);
  }

  void place_by_position() {
    const auto is_filled = [&](std::size_t at) {
      return std::ranges::any_of(records, [&](const SampleRow& row) { return !row[at].empty(); });
    };
    const auto holds_numbers = [&](std::size_t at) {
      return ColumnValues(records, at).are_mostly_numbers();
    };
    std::size_t at = 0;
    while (at + 2 < std::min(width, most_candidates) && !is_filled(at)) ++at;
    const bool has_two_cells = width == at + 2 || (width == at + 3 && !is_filled(at + 2));
    positions.assign(columns_.size(), std::nullopt);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      if (column.required ? column.fallback.empty() || !has_two_cells
                          : at < width && is_filled(at) &&
                                (column.kind != CellKind::number_or_empty || holds_numbers(at))) {
        positions[i] = at++;
      }
    }
    // Between blanks, an extra word is more likely the rest of a label. After a trailing
    // delimiter, a value further down must not go unseen.
    const bool is_last =
        at >= width || !is_filled(at) || (rows_.separator() == " " && !holds_numbers(at));
    if (is_last && (at + 1 >= width || rows_.separator() == " ")) width = at;
  }

  // The columns that a header leaves unnamed are its other ones, if there are just enough.
  void place_unnamed() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!positions[i]) continue;
      if (std::ranges::count(header.cells, column_key(header[*positions[i]]), column_key) > 1) {
        refuse(header.line, "two columns are called " + excerpt(header[*positions[i]]) +
                                "; choose one in the column_numbers option");
      }
      if (columns_[i].kind == CellKind::number_or_empty && !columns_[i].required &&
          !ColumnValues(records, *positions[i]).are_mostly_numbers())
        positions[i].reset();
    }
    std::vector<std::size_t> missing;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].required && columns_[i].fallback.empty() && !positions[i])
        missing.push_back(i);
    }
    if (!missing.empty()) {
      auto spare = unused();
      std::erase_if(spare, [&](auto at) { return is_bookkeeping(header[at]); });
      if (spare.size() > missing.size())
        std::erase_if(spare, [&](auto at) { return !is_id(header[at]); });
      if (!options_.columns.empty()) refuse_missing(header);
      if (std::ranges::any_of(columns_,
                              [](const Column& column) { return column.refers_to.has_value(); }))
        return;
      if (spare.size() != missing.size()) refuse_missing(header);
      for (std::size_t i = 0; i < spare.size(); ++i) {
        const bool is_label = columns_[missing[i]].kind < CellKind::number;
        if (is_label && ColumnValues(records, spare[i]).has_fraction()) refuse_missing(header);
        positions[missing[i]] = spare[i];
      }
    }
    if (options_.columns.empty()) refuse_unused_values();
  }

  // Giving every row the default would be silently wrong if another column holds the values.
  void refuse_unused_values() const {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const bool is_value = columns_[i].kind == CellKind::number;
      if (positions[i] || (!is_value && columns_[i].fallback.empty())) continue;
      for (const std::size_t at : unused()) {
        const ColumnValues values(records, at);
        if (is_bookkeeping(header[at]) || values.size() == 0 ||
            values.are_mostly_numbers() != is_value ||
            (is_id(header[at]) && !values.has_fraction())) {
          continue;
        }
        auto with_it = positions;
        with_it[i] = at;
        refuse(header.line, "the " + called(at) + " may hold the " + columns_[i].names.at(0) +
                                ". If so, " + option_for(with_it) + "; if not, " +
                                option_for(positions));
      }
    }
  }

  void follow_references() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!columns_[i].refers_to) continue;
      auto& child = positions[*columns_[i].refers_to];
      if (child && (!positions[i] || header.cells.empty())) find_parents(*child, i);
      if (positions[i]) find_children(*columns_[i].refers_to, *positions[i]);
      if (first_missing() != nullptr) refuse_missing(header);
    }
  }

  void find_parents(std::size_t child, std::size_t column) {
    const auto others = unused();
    if (others.empty() && std::ranges::max(positions) == positions[column]) return;
    const ColumnValues children(records, child);
    const auto cites = [&](std::size_t at) {
      return ColumnValues(records, at).found_in(children) > 0;
    };
    if (!positions[column]) {
      if (std::ranges::count_if(others, cites) == 1)
        positions[column] = *std::ranges::find_if(others, cites);
      return;
    }
    // Small numbers meet by chance.
    const ColumnValues parents(records, *positions[column]);
    if (cites(*positions[column]) || (children.are_numbers() && parents.are_numbers())) return;
    for (std::size_t at = *positions[column] + 1; at < std::min(width, most_candidates); ++at) {
      if (cites(at))
        refuse_reading("no parent occurs as a child, but the cells of " + called(at) + " do",
                       {child, at});
    }
  }

  // The child is the column in which the parents occur, or failing that, one that is like them.
  void find_children(std::size_t column, std::size_t parent) {
    auto& child = positions[column];
    const auto others = unused();
    if (others.empty()) return;
    const ColumnValues parents(records, parent);
    const ColumnValues named(child ? records : SampleRows(), child.value_or(0));
    const auto is_alike = [&](const ColumnValues& values) {
      return values.size() > 0 && values.are_numbers() == parents.are_numbers();
    };
    const std::string key = child ? column_key(header[*child]) : "id";
    const bool is_vague = key == "id" || key == "name" || key == "node";
    std::optional<std::size_t> rival;
    std::size_t best = 0;
    for (const std::size_t at : others) {
      const ColumnValues values(records, at);
      if (is_vague && !header[at].empty() &&
          column_key(header[parent]) == "parent" + column_key(header[at])) {
        child = at;
        return;
      }
      const std::size_t found = parents.found_in(values);
      const bool is_key = is_id(header[at]) || column_key(header[at]) == "name";
      const bool is_better = is_alike(named)
                                 ? found > 2 * parents.found_in(named) &&
                                       (!parents.are_numbers() || found == parents.size())
                                 : is_alike(values) && (found > 0 || is_key);
      if (!is_better || 4 * values.size() < 3 * named.size() ||
          (header[at].empty() && !header.cells.empty()))
        continue;
      const std::size_t score = 1 + 2 * found + (is_key ? 1 : 0);
      if (score > best) rival = at;
      best = std::max(best, score);
    }
    if (!rival) return;
    const bool may_be_chance = parents.are_numbers() && is_alike(named);
    const bool pairs_up =
        is_id(header[*rival]) && (is_vague || (is_id(header[parent]) && !key.ends_with("id")));
    if (may_be_chance && !is_vague) return;
    if (!pairs_up && (may_be_chance || !is_vague)) {
      refuse_reading("the parents in " + called(parent) + " are more like " + called(*rival) +
                         " than " + called(*child),
                     {rival, parent});
    }
    child = rival;
  }

  [[noreturn]] void refuse_reading(const std::string& cause, const ColumnPositions& other) const {
    refuse(records[0].line, cause + ". To read it so, " + option_for(other) + "; otherwise " +
                                option_for({positions[0], positions[1]}));
  }

  [[noreturn]] void refuse_missing(const SampleRow& row) {
    if (header.cells.empty()) positions = match_names(columns_, row.cells);
    std::string names;
    for (const auto& name : (first_missing() != nullptr ? *first_missing() : columns_[0]).names) {
      names += (names.empty() ? "" : " or ") + excerpt(name);
    }
    refuse(row.line, "the header has no column called " + names + "; " + ask_for_names(columns_));
  }

  [[noreturn]] void refuse(std::size_t line, const std::string& cause) const {
    throw ParseError(rows_.name(), line, cause);
  }

  const RowReader& rows_;
  const TableOptions& options_;
  std::span<const Column> columns_;
};

}  // namespace semspace::detail
