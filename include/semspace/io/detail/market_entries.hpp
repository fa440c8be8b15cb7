#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/io/detail/market_header.hpp>
#include <semspace/io/detail/market_lines.hpp>
#include <semspace/io/detail/text_rows.hpp>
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
};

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
                               std::span<const MarketBlock> batch, std::vector<MarketBlock>& next,
                               int threads, MarketEntries& all) {
  const std::size_t first_line = batch[0].first_line;
  const std::size_t count = batch.back().end_line - first_line;
  all.cells.resize(all.cells.size() + count);
  Cell* const start = std::span(all.cells).last(count).data();
  const auto place = [&](const MarketBlock& block) {
    return start + (block.first_line - first_line);
  };
  std::vector<MarketLines> parts(batch.size() + batch.size() % 2);
  std::ranges::transform(batch, parts.begin(), [&](const MarketBlock& block) {
    return MarketLines{block.text, block.first_line, place(block)};
  });
  threads = threads_for(10 * static_cast<Index>(count), threads);
  parse_tasks(1 + std::ssize(parts) / 2, threads, [&, source = lines.name()](Index task) {
    if (task == 0) read_market_batch(lines, next);
    if (task > 0) parse_market_lines(source, header, parts[2 * task - 2], parts[2 * task - 1]);
  });
  Cell* end = start;
  for (std::size_t i = 0; i < batch.size(); ++i) {  // Blank lines and comments leave gaps.
    Cell* const begin = place(batch[i]);
    end = end == begin ? parts[i].next : std::copy(begin, parts[i].next, end);
    all.comment_lines += parts[i].comments;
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
