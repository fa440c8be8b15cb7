#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace::detail {

/// For each column that a reader wants, the cell that holds it.
using ColumnPositions = std::vector<std::optional<std::size_t>>;

/// "Word 1", "word_1" and "WORD1" are one name.
inline std::string column_key(std::string_view name) {
  std::string key = ascii_lowercase(name);
  std::erase_if(key, [](char c) {
    return static_cast<unsigned char>(c) < 0x80 && !is_digit(c) && (c < 'a' || c > 'z');
  });
  return key.empty() ? std::string(name) : key;
}

/// The name of a column that numbers or dates the rows, and so holds neither labels nor values.
inline bool is_bookkeeping(std::string_view name) {
  const std::string key = column_key(name);
  return key.empty() || key == "id" || key == "index" || key == "year" ||
         key.starts_with("unnamed") || key.starts_with("timestamp") || key.ends_with("timestamp") ||
         key == "date";
}

inline bool is_id(std::string_view name) { return column_key(name).ends_with("id"); }

inline std::string list_names(const Column& column) {
  std::string names;
  for (const auto& name : column.names) names += (names.empty() ? "" : " or ") + excerpt(name);
  return names;
}

inline std::string ask_for_names(std::span<const Column> columns) {
  std::string wanted;
  for (const Column& column : columns) {
    wanted +=
        (wanted.empty() ? "" : ", ") + column.names.at(0) + (column.required ? "" : " (if any)");
  }
  return "give the header's names for " + wanted + ", in that order, in the columns option";
}

/// Looks the columns' names up in a row. No cell serves two columns. `loosely`, a label's name may
/// also begin a cell, as in "parent_code", and a number's may end one, as in "book_rating".
inline ColumnPositions match_names(std::span<const Column> columns,
                                   std::span<const std::string> cells, bool loosely = false) {
  ColumnPositions positions(columns.size());
  std::vector<std::string> keys(cells.size());
  std::vector<bool> taken(cells.size());
  const auto match = [&](auto fits) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      for (const auto& name : columns[column].names) {
        const std::string wanted = column_key(name);
        for (std::size_t at = 0; at < keys.size() && !positions[column]; ++at) {
          if (taken[at] || !fits(keys[at], wanted, columns[column].kind)) continue;
          positions[column] = at;
          taken[at] = true;
        }
      }
    }
  };
  for (const std::string_view suffix_starts : {"", "(["}) {
    std::ranges::transform(cells, keys.begin(), [&](std::string_view cell) {
      return column_key(cell.substr(0, cell.find_first_of(suffix_starts)));
    });
    match([](const auto& key, const auto& name, CellKind /*kind*/) { return key == name; });
  }
  match([&](const auto& key, const auto& name, CellKind kind) {
    return loosely && name.size() >= 4 &&
           (kind >= CellKind::number ? key.ends_with(name) : key.starts_with(name));
  });
  return positions;
}

}  // namespace semspace::detail
