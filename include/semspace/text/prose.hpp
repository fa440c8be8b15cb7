#pragma once

// Opt-in, because it needs utf8proc: link the CMake target semspace::prose.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <utf8proc.h>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/text/tokenizer.hpp>

namespace semspace {
namespace detail {

/// The part that a character plays in finding words.
enum class Role : std::uint8_t {
  separator,
  letter,
  digit,
  katakana,
  ideograph,     ///< Han or Hiragana: a word of its own.
  mark,          ///< An accent or a format control, which belongs to the character before it.
  joins_words,   ///< An apostrophe or an underscore.
  joins_digits,  ///< A decimal or thousands separator.
};

struct Character {
  Role role = Role::separator;
  std::size_t bytes = 1;
};

constexpr bool is_apostrophe(std::int32_t code) noexcept {
  return code == '\'' || code == U'‘' || code == U'’' || code == U'ʼ' || code == U'´' ||
         code == U'＇';
}

inline Role role_of(std::int32_t code) noexcept {
  const auto within = [code](int first, int last) { return code >= first && code <= last; };
  // Catalan's middle dot and Hebrew's geresh and gershayim stand inside words too.
  if (is_apostrophe(code) || code == 0xb7 || within(0x5f3, 0x5f4)) return Role::joins_words;
  if (code == 0x200b) return Role::separator;     // the zero-width space
  if (within(0xff9e, 0xff9f)) return Role::mark;  // half-width voicing marks
  const utf8proc_category_t category = utf8proc_category(code);
  if (category == UTF8PROC_CATEGORY_CF) return Role::mark;
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) return Role::separator;
  if (category >= UTF8PROC_CATEGORY_ND) return Role::digit;
  if (category >= UTF8PROC_CATEGORY_MN) return Role::mark;
  if (within(0x30a0, 0x30ff) || within(0x31f0, 0x31ff) || within(0xff66, 0xff9d)) {
    return Role::katakana;
  }
  const bool ideograph = within(0x3005, 0x309f) || within(0x3400, 0x9fff) ||
                         within(0xf900, 0xfaff) || within(0x20000, 0x3ffff);
  return ideograph ? Role::ideograph : Role::letter;
}

inline const utf8proc_uint8_t* utf8_bytes(std::string_view text) noexcept {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

inline Character wide_character(std::string_view text) {
  std::int32_t code = 0;
  const auto bytes = utf8proc_iterate(utf8_bytes(text), std::ssize(text), &code);
  if (bytes < 0) throw InvalidArgument("the text is not UTF-8; save it as UTF-8");
  return {role_of(code), static_cast<std::size_t>(bytes)};
}

constexpr bool is_ascii(char c) noexcept { return static_cast<unsigned char>(c) < 0x80; }

/// The end of the line counts as a separator.
inline Character character_at(std::string_view line, std::size_t at) {
  if (at == line.size()) return {};
  const char c = line[at];
  if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) return {Role::letter};
  if (!is_ascii(c)) return wide_character(line.substr(at));
  if (is_digit(c)) return {Role::digit};
  if (c == '\'' || c == '_') return {Role::joins_words};
  return {c == '.' || c == ',' ? Role::joins_digits : Role::separator};
}

/// Where the word ends whose first character has the role `last` and ends at `at`.
inline std::size_t end_of_word(std::string_view line, std::size_t at, Role last) {
  // The limit of Unicode's stream-safe form. Sorting a longer run would take quadratic time.
  constexpr int most_marks = 30;
  const auto spells = [](Role role) { return role == Role::letter || role == Role::digit; };
  for (int marks = 0;;) {
    const auto [role, bytes] = character_at(line, at);
    if ((spells(role) && spells(last)) || (role == Role::katakana && last == role)) {
      last = role;
      marks = 0;
    } else if (role == Role::joins_words || role == Role::joins_digits) {
      const Role next = character_at(line, at + bytes).role;
      const bool joins = role == Role::joins_words ? spells(last) && spells(next)
                                                   : last == Role::digit && next == last;
      if (!joins) return at;
    } else if (role != Role::mark || ++marks > most_marks) {
      return at;
    }
    at += bytes;
  }
}

/// Unicode's NFKC_Casefold of valid UTF-8, with plain apostrophes. The result lies in `codes`.
inline std::string_view fold_word(std::string_view word, bool strip_accents,
                                  std::vector<std::int32_t>& codes) {
  constexpr auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  const auto plain = [](std::int32_t code, void*) { return is_apostrophe(code) ? '\'' : code; };
  const auto checked = [](utf8proc_ssize_t result) {
    if (result < 0) throw InvalidArgument(utf8proc_errmsg(result));
    return static_cast<std::size_t>(result);
  };
  const auto decompose = [&] {
    return checked(utf8proc_decompose_custom(utf8_bytes(word), std::ssize(word), codes.data(),
                                             std::ssize(codes), options, plain, nullptr));
  };
  codes.resize(word.size());
  std::size_t count = 0;
  while ((count = decompose()) > codes.size()) codes.resize(count);
  codes.resize(count);
  // Only the general accents go: other scripts write vowels with their marks.
  if (strip_accents) std::erase_if(codes, [](auto code) { return code >= 0x300 && code < 0x370; });
  codes.push_back(0);  // room for the NUL that ends the result
  const std::size_t bytes =
      checked(utf8proc_reencode(codes.data(), std::ssize(codes) - 1, options));
  return {reinterpret_cast<const char*>(codes.data()), bytes};
}

}  // namespace detail

/// Finds the words of raw UTF-8 text and gives each one spelling: case is folded, the form is
/// NFKC, and apostrophes are plain. Punctuation and symbols are dropped.
///
/// A word is a run of letters and digits. An apostrophe or an underscore between two of them
/// stays, and so does a point or a comma between digits; a hyphen splits. Each Han or Hiragana
/// character is a word, and so is a run of Katakana. Throws `InvalidArgument` on text that is
/// not UTF-8.
struct ProseTokenizer {
  /// Spells "café" as "cafe". Off, because in most languages accents tell words apart.
  bool strip_accents = false;

  void operator()(std::string_view line, const TokenSink& emit) const {
    using detail::Role;
    const std::string lowered = detail::ascii_lowercase(line);
    std::vector<std::int32_t> codes;
    for (std::size_t begin = 0, end = 0; begin < lowered.size(); begin = end) {
      const auto [role, bytes] = detail::character_at(lowered, begin);
      end = begin + bytes;
      if (role < Role::letter || role > Role::ideograph) continue;
      end = detail::end_of_word(lowered, end, role);
      const std::string_view word(&lowered[begin], end - begin);
      const bool ascii = std::ranges::all_of(word, detail::is_ascii);
      emit(ascii ? word : detail::fold_word(word, strip_accents, codes));
    }
  }
};

}  // namespace semspace
