#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace::detail {

/// For each column that a reader wants, the cell that holds it.
using ColumnPositions = std::vector<std::optional<std::size_t>>;

inline bool is_number(std::string_view cell) { return parse_number<double>(cell).has_value(); }

/// "Word 1", "word_1" and "WORD1" are one name.
inline std::string column_key(std::string_view name) {
  std::string key = ascii_lowercase(name);
  std::erase_if(key, [](char c) {
    return static_cast<unsigned char>(c) < 0x80 && !is_digit(c) && (c < 'a' || c > 'z');
  });
  return key.empty() ? std::string(name) : key;
}

/// Looks the columns' names up in a row. No cell serves two columns.
inline ColumnPositions match_names(std::span<const Column> columns,
                                   std::span<const std::string_view> cells) {
  ColumnPositions positions(columns.size());
  std::vector<std::optional<std::string>> keys(cells.size());
  for (const std::string_view suffix_starts : {"", "(["}) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const bool taken = std::ranges::find(positions, std::optional(i)) != positions.end();
      if (!taken) keys[i] = column_key(cells[i].substr(0, cells[i].find_first_of(suffix_starts)));
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
      for (const auto& name : columns[column].names) {
        const auto found = std::ranges::find(keys, std::optional(column_key(name)));
        if (positions[column] || found == keys.end()) continue;
        positions[column] = static_cast<std::size_t>(found - keys.begin());
        found->reset();
      }
    }
  }
  return positions;
}

/// A point for each reference that is among `labels`, and one if it is a number just when the label
/// in its own row is.
inline std::size_t likeness(std::span<const std::string> references,
                            std::span<const std::string> labels) {
  std::size_t points = 0;
  for (std::size_t row = 0; row < references.size(); ++row) {
    if (references[row].empty()) continue;
    if (std::ranges::find(labels, references[row]) != labels.end()) ++points;
    if (is_number(references[row]) == is_number(labels[row])) ++points;
  }
  return points;
}

}  // namespace semspace::detail
