#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/core/types.hpp>
#include <semspace/io/detail/take_number.hpp>
#include <semspace/io/limits.hpp>

namespace semspace::detail {

/// A Matrix Market file's banner and size line.
struct MarketHeader {
  /// Values are listed column by column, without their positions.
  bool is_array = false;
  /// Positions are listed without values, which are all 1.
  bool is_pattern = false;
  /// The factor by which an entry is mirrored: 0 if general, 1 if symmetric, -1 if skew.
  int mirror = 0;
  Index rows = 0;
  Index cols = 0;
  Index entries = 0;
  std::size_t comment_lines = 0;
};

inline void read_market_banner(LineReader& lines, MarketHeader& header) {
  if (!lines.next()) throw FileError(lines.name() + " holds no matrix: it is empty");
  const std::string lowered = ascii_lowercase(lines.line());
  std::string_view banner = lowered;
  // Some writers begin with a single per cent sign.
  if (const auto first = take_word(banner); first != "%%matrixmarket" && first != "%matrixmarket") {
    lines.fail("expected the banner %%MatrixMarket, found " + excerpt(lines.line()));
  }
  const auto take_one_of = [&](std::initializer_list<std::string_view> known) {
    const auto word = take_word(banner);
    if (std::ranges::find(known, word) != known.end()) return word;
    std::string choices;
    for (const auto choice : known)
      choices += (choices.empty() ? "" : " or ") + std::string(choice);
    lines.fail("the banner has " + excerpt(word) + " where only " + choices + " can be read");
  };
  take_one_of({"matrix"});
  header.is_array = take_one_of({"coordinate", "array"}) == "array";
  header.is_pattern =
      take_one_of({"real", "double", "integer", "unsigned-integer", "pattern"}) == "pattern";
  const auto symmetry = take_one_of({"general", "symmetric", "skew-symmetric", "hermitian"});
  if (symmetry != "general") header.mirror = symmetry == "skew-symmetric" ? -1 : 1;
  if (header.is_array && header.is_pattern) lines.fail("an array cannot be a pattern");
}

/// Leaves `lines` at the size line. A size that the rest of the file cannot hold is refused.
inline MarketHeader read_market_header(LineReader& lines, Index max_empty) {
  MarketHeader header;
  read_market_banner(lines, header);
  for (;; ++header.comment_lines) {
    if (!lines.next()) lines.fail("the file ends before the matrix's size");
    if (!trim(lines.line()).starts_with('%')) break;
  }
  auto sizes = lines.line();
  const auto limited = [&](std::string_view what, std::uint64_t count, std::uint64_t limit) {
    check_limit(lines.name(), lines.line_number(), what, count, limit);
    return static_cast<Index>(count);
  };
  std::uint64_t rows = 0;
  std::uint64_t cols = 0;
  std::uint64_t entries = 0;
  if (!take_number(sizes, rows) || !take_number(sizes, cols) ||
      !(header.is_array || take_number(sizes, entries)) || !trim(sizes).empty()) {
    lines.fail("expected the matrix's size, found " + excerpt(lines.line()));
  }
  header.rows = limited("rows", rows, max_file_rows);
  header.cols = limited("columns", cols, max_file_rows);
  if (header.mirror != 0 && rows != cols) lines.fail("a symmetric matrix must be square");
  if (header.is_array) {
    const std::uint64_t diagonal = header.mirror == 1 ? rows : 0;
    entries = header.mirror == 0 ? rows * cols : rows * (rows - 1) / 2 + diagonal;
  }
  header.entries = limited("entries", entries, max_file_rows);
  if (header.mirror != 0 && !header.is_array) {
    limited("entries or more once mirrored", 2 * entries - std::min(rows, entries), max_file_rows);
  }

  const std::uint64_t least_entry_bytes = header.is_array ? 2 : 4;
  if (const auto left = lines.remaining(); left && entries * least_entry_bytes > *left + 1) {
    lines.fail("the header promises " + std::to_string(entries) + " entries, but only " +
               std::to_string(*left) + " bytes follow");
  }
  limited("rows or columns that must be empty (see the max_empty option)",
          std::max({rows, cols, 2 * entries}) - 2 * entries, static_cast<std::uint64_t>(max_empty));
  return header;
}

}  // namespace semspace::detail
