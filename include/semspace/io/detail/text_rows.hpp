#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/core/types.hpp>
#include <semspace/io/output.hpp>

// Converting between numbers and text costs far more than moving the bytes, so threads share it.
namespace semspace::detail {

/// Writes, in order, what `format(row, text)` appends for each row. The rows hold `numbers` in all.
template <std::invocable<Index, std::string&> Format>
void write_rows(ByteWriter& writer, Index rows, Index numbers, int threads, const Format& format) {
  constexpr Index numbers_per_share = 50'000;
  const int parts = threads_for(numbers, threads);
  const Index batch = parts * (1 + numbers_per_share * rows / std::max({numbers, rows, Index{1}}));
  std::vector<std::string> texts(static_cast<std::size_t>(parts));
  for (Index first = 0; first < rows; first += batch) {
    parallel_shares(std::min(batch, rows - first), parts, [&](Share share) {
      // Moved out, because neighbouring strings share a cache line.
      std::string text = std::move(texts[static_cast<std::size_t>(share.part)]);
      text.clear();
      for (Index row = share.begin; row < share.end; ++row) format(first + row, text);
      texts[static_cast<std::size_t>(share.part)] = std::move(text);
    });
    for (const auto& text : texts) writer.write(text);
  }
}

/// A line for each row of a dense matrix: its label, then `separator` before each value.
template <class Values>
void write_labelled_rows(ByteWriter& writer, const LabelIndex<std::string>& labels,
                         const Values& values, char separator, int threads) {
  write_rows(writer, values.rows(), values.size(), threads, [&](Index row, std::string& text) {
    text += labels[row];
    for (const auto value : values.row(row)) {
      text += separator;
      append_number(text, value);
    }
    text += '\n';
  });
}

}  // namespace semspace::detail
