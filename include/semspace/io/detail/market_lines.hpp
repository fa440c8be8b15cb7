#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/market_header.hpp>
#include <semspace/matrix/detail/assemble.hpp>

namespace semspace::detail {

/// Lines of Matrix Market entries that are still to be parsed, and the place for the next entry.
struct MarketLines {
  std::string_view text;
  std::size_t number = 0;
  Cell* next = nullptr;
  std::size_t comments = 0;

  [[nodiscard]] bool is_inside(const MarketHeader& header) const {
    return next->row >= 1 && next->row <= header.rows && next->col >= 1 && next->col <= header.cols;
  }

  bool take_line_end() {
    text = trim_front(text);
    if (text.starts_with('\n')) {
      text.remove_prefix(1);
      return true;
    }
    return text.empty();
  }
};

/// Parses one line of each, a word of one and then a word of the other. Each word's place depends
/// on the length of the last, so one line alone leaves the processor waiting. Returns why they are
/// not all entries, or null.
template <std::same_as<MarketLines>... Lines>
[[gnu::always_inline]] inline const char* take_market_entries(const MarketHeader& header,
                                                              Lines&... lines) {
  ((*lines.next = {.row = 1, .col = 1, .value = 1}), ...);
  if (!header.is_array) {
    if (!(take_number(lines.text, lines.next->row) && ...) ||
        !(take_number(lines.text, lines.next->col) && ...)) {
      return "expected a row and a column";
    }
    if (!(lines.is_inside(header) && ...)) {
      return "the position is outside the matrix, whose rows and columns count from 1";
    }
  }
  if (!header.is_pattern && !(take_number(lines.text, lines.next->value) && ...)) {
    return "expected a finite number";
  }
  if (!(lines.take_line_end() && ...)) return "expected the end of the line";
  ((--lines.next->row, --lines.next->col, ++lines.next, ++lines.number), ...);
  return nullptr;
}

[[noreturn, gnu::noinline]] inline void refuse_market_entry(const std::string& source,
                                                            std::size_t number, const char* cause,
                                                            std::string_view text) {
  throw ParseError(source, number, std::string(cause) + ": " + excerpt(take_until(text, '\n')));
}

[[gnu::flatten, gnu::noinline]] inline void parse_market_lines(const std::string& source,
                                                               const MarketHeader& header,
                                                               MarketLines& lines) {
  while (!(lines.text = trim_front(lines.text)).empty()) {
    const auto start = lines.text;
    if (start[0] == '\n' || start[0] == '%') {
      if (!take_until(lines.text, '\n').empty()) ++lines.comments;
      ++lines.number;
    } else if (const char* cause = take_market_entries(header, lines)) {
      refuse_market_entry(source, lines.number, cause, start);
    }
  }
}

/// Takes both in step until one has a line that is no entry, and then each on its own.
[[gnu::flatten]] inline void parse_market_lines(const std::string& source,
                                                const MarketHeader header, MarketLines& first,
                                                MarketLines& second) {
  MarketLines a = first;  // Copies, which can stay in registers.
  MarketLines b = second;
  while (!a.text.empty() && !b.text.empty()) {
    const auto a_start = a.text;
    const auto b_start = b.text;
    if (take_market_entries(header, a, b) == nullptr) continue;
    a.text = a_start;
    b.text = b_start;
    break;
  }
  parse_market_lines(source, header, first = a);
  parse_market_lines(source, header, second = b);
}

}  // namespace semspace::detail
