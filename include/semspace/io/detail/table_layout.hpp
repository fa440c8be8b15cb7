#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/io/detail/column_names.hpp>
#include <semspace/io/detail/table_sample.hpp>

namespace semspace::detail {

/// One way to read a table that is in doubt.
struct Reading {
  std::string when;
  ColumnPositions positions;
};

/// Where a table's header and columns are.
struct TableLayout {
  /// Columns past this many are used only by name or number.
  static constexpr std::size_t most_candidates = 100;

  std::string source{};
  SampleRow header{};    ///< No cells, if there is none.
  SampleRows records{};  ///< The sample, from the first record on.
  ColumnPositions positions{};
  std::size_t width = 0;  ///< Cells past this many must be empty.

  [[nodiscard]] ColumnValues values(std::size_t at) const { return {records, at}; }

  [[nodiscard]] std::string called(std::size_t at) const {
    return "column " + (header[at].empty() ? std::to_string(at + 1) : excerpt(header[at]));
  }

  [[nodiscard]] std::vector<std::size_t> unused() const {
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < std::min(width, most_candidates); ++at) {
      if (std::ranges::find(positions, std::optional(at)) == positions.end()) places.push_back(at);
    }
    return places;
  }

  /// Throws a `ParseError` that gives the option for each of the readings.
  [[noreturn]] void refuse(std::string cause, const std::vector<Reading>& readings = {},
                           std::size_t line = 0) const {
    for (const auto& [when, places] : readings) cause += ". If " + when + ", " + option_for(places);
    if (line == 0) line = header.cells.empty() && !records.empty() ? records[0].line : header.line;
    throw ParseError(source, line, cause);
  }

 private:
  [[nodiscard]] std::string option_for(ColumnPositions places) const {
    while (!places.back()) places.pop_back();
    std::string names;
    std::string numbers;
    bool has_names = true;
    for (const auto& at : places) {
      const std::string name(at ? header[*at] : "");
      has_names = has_names && !name.empty() && name.find_first_of(",\n") == std::string::npos;
      names += ',' + name;
      numbers += ',' + std::to_string(at ? *at + 1 : 0);
    }
    return has_names ? "set the columns option to " + excerpt(names.substr(1), names.size())
                     : "set the column_numbers option to " + numbers.substr(1);
  }
};

}  // namespace semspace::detail
