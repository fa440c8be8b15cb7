#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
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

struct MarketEntries {
  std::vector<Cell> cells;
  std::size_t comment_lines = 0;
};

/// Parses the lines of `block` that start within `share`, reusing the memory of `entries`.
inline MarketEntries parse_market_share(const std::string& source, TextBlock block, Share share,
                                        const MarketHeader& header, MarketEntries entries) {
  const auto line_start = [&](Index at) {
    if (at == 0) return std::size_t{0};
    const std::size_t end = block.text.find('\n', static_cast<std::size_t>(at) - 1);
    return std::min(end, block.text.size() - 1) + 1;
  };
  const std::size_t end = line_start(share.end);
  auto text = block.text.substr(0, end).substr(line_start(share.begin));
  entries.cells.clear();
  for (text = trim_front(text); !text.empty(); text = trim_front(text)) {
    if (text[0] == '\n' || text[0] == '%') {
      if (!take_until(text, '\n').empty()) ++entries.comment_lines;
      continue;
    }
    auto line = text;
    if (const char* cause = take_market_entry(text, header, entries.cells.emplace_back())) {
      const auto above = count_line_ends(block.text.substr(0, end - line.size()));
      throw ParseError(source, block.first_line + above,
                       std::string(cause) + ": " + excerpt(take_until(line, '\n')));
    }
  }
  return entries;
}

/// An array lists each column from the top; if it is symmetric, from the diagonal; if skew, from
/// just below it.
inline void place_array_entries(std::vector<Cell>& cells, const MarketHeader& header) {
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
  MarketEntries all{.cells = {}, .comment_lines = header.comment_lines};
  if (lines.remaining()) {
    all.cells.reserve(header.mirror == 0 ? promised : 2 * promised);
    prefer_huge_pages(all.cells.data(), all.cells.capacity() * sizeof(Cell));
  }
  std::vector<MarketEntries> shares(
      static_cast<std::size_t>(threads_for(header.entries * 4, threads)));
  for (auto block = lines.next_block(); !block.text.empty(); block = lines.next_block()) {
    parse_shares(std::ssize(block.text), static_cast<int>(shares.size()), [&](Share share) {
      auto& entries = shares[static_cast<std::size_t>(share.part)];
      entries = parse_market_share(lines.name(), block, share, header, std::move(entries));
    });
    for (auto& share : shares) {
      all.cells.insert(all.cells.end(), share.cells.begin(), share.cells.end());
      all.comment_lines += std::exchange(share.comment_lines, 0);
    }
    if (all.cells.size() > promised) break;
  }
  if (all.cells.size() != promised) {
    lines.fail("the header promises " + std::to_string(promised) + " entries, but the file holds " +
               (all.cells.size() > promised ? "more" : std::to_string(all.cells.size())));
  }
  if (header.is_array) place_array_entries(all.cells, header);
  return all;
}

}  // namespace semspace::detail
