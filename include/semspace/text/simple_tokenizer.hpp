#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/text/tokenizer.hpp>

namespace semspace {
namespace detail {

/// Of one valid UTF-8 character that is not ASCII.
constexpr char32_t code_point(std::string_view bytes) {
  char32_t code = static_cast<unsigned char>(bytes[0]) & (0x7fU >> bytes.size());
  for (const char c : bytes.substr(1)) code = code << 6U | (static_cast<unsigned char>(c) & 0x3fU);
  return code;
}

/// The blocks of punctuation and symbols that ordinary text draws on, beyond ASCII.
constexpr bool is_punctuation(char32_t code) {
  if (code == U'µ' || code == U'々' || code == 0x200c)
    return false;  // the last is in Persian words
  constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({{0x80, 0xbf},
                                                                        {0xd7, 0xd7},
                                                                        {0x60c, 0x61f},
                                                                        {0x964, 0x965},
                                                                        {0x2000, 0x2bff},
                                                                        {0x3000, 0x303f},
                                                                        {0xfe00, 0xfe6f},
                                                                        {0xfeff, 0xff0f},
                                                                        {0xff1a, 0xff20},
                                                                        {0x1f000, 0x1faff}});
  return std::ranges::any_of(ranges,
                             [code](auto r) { return code >= r.first && code <= r.second; });
}

/// The small letter of a capital of the Latin or Cyrillic alphabets of Europe.
constexpr char32_t small_letter(char32_t code) {
  const auto within = [code](char32_t from, char32_t to) { return code >= from && code <= to; };
  if (within(U'À', U'Þ') || within(U'А', U'Я')) return code + 0x20;
  if (within(U'Ѐ', U'Џ')) return code + 0x50;
  if (within(U'Ā', U'Į') || within(U'Ŋ', U'Ŷ') || within(U'Ș', U'Ț') || code == U'Ґ')
    return code | 1U;
  if (within(U'Ĺ', U'Ň') || within(U'Ź', U'Ž')) return code + code % 2;
  return code;
}

/// They mark where a word may be broken across lines, and are no part of its spelling.
inline void erase_soft_hyphens(std::string& text) {
  constexpr std::string_view hyphen = "\xc2\xad";
  std::size_t kept = text.find(hyphen);
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (std::string_view(text).substr(at).starts_with(hyphen)) {
      ++at;
    } else {
      text[kept++] = text[at];
    }
  }
  text.resize(kept);
}

}  // namespace detail

/// Runs of letters and digits in lower case: the default for documents. It needs no library and
/// takes any bytes. In UTF-8 it also folds European Latin and Cyrillic capitals, drops typographic
/// punctuation, and makes each Chinese or Japanese character a token. `ProseTokenizer` knows the
/// whole of Unicode.
struct SimpleTokenizer {
  /// Splits as `WhitespaceTokenizer` does, for the indexes that were saved with that.
  bool as_written = false;

  void operator()(std::string_view line, const TokenSink& emit) const {
    if (as_written) return WhitespaceTokenizer{}(line, emit);
    std::string text = detail::ascii_lowercase(line);
    detail::erase_soft_hyphens(text);
    const std::string_view view = text;
    std::size_t begin = 0;
    const auto end_word = [&](std::size_t end, std::size_t next) {
      if (end > begin) emit(view.substr(begin, end - begin));
      begin = next;
    };
    for (std::size_t at = 0, size = 1; at < text.size(); at += size) {
      const char c = text[at];
      size = 1;
      if ((c >= 'a' && c <= 'z') || detail::is_digit(c)) continue;
      size = std::max<std::size_t>(detail::utf8_length(view.substr(at)), 1);
      if (size == 1) {  // a byte of another encoding is taken for a letter
        if (static_cast<unsigned char>(c) < 0x80) end_word(at, at + 1);
        continue;
      }
      const char32_t code = detail::code_point(view.substr(at, size));
      if (detail::is_punctuation(code)) {
        end_word(at, at + size);
      } else if (code >= 0x3000 && code <= 0x9fff) {
        end_word(at, at);
        end_word(at + size, at + size);
      } else if (const char32_t small = detail::small_letter(code); small != code) {
        text[at] = static_cast<char>(0xc0U | small >> 6U);
        text[at + 1] = static_cast<char>(0x80U | (small & 0x3fU));
      }
    }
    end_word(text.size(), text.size());
  }
};

}  // namespace semspace
