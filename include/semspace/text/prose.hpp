#pragma once

// Opt-in, because it needs utf8proc: link the CMake target semspace::prose.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <utf8proc.h>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/tokenizer.hpp>

namespace semspace {
namespace detail {

/// The part that a character plays in finding words.
enum class Role : std::uint8_t {
  separator,
  letter,
  digit,
  katakana,
  ideograph,     ///< Han or Hiragana: a word of its own, unless the line is segmented.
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

constexpr bool is_ascii(char c) noexcept { return static_cast<unsigned char>(c) < 0x80; }

/// Whether blanks already divide a line of Chinese or Japanese into words. Raw text has at most a
/// few of them between such characters, and a segmenter leaves one after every two or so.
inline bool is_segmented(std::string_view line) {
  std::size_t characters = 0;
  std::size_t gaps = 0;
  char last_visible = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (begins_han(line[at]) || line[at] == '\xe3') {  // the latter begins kana
      ++characters;
      gaps += !is_ascii(last_visible) && is_blank(line[at - 1]) ? 1 : 0;
    }
    if (!is_blank(line[at])) last_visible = line[at];
  }
  return gaps > 0 && characters <= 5 * (gaps + 1);
}

/// Finds where words end in a line of valid UTF-8, whose ASCII letters are in lower case.
struct WordBoundaries {
  /// The limit of Unicode's stream-safe form. Sorting a longer run would take quadratic time.
  static constexpr int most_marks = 30;

  std::string_view line;
  bool segmented = false;

  static constexpr bool spells(Role role) { return role == Role::letter || role == Role::digit; }

  /// The end of the line counts as a separator.
  [[nodiscard]] Character character(std::size_t at) const {
    if (at == line.size()) return {};
    const char c = line[at];
    if (c >= 'a' && c <= 'z') return {Role::letter};
    if (!is_ascii(c)) return wide_character(line.substr(at));
    if (is_digit(c)) return {Role::digit};
    if (c == '\'' || c == '_') return {Role::joins_words};
    return {c == '.' || c == ',' ? Role::joins_digits : Role::separator};
  }

  [[nodiscard]] Character wide_character(std::string_view rest) const {
    std::int32_t code = 0;
    const auto bytes = utf8proc_iterate(utf8_bytes(rest), std::ssize(rest), &code);
    const Role role = role_of(code);
    const bool as_letter = segmented && (role == Role::ideograph || role == Role::katakana);
    return {as_letter ? Role::letter : role, static_cast<std::size_t>(bytes)};
  }

  /// Where the word ends whose first character has the role `last` and ends at `at`.
  [[nodiscard]] std::size_t end_of_word(std::size_t at, Role last) const {
    for (int marks = 0;;) {
      const auto [role, bytes] = character(at);
      if ((spells(role) && spells(last)) || (role == Role::katakana && last == role)) {
        last = role;
        marks = 0;
      } else if (role == Role::joins_words || role == Role::joins_digits) {
        const Role next = character(at + bytes).role;
        const bool joins = role == Role::joins_words ? spells(last) && spells(next)
                                                     : last == Role::digit && next == last;
        if (!joins) return at;
      } else if (role != Role::mark || ++marks > most_marks) {
        return at;
      }
      at += bytes;
    }
  }

  /// The size of the letter at `at` with its accents, if no letter or digit follows; otherwise 0.
  [[nodiscard]] std::size_t initial_size(std::size_t at) const {
    Character next = character(at);
    if (next.role != Role::letter) return 0;
    std::size_t end = at + next.bytes;
    for (int marks = 0; (next = character(end)).role == Role::mark && marks < most_marks; ++marks) {
      end += next.bytes;
    }
    return spells(next.role) ? 0 : end - at;
  }

  /// Where initials such as "u.s" end, before any last point; `begin` if there are not two.
  [[nodiscard]] std::size_t end_of_initials(std::size_t begin) const {
    const std::size_t first_end = begin + initial_size(begin);
    std::size_t end = first_end;
    while (line.substr(end).starts_with('.') && initial_size(end + 1) > 0) {
      end += 1 + initial_size(end + 1);
    }
    return end > first_end ? end : begin;
  }

  /// The size of the "++" of "c++" or the "#" of "c#", after a word that ends at `end`.
  [[nodiscard]] std::size_t suffix_size(std::size_t end) const {
    const std::string_view rest = line.substr(end);
    if (line[end - 1] < 'a' || line[end - 1] > 'z') return 0;
    if (rest.starts_with("++")) return character(end + 2).role == Role::letter ? 0 : 2;
    return rest.starts_with('#') && !spells(character(end + 1).role) ? 1 : 0;
  }
};

/// Unicode's NFKC_Casefold of valid UTF-8, with plain apostrophes. The result lies in `codes`.
inline std::string_view fold_word(std::string_view word, bool strip_accents, bool strip_dot_of_i,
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
  if (strip_dot_of_i) {  // Turkish İ folds to i and a second dot
    std::size_t kept = 0;
    for (const std::int32_t code : codes) {
      if (code != 0x307 || kept == 0 || codes[kept - 1] != 'i') codes[kept++] = code;
    }
    codes.resize(kept);
  }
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
/// stays, and so does a point or a comma between digits; a hyphen splits. "u.s.", "c++" and "c#"
/// are words. Each Han or Hiragana character is a word, and so is a run of Katakana, except in a
/// line that blanks already divide into words. Throws `InvalidArgument` on text that is not UTF-8.
struct ProseTokenizer {
  /// Spells "café" as "cafe". Off, because in most languages accents tell words apart.
  bool strip_accents = false;

  /// Takes bytes that are not UTF-8 for punctuation. `count_invalid_bytes` counts them.
  bool skip_invalid = false;

  /// Spells words as semspace 0.1 did, for the models that it saved. It had no rules for initials,
  /// "c++", "İ", segmented lines, or characters that stand for several words.
  bool first_edition = false;

  void operator()(std::string_view line, const TokenSink& emit) const {
    std::string text = detail::ascii_lowercase(line);
    const bool ascii = std::ranges::all_of(text, detail::is_ascii);
    if (!ascii) vet_encoding(text);
    std::vector<std::int32_t> codes;
    const bool segmented = !ascii && !first_edition && detail::is_segmented(text);
    find_words({text, segmented}, [&](std::string_view word) {
      if (ascii || std::ranges::all_of(word, detail::is_ascii)) return emit(word);
      const auto folded = detail::fold_word(word, strip_accents, !first_edition, codes);
      if (first_edition || folded.find_first_of(" (.,") == std::string_view::npos) {
        return emit(folded);
      }
      find_words({folded, segmented}, emit);  // "⑴" folds to "(1)"
    });
  }

 private:
  void vet_encoding(std::string& text) const {
    std::int64_t count = 0;
    detail::for_each_invalid_byte(text, [&](std::size_t at) {
      text[at] = '?';
      ++count;
    });
    if (count == 0 || skip_invalid) return;
    throw InvalidArgument(
        "the text is not UTF-8 (bad bytes in this line: " + detail::number_text(count) +
        "); save it as UTF-8, or set the skip_invalid option to read on");
  }

  template <class Visit>
  void find_words(const detail::WordBoundaries& text, const Visit& visit) const {
    using detail::Role;
    for (std::size_t begin = 0, end = 0; begin < text.line.size(); begin = end) {
      const auto [role, bytes] = text.character(begin);
      end = begin + bytes;
      if (role < Role::letter || role > Role::ideograph) continue;
      end = text.end_of_word(end, role);
      if (!first_edition && text.line.substr(end).starts_with('.')) {
        if (const std::size_t last = text.end_of_initials(begin); last > end) {
          visit(std::string(text.line.substr(begin, last - begin)) + '.');
          end = last;
          continue;
        }
      }
      if (!first_edition) end += text.suffix_size(end);
      visit(text.line.substr(begin, end - begin));
    }
  }
};

}  // namespace semspace
