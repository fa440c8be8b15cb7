#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/label.hpp>

// Labels and numbers in aligned columns, for people to read.

namespace semspace::detail {

inline constexpr std::size_t column_gap = 2;

inline std::string preview_number(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::general, 7)
                           .ptr};
}

/// Control characters become spaces, so that a label cannot break a line or steer a terminal.
template <LabelType Label>
std::string preview_label(const Label& label) {
  std::string text = label_text(label);
  std::ranges::replace_if(text, [](unsigned char c) { return c < 0x20 || c == 0x7f; }, ' ');
  return text;
}

/// In UTF-8 code points.
inline std::size_t preview_width_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0U) != 0x80U; }));
}

/// Prints lines of equally many cells in aligned columns.
inline void print_table(std::ostream& out, const std::vector<std::vector<std::string>>& lines) {
  std::vector<std::size_t> widths(lines.empty() ? 0 : lines.front().size());
  for (const auto& line : lines) {
    for (std::size_t j = 0; j < widths.size(); ++j) {
      widths[j] = std::max(widths[j], preview_width_of(line[j]));
    }
  }
  for (const auto& line : lines) {
    std::string text;
    for (std::size_t j = 0; j < widths.size(); ++j) {
      text.append(line[j]).append(widths[j] + column_gap - preview_width_of(line[j]), ' ');
    }
    out << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace semspace::detail
