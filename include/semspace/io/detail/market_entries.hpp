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
#include <semspace/io/detail/market_header.hpp>
#include <semspace/io/detail/take_number.hpp>
#include <semspace/matrix/detail/assemble.hpp>

namespace semspace::detail {

struct MarketEntries {
  BulkVector<Cell> cells{};
  std::size_t comment_lines = 0;
};

/// Small, so that a block is checked while it is in the cache, and threads finish a batch together.
inline constexpr std::size_t market_block_bytes = std::size_t{1} << 14;

struct MarketBlock {
  std::string text;
  std::size_t first_line = 0;
  std::size_t end_line = 0;
  std::size_t entries = 0;
  std::size_t comments = 0;
};

/// Takes one entry, with positions from 0, up to its line's end. Returns why it is none, or null.
inline const char* take_market_entry(std::string_view& text, const MarketHeader& header,
                                     Cell& cell) {
  int row = 1;
  int col = 1;
  double value = 1;
  if (!header.is_array) {
    if (!take_number(text, row) || !take_number(text, col)) return "expected a row and a column";
    if (row < 1 || row > header.rows || col < 1 || col > header.cols) {
      return "the position is outside the matrix, whose rows and columns count from 1";
    }
  }
  if (!header.is_pattern && !take_number(text, value)) return "expected a finite number";
  text = trim_front(text);
  if (!text.empty() && text[0] != '\n') return "expected the end of the line";
  text.remove_prefix(text.empty() ? 0 : 1);
  cell = {row - 1, col - 1, value};
  return nullptr;
}

/// `cells` has room for an entry on each line.
inline void parse_market_block(const std::string& source, const MarketHeader& header,
                               MarketBlock& block, Cell* cells) {
  std::string_view text = block.text;
  std::size_t entries = 0;
  block.comments = 0;
  for (auto line = block.first_line; !(text = trim_front(text)).empty(); ++line) {
    auto start = text;
    if (start[0] == '\n' || start[0] == '%') {
      if (!take_until(text, '\n').empty()) ++block.comments;
    } else if (const char* cause = take_market_entry(text, header, cells[entries++])) {
      throw ParseError(source, line, std::string(cause) + ": " + excerpt(take_until(start, '\n')));
    }
  }
  block.entries = entries;
}

inline void read_market_batch(LineReader& lines, std::vector<MarketBlock>& batch) {
  constexpr std::size_t batch_bytes = 64 * market_block_bytes;
  std::size_t count = 0;
  for (std::size_t bytes = 0; bytes < batch_bytes && !lines.peek_block().empty(); ++count) {
    if (count == batch.size()) batch.emplace_back();
    const auto [text, first_line] = lines.next_block();
    batch[count].text = text;
    batch[count].first_line = first_line;
    batch[count].end_line = lines.line_number() + (text.ends_with('\n') ? 1 : 2);
    bytes += text.size();
  }
  batch.resize(count);
}

/// Threads parse each block straight into its own place, while one of them reads the `next` batch.
inline void parse_market_batch(LineReader& lines, const MarketHeader& header,
                               std::span<MarketBlock> batch, std::vector<MarketBlock>& next,
                               int threads, MarketEntries& all) {
  const std::size_t first_line = batch[0].first_line;
  const std::size_t count = batch.back().end_line - first_line;
  all.cells.resize(all.cells.size() + count);
  Cell* const start = std::span(all.cells).last(count).data();
  const auto place = [&](const MarketBlock& block) {
    return start + (block.first_line - first_line);
  };
  threads = threads_for(10 * static_cast<Index>(count), threads);
  parallel_tasks(1 + std::ssize(batch), threads, [&, source = lines.name()](Index task) {
    if (task == 0) read_market_batch(lines, next);
    if (task > 0) parse_market_block(source, header, batch[task - 1], place(batch[task - 1]));
  });
  Cell* end = start;
  for (const MarketBlock& block : batch) {  // Blank lines and comments leave gaps.
    Cell* const begin = place(block);
    end = end == begin ? end + block.entries : std::copy(begin, begin + block.entries, end);
    all.comment_lines += block.comments;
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
