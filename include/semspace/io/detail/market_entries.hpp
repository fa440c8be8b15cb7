#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/core/strings.hpp>
#include <semspace/io/detail/market_header.hpp>
#include <semspace/io/detail/text_rows.hpp>
#include <semspace/matrix/detail/assemble.hpp>

namespace semspace::detail {

/// Parses the line that starts `text` and removes it. Returns why it is no entry, or null.
inline const char* take_market_entry(std::string_view& text, const MarketHeader& header,
                                     Cell& cell) {
  cell = {.row = 1, .col = 1, .value = 1};
  if (!header.is_array) {
    if (!take_number(text, cell.row) || !take_number(text, cell.col)) {
      return "expected a row and a column";
    }
    if (cell.row < 1 || cell.row > header.rows || cell.col < 1 || cell.col > header.cols) {
      return "the position is outside the matrix, whose rows and columns count from 1";
    }
  }
  if (!header.is_pattern && !take_number(text, cell.value)) return "expected a finite number";
  text = trim_front(text);
  if (!text.empty() && text[0] != '\n') return "expected the end of the line";
  if (!text.empty()) text.remove_prefix(1);
  --cell.row;
  --cell.col;
  return nullptr;
}

[[noreturn, gnu::noinline]] inline void refuse_market_entry(const std::string& source,
                                                            std::size_t number, const char* cause,
                                                            std::string_view line) {
  throw ParseError(source, number, std::string(cause) + ": " + excerpt(line));
}

struct MarketEntries {
  BulkVector<Cell> cells{};
  std::size_t comment_lines = 0;
};

/// The lines of a block that one thread parses, and what it found in them.
struct MarketShare {
  TextBlock lines{};
  std::size_t line_ends = 0;
  Cell* begin = nullptr;
  Cell* end = nullptr;
  std::size_t comment_lines = 0;
};

[[gnu::flatten]] inline void parse_market_share(const std::string& source,
                                                const MarketHeader& header, MarketShare& share) {
  Cell* cell = share.begin;
  auto text = trim_front(share.lines.text);
  for (auto number = share.lines.first_line; !text.empty(); text = trim_front(text), ++number) {
    auto line = text;
    if (text[0] == '\n' || text[0] == '%') {
      if (!take_until(text, '\n').empty()) ++share.comment_lines;
    } else if (const char* cause = take_market_entry(text, header, *cell++)) {
      refuse_market_entry(source, number, cause, take_until(line, '\n'));
    }
  }
  share.end = cell;
}

/// Threads first count their lines, so that each can then parse straight into its own place.
inline void parse_market_block(const std::string& source, const MarketHeader& header,
                               TextBlock block, int threads, MarketEntries& all) {
  const auto line_start = [&](std::size_t at) {
    return at == 0 ? 0 : std::min(block.text.find('\n', at - 1), block.text.size() - 1) + 1;
  };
  std::vector<MarketShare> shares(static_cast<std::size_t>(threads));
  parallel_shares(std::ssize(block.text), threads, [&](Share bytes) {
    const auto text = block.text.substr(0, line_start(bytes.end)).substr(line_start(bytes.begin));
    shares[bytes.part] = {.lines = {text}, .line_ends = count_line_ends(text)};
  });
  std::size_t line_ends = 0;
  for (auto& share : shares) {
    share.lines.first_line = block.first_line + line_ends;
    line_ends += share.line_ends;
  }
  const std::size_t earlier = all.cells.size();
  all.cells.resize(earlier + line_ends + 1);
  Cell* end = all.cells.data() + earlier;
  for (auto& share : shares) share.begin = end + (share.lines.first_line - block.first_line);
  parse_shares(threads, threads,
               [&](Share own) { parse_market_share(source, header, shares[own.part]); });
  for (const auto& share : shares) {  // Blank lines and comments leave gaps.
    end = end == share.begin ? share.end : std::copy(share.begin, share.end, end);
    all.comment_lines += share.comment_lines;
  }
  all.cells.resize(static_cast<std::size_t>(end - all.cells.data()));
}

/// An array lists each column from the top; if it is symmetric, from the diagonal; if skew, from
/// just below it.
inline void place_array_entries(std::span<Cell> cells, const MarketHeader& header) {
  auto cell = cells.begin();
  for (int col = 0; cell != cells.end(); ++col) {
    const int first = header.mirror == 0 ? 0 : col + (header.mirror < 0 ? 1 : 0);
    for (int row = first; row < header.rows; ++row, ++cell) *cell = {row, col, cell->value};
  }
}

/// The entries as the file lists them, with positions from 0.
inline MarketEntries read_market_entries(LineReader& lines, const MarketHeader& header,
                                         int threads) {
  const auto promised = static_cast<std::size_t>(header.entries);
  MarketEntries all{.comment_lines = header.comment_lines};
  constexpr std::size_t room_for_blank_lines = 1024;
  if (lines.remaining()) {
    all.cells.reserve((header.mirror == 0 ? promised : 2 * promised) + room_for_blank_lines);
  }
  while (all.cells.size() <= promised && !lines.peek_block().empty()) {
    const TextBlock block = lines.next_block();
    parse_market_block(lines.name(), header, block, threads_for(std::ssize(block.text), threads),
                       all);
  }
  if (all.cells.size() != promised) {
    lines.fail("the header promises " + std::to_string(promised) + " entries, but the file holds " +
               (all.cells.size() > promised ? "more" : std::to_string(all.cells.size())));
  }
  if (header.is_array) place_array_entries(all.cells, header);
  return all;
}

}  // namespace semspace::detail
