#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <semspace/io/read_report.hpp>

namespace semspace {

/// Overrides for a table's layout. Whatever is left unset is worked out from the first rows.
struct TableOptions {
  /// The header's names for the reader's columns, in the reader's order. An empty name, or a
  /// shorter list, keeps the documented names for the rest.
  std::vector<std::string> columns{};
  /// The same by number, counted from 1, with or without a header. An optional column that gets 0,
  /// or no number, is not read.
  std::vector<int> column_numbers{};
  /// Whether there is a header. If true and its names are unknown, columns go by position.
  std::optional<bool> header{};
  /// ' ' stands for any run of spaces and tabs.
  std::optional<char> delimiter{};
  /// '.' or ','.
  std::optional<char> decimal_mark{};
  /// Lines to pass over before anything else.
  int skip_lines = 0;
  /// Whether a cell that starts with '"' is quoted, as in RFC 4180, and the apostrophe in
  /// `'=1+1` is a guard against spreadsheets. If false, both are part of the label.
  bool quotes = true;
  /// Accept rows wider than the first. Off, since a delimiter inside a label looks the same.
  bool allow_extra_cells = false;
  /// Whether a line that starts with '#' or '%' may be a comment.
  bool comments = true;
  /// Makes a hierarchy's rows paths from the root, such as "Garden/Tools". With the delimiter, or
  /// "tab", each column is a level. Paths with '>' are recognised without it.
  std::string path_separator{};
  ReadReport* report = nullptr;
};

struct WriteTableOptions {
  /// Puts an apostrophe before a label that a spreadsheet would run as a formula, such as "=1+1"
  /// or "@home". This library's readers take it off again.
  bool guard_formulas = true;
  int threads = 0;  ///< 0 uses every core.
};

/// An optional `number_or_empty` column is passed over if it holds words.
enum class CellKind : std::uint8_t { label, label_or_empty, number, number_or_empty };

/// A column that a reader wants. Without a header, columns are taken in the order asked for, so
/// optional ones come last.
struct Column {
  /// What a header may call it, best first. Case, spaces, punctuation and a bracketed suffix such
  /// as "(kg)" do not matter.
  std::vector<std::string> names{};
  CellKind kind = CellKind::label;
  bool required = true;
  /// The column whose labels this one cites, as a parent does a child's. That column is then the
  /// one in which these cells occur, where the names leave it open.
  std::optional<std::size_t> refers_to{};
  /// If not empty, a required column may be absent, and each of its cells then holds this.
  std::string fallback{};
};

}  // namespace semspace
