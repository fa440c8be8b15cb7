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

/// Parses the line that starts `text`. Returns why it is no entry, or null.
inline const char* parse_market_entry(std::string_view text, const MarketHeader& header,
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

/// Small, so that a block is checked while it is in the cache, and threads finish a batch together.
inline constexpr std::size_t market_block_bytes = std::size_t{1} << 15;

/// Some lines, and what was found in them.
struct MarketBlock {
  std::string text;
  std::size_t first_line = 0;
  std::size_t lines = 0;
  std::span<Cell> cells;
  std::size_t comment_lines = 0;
};

inline void read_market_batch(LineReader& lines, std::vector<MarketBlock>& batch) {
  constexpr std::size_t batch_bytes = 32 * market_block_bytes;
  std::size_t count = 0;
  for (std::size_t bytes = 0; bytes < batch_bytes && !lines.peek_block().empty(); ++count) {
    if (count == batch.size()) batch.emplace_back();
    const auto [text, first_line] = lines.next_block();
    batch[count].text = text;
    batch[count].first_line = first_line;
    batch[count].lines = lines.line_number() + (text.ends_with('\n') ? 1 : 2) - first_line;
    bytes += text.size();
  }
  batch.resize(count);
}

/// Fills the front of `block.cells`, and leaves only that.
[[gnu::flatten]] inline void parse_market_block(const std::string& source,
                                                const MarketHeader header, MarketBlock& block) {
  Cell* cell = block.cells.data();
  block.comment_lines = 0;
  std::string_view rest = block.text;
  for (auto number = block.first_line; !rest.empty(); ++number) {
    // With its end found first, the processor starts on the next line while this one is converted.
    const auto text = trim_front(rest);
    const auto line = take_until(rest, '\n');
    if (text.empty() || text[0] == '\n') continue;
    if (text[0] == '%') {
      ++block.comment_lines;
    } else if (const char* cause = parse_market_entry(text, header, *cell++)) {
      refuse_market_entry(source, number, cause, trim(line));
    }
  }
  block.cells = {block.cells.data(), cell};
}

/// Threads parse each block straight into its own place, while one of them reads the `next` batch.
inline void parse_market_batch(LineReader& lines, const MarketHeader& header,
                               std::span<MarketBlock> batch, std::vector<MarketBlock>& next,
                               int threads, MarketEntries& all) {
  const std::size_t first_line = batch[0].first_line;
  const std::size_t count = batch.back().first_line + batch.back().lines - first_line;
  all.cells.resize(all.cells.size() + count);
  Cell* end = std::span(all.cells).last(count).data();
  for (auto& block : batch) block.cells = {end + (block.first_line - first_line), block.lines};
  threads = threads_for(10 * static_cast<Index>(count), threads);
  parse_tasks(1 + std::ssize(batch), threads, [&, source = lines.name()](Index task) {
    if (task == 0) read_market_batch(lines, next);
    if (task > 0) parse_market_block(source, header, batch[task - 1]);
  });
  for (const auto& block : batch) {  // Blank lines and comments leave gaps.
    if (end != block.cells.data()) std::ranges::copy(block.cells, end);
    end += block.cells.size();
    all.comment_lines += block.comment_lines;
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
  std::vector<MarketBlock> batch;
  std::vector<MarketBlock> next;
  read_market_batch(lines, batch);
  for (; !batch.empty() && all.cells.size() <= promised; batch.swap(next)) {
    parse_market_batch(lines, header, batch, next, threads, all);
  }
  if (all.cells.size() != promised) {
    lines.fail("the header promises " + std::to_string(promised) + " entries, but the file holds " +
               (all.cells.size() > promised ? "more" : std::to_string(all.cells.size())));
  }
  if (header.is_array) place_array_entries(all.cells, header);
  return all;
}

}  // namespace semspace::detail
