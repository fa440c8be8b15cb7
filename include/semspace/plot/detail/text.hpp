#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

#include <semspace/core/detail/text_bytes.hpp>

namespace semspace::detail {

/// Calls `visit` with the bytes of each character. What XML cannot hold (malformed UTF-8, control
/// characters, U+FFFE and U+FFFF) arrives as U+FFFD.
template <std::invocable<std::string_view> Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const std::string_view character = text.substr(0, length);
    const bool legal = length > 0 && static_cast<unsigned char>(text[0]) >= ' ' &&
                       character != "\xef\xbf\xbe" && character != "\xef\xbf\xbf";
    const bool blank = character == "\t" || character == "\n" || character == "\r";
    if (blank) {
      visit(" ");
    } else {
      visit(legal ? character : "\xef\xbf\xbd");
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

/// Any bytes as text that is safe between tags and in a quoted attribute.
inline std::string xml_text(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return c >= ' ' && c < 0x80 && c != '&' && c != '<' && c != '>' && c != '"' && c != '\'';
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string escaped;
  for_each_character(text, [&](std::string_view character) {
    if (character.size() > 1 || is_plain(static_cast<unsigned char>(character[0]))) {
      escaped += character;
    } else {
      escaped += "&#" + std::to_string(int{character[0]}) + ';';
    }
  });
  return escaped;
}

/// In ems. The viewer chooses the font, so these are the widths of a broad one, rounded up.
inline double character_width(std::string_view character) {
  if (character.size() > 2) return character.size() == 3 ? 1.05 : 1.3;  // CJK; emoji
  if (character.size() == 2) return 0.8;
  const auto among = [&](std::string_view set) { return set.find(character) != set.npos; };
  if (among("ijlI.,:;'| ")) return 0.33;
  if (among("frt-/\\()[]!")) return 0.42;
  if (among("mMW@%")) return 1;
  if (among("w#&+<=>^~")) return 0.84;
  return character[0] >= 'A' && character[0] <= 'Z' ? 0.79 : 0.64;
}

/// A text cut to fit, and its width.
struct FittedText {
  std::string text;
  double width = 0;
};

/// Ends `text` with an ellipsis if it is wider than `room` pixels in a font of `size`.
inline FittedText fit_text(std::string_view text, double size, double room) {
  FittedText fitted;
  bool cut = false;
  for_each_character(text, [&](std::string_view character) {
    const double width = size * character_width(character);
    cut = cut || fitted.width + width + size > room;
    if (cut) return;
    fitted.text += character;
    fitted.width += width;
  });
  return cut ? FittedText{fitted.text + "\xe2\x80\xa6", fitted.width + size} : fitted;
}

}  // namespace semspace::detail
