#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/vector_collector.hpp>

// A line is a label and its numbers. Labels may hold spaces, so lines are read from the right.
namespace semspace::detail {

constexpr std::string_view take_last_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  std::size_t start = text.size();
  while (start > 0 && !is_blank(text[start - 1])) --start;
  const auto word = text.substr(start);
  text.remove_suffix(word.size());
  return word;
}

/// A header is two whole numbers: the count and the dimensions.
inline std::optional<VectorShape> parse_vector_header(std::string_view line) {
  const auto count = parse_number<std::uint64_t>(take_word(line));
  const auto dimensions = parse_number<std::uint64_t>(take_word(line));
  if (!count || !dimensions || !trim(line).empty()) return std::nullopt;
  return VectorShape{count, *dimensions};
}

/// How many numbers end the line, its first word aside.
inline std::size_t count_trailing_numbers(std::string_view line) {
  take_word(line);
  std::size_t count = 0;
  while (parse_number<double>(take_last_word(line))) ++count;
  return count;
}

/// The commonest count among the first lines, which neither "route 66" nor a bad line can sway.
inline std::size_t usual_dimensions(std::string_view text) {
  std::map<std::size_t, int> tally;
  for (int lines = 0; lines < 25 && !text.empty();) {
    const std::size_t count = count_trailing_numbers(take_until(text, '\n'));
    if (count == 0) continue;
    ++tally[count];
    ++lines;
  }
  const auto best = std::ranges::max_element(tally, {}, [](auto entry) { return entry.second; });
  return best == tally.end() ? 0 : best->first;
}

/// Whether the first lines all begin with a number, and some with one that is not written whole.
inline bool starts_lines_with_values(std::string_view text) {
  bool any_real = false;
  for (int lines = 0; lines < 25 && !text.empty(); ++lines) {
    auto line = take_until(text, '\n');
    const auto word = take_word(line);
    if (!word.empty() && !parse_number<double>(word)) return false;
    any_real = any_real || word.find('.') != std::string_view::npos;
  }
  return any_real;
}

struct VectorLine {
  std::string_view label;
  std::string_view numbers;
};

/// Finds the label without parsing the numbers, which a filter may never need. Returns nothing if
/// the line has too few words.
inline std::optional<VectorLine> split_vector_line(std::string_view line, std::size_t dimensions) {
  auto rest = trim(line);
  if (count_bytes(rest, [](char c) { return (c == ' ') != (c == '\t'); }) == dimensions) {
    const auto label = take_word(rest);
    return VectorLine{label, rest};
  }
  rest = line;
  for (std::size_t i = 0; i < dimensions; ++i) {
    if (take_last_word(rest).empty()) return std::nullopt;
  }
  if (rest.empty())
    return std::nullopt;  // The empty label, which gensim can write, leaves a space.
  return VectorLine{trim(rest), line.substr(rest.size())};
}

}  // namespace semspace::detail
