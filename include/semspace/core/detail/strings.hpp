#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace semspace::detail {

/// A space or a tab. Unlike `std::isblank`, the answer never depends on the locale.
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

[[gnu::always_inline]] constexpr std::string_view trim_front(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return trim_front(text);
}

/// Removes the first blank-separated word from `text` and returns it; empty if there is none.
constexpr std::string_view take_word(std::string_view& text) {
  text = trim_front(text);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const auto word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

/// Removes what precedes the first `separator` from `text`, and the separator, and returns the
/// former. Without a separator it takes everything.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const auto part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

inline std::string ascii_lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

/// A piece of an input as an error message shows it: quoted, short, without control characters.
inline std::string excerpt(std::string_view text, std::size_t longest = 60) {
  // Never cuts inside a UTF-8 character.
  while (longest > 0 && longest < text.size() && (text[longest] & 0xc0) == 0x80) --longest;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' && c != '\t'; }, '?');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace semspace::detail
