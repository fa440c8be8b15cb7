// The line reader, gzip and number parsing, each against a plainer way to the same answer.

#include <optional>

#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/take_number.hpp>
#include <semspace/io/gzip.hpp>

#include "fuzz.hpp"

namespace {

template <class T>
void check_numbers(std::string_view line) {
  for (auto rest = line; !rest.empty();) {
    auto fast = rest;
    T value{};
    const auto taken = ss::detail::take_number(fast, value) ? std::optional(value) : std::nullopt;
    require(taken == ss::parse_number<T>(ss::detail::take_word(rest)));
  }
}

std::string numbered_lines(ss::LineReader lines) {
  std::string all;
  while (lines.next()) all.append(std::to_string(lines.line_number())).append(lines.line());
  return all;
}

}  // namespace

void fuzz(std::string_view bytes, unsigned choices) {
  const bool utf8 = (choices & 1U) != 0;
  const auto input = [&] { return ss::gzip(input_of(bytes)); };
  const std::string whole = numbered_lines(ss::LineReader(input(), {.require_utf8 = utf8}));
  must_succeed([&] {
    const ss::LineOptions small{.require_utf8 = utf8, .block_bytes = choices / 2};
    require(numbered_lines(ss::LineReader(input(), small)) == whole);
  });
  const auto start = std::string_view(whole).substr(0, 300);
  check_numbers<float>(start);
  check_numbers<double>(start);
  check_numbers<int>(start);
}
