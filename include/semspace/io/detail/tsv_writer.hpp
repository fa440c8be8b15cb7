#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/record_splitter.hpp>
#include <semspace/io/detail/writable.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace::detail {

/// Whether a formula follows a comma or a semicolon, at which a spreadsheet may split a bare cell.
constexpr bool hides_formula(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] == ',' || text[at] == ';') && starts_formula(text.substr(at + 1))) return true;
  }
  return false;
}

/// Each label as a cell that `RecordReader` reads back exactly. A cell is quoted if its row could
/// otherwise be taken for a comment, or for the header by its `column_name`.
template <LabelType Label>
LabelIndex<std::string> tsv_cells(const LabelIndex<Label>& labels, std::string_view column_name,
                                  const WriteTableOptions& options) {
  return writable_labels(labels, [&](std::string& text) {
    require_utf8(text);
    if (options.guard_formulas && starts_formula(text) && !parse_number<double>(text)) {
      text.insert(0, 1, '\'');
    }
    const bool is_plain =
        std::ranges::none_of(text, [](char c) { return c == '\t' || c == '"'; }) &&
        trim_cell(text) == text && text != column_name && !text.starts_with('#') &&
        !text.starts_with('%') && !(options.guard_formulas && hides_formula(text));
    if (is_plain) return;
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    text = quoted + '"';
  });
}

}  // namespace semspace::detail
