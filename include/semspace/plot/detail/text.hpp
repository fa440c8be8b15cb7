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
  bool cut = false;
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
  return cut ? FittedText{fitted.text + "\xe2\x80\xa6", fitted.width + size, true} : fitted;
}

/// `text` with an ellipsis in place of all before `position`.
inline std::string cut_before(std::string_view text, std::size_t position) {
  return position == 0 ? std::string(text) : "\xe2\x80\xa6" + std::string(text.substr(position));
}

/// Fits `name` so that it still tells its point from others. First go as many of the leading words
/// within its first `shared` bytes as it takes, for other names begin with those too; then its end.
/// While `is_taken` says that another name reads the same, more of its start goes instead.
/// The text is empty if nothing helps.
template <std::predicate<const std::string&> IsTaken>
FittedText shorten(std::string_view name, std::size_t shared, double size, double room,
                   const IsTaken& is_taken) {
  const auto fit_from = [&](std::size_t at) { return fit_text(cut_before(name, at), size, room); };
  std::size_t start = 0;
  while (fit_from(start).cut) {
    const std::size_t gap = name.find_first_of(" _/.:-", start);
    if (gap >= std::min(shared, name.size() - 1)) break;
    start = gap + 1;
  }
  FittedText fitted = fit_from(start);
  if (!is_taken(fitted.text)) return fitted;
  // Names that differ only late: show as much of the end as fits, or else where they part.
  std::size_t tail = name.size() - std::min(name.size(), static_cast<std::size_t>(4 * room / size));
  const auto next_character = [&](std::size_t at) {
    while (at < name.size() && utf8_length(name.substr(at)) == 0) ++at;
    return at;
  };
  while ((tail = next_character(tail)) < name.size() && fit_from(tail).cut) ++tail;
  for (const std::size_t at : {tail, next_character(shared), std::size_t{0}}) {
    fitted = fit_from(at);
    if (at < name.size() && !is_taken(fitted.text)) return fitted;
  }
  return {};
}

}  // namespace semspace::detail
