#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/row_reader.hpp>
#include <semspace/io/detail/table_sample.hpp>

namespace semspace::detail {

/// Reads a table's numbers, holding them all to one decimal mark: the first that it meets.
/// "1,234" between tabs, or "1.234" between semicolons, could also be a thousand and more, so it
/// stands only if another number settles the matter.
class TableNumbers {
 public:
  TableNumbers(char delimiter, std::optional<char> mark)
      : usual_mark_(delimiter == ';' ? ',' : '.'), mark_(mark), settled_(mark.has_value()) {}

  /// False if `cell` is no finite number.
  bool parse(std::string_view cell, const RowReader& rows, double& value) {
    if (!cell.empty() && parse_leading_number(cell, value) == cell.size()) {
      if (!settled_ || mark_ != '.') note_mark('.', cell, rows);
      return true;
    }
    const auto parsed = cell_number(cell);
    if (parsed) note_mark(cell.find(',') == std::string_view::npos ? '.' : ',', trim(cell), rows);
    value = parsed.value_or(0);
    return parsed.has_value();
  }

  /// Call at the end of the table.
  void check_settled(const std::string& source) const {
    if (settled_ || !mark_) return;
    throw ParseError(source, first_line_,
                     excerpt(first_cell_) +
                         " could hold a decimal mark or a thousands separator; set the "
                         "decimal_mark option to " +
                         *mark_ + " if it is a decimal, or save the table without separators");
  }

 private:
  void note_mark(char mark, std::string_view cell, const RowReader& rows) {
    const std::size_t position = cell.find(mark);
    if (position == std::string_view::npos) return;
    if (!mark_) {
      mark_ = mark;
      first_cell_ = cell;
      first_line_ = rows.line_number();
    }
    if (mark != *mark_) {
      rows.fail(excerpt(cell) + " does not fit this table's decimal mark, '" + *mark_ +
                "'; use one mark and no thousands separators");
    }
    settled_ = settled_ || mark == usual_mark_ || !could_be_thousands(cell, position);
  }

  static bool could_be_thousands(std::string_view cell, std::size_t position) {
    const std::size_t sign = cell[0] == '-' || cell[0] == '+' ? 1 : 0;
    const auto before = cell.substr(sign, position - sign);
    const auto after = cell.substr(position + 1);
    return !before.empty() && before.size() <= 3 && before[0] != '0' && after.size() == 3 &&
           std::ranges::all_of(after, is_digit);
  }

  char usual_mark_;
  std::optional<char> mark_;
  bool settled_;
  std::string first_cell_;
  std::size_t first_line_ = 0;
};

}  // namespace semspace::detail
