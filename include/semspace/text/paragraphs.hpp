#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/preview.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/text/corpus.hpp>

// Hard-wrapped text, whose line ends fall in the middle of sentences.

namespace semspace {
namespace detail {

constexpr std::string_view without_trailing_space(std::string_view line) {
  while (!line.empty() && is_white_space(line.back())) line.remove_suffix(1);
  return line;
}

inline bool ends_sentence(std::string_view line) {
  constexpr auto marks = std::to_array<std::string_view>(
      {".", "!", "?", "\"", "'", ")", "”", "’", "»", "…", "。", "！", "？", "」", "।", "؟"});
  return std::ranges::any_of(marks, [&](std::string_view mark) { return line.ends_with(mark); });
}

/// Whether most line ends inside paragraphs were put there by a margin: they end no sentence, and
/// the next word would not have fitted.
inline bool is_hard_wrapped(std::string_view text) {
  std::vector<std::string_view> lines;
  std::vector<std::size_t> widths;
  for (std::string_view rest = without_trailing_space(text); !rest.empty();) {
    lines.push_back(without_trailing_space(take_until(rest, '\n')));
    if (!lines.back().empty()) widths.push_back(preview_width_of(lines.back()));
  }
  // Generated lines of equal length look wrapped too, but have neither paragraphs nor full stops.
  const std::size_t stops = count_bytes(text, [](char c) { return c == '.'; });
  if (widths.empty() || (widths.size() == lines.size() && 10 * stops < lines.size())) return false;

  std::ranges::sort(widths);
  const std::size_t margin = widths[widths.size() * 19 / 20];  // a few lines may run over it
  std::size_t inner_ends = 0;
  std::size_t forced_ends = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    std::string_view next = lines[i];
    if (lines[i - 1].empty() || next.empty()) continue;
    // Capped, because a line of Chinese is one word by this measure.
    const std::size_t word = std::min<std::size_t>(preview_width_of(take_word(next)), 12);
    const bool full = 10 * (preview_width_of(lines[i - 1]) + 1 + word) > 9 * margin;
    ++inner_ends;
    forced_ends += full && !ends_sentence(lines[i - 1]) ? 1 : 0;
  }
  return margin >= 30 && 5 * forced_ends > 3 * inner_ends;
}

/// Joins the lines of each paragraph of one text, a passage at a time.
class LineJoiner {
 public:
  /// The line ends move to the paragraph's end, so later lines keep their numbers in errors.
  std::string_view join(std::string_view text) {
    joined_.clear();
    std::size_t moved = 0;
    for (const char c : text) {
      if (c != '\n') {
        joined_ += c;
        line_is_blank_ = line_is_blank_ && is_white_space(c);
      } else if (std::exchange(line_is_blank_, true)) {
        joined_.append(std::exchange(moved, 0) + 1, '\n');
      } else {
        joined_ += ' ';
        ++moved;
      }
    }
    return joined_;
  }

 private:
  std::string joined_;
  bool line_is_blank_ = true;
};

/// Joins lines in the texts whose first passage `is_chosen`.
template <std::predicate<std::string_view> IsChosen>
Corpus join_lines(const Corpus& corpus, IsChosen is_chosen) {
  const auto read = [corpus, is_chosen](const PassageSink& sink) {
    std::optional<LineJoiner> joiner;
    bool begins_text = true;
    corpus.read([&](Passage passage) {
      if (std::exchange(begins_text, passage.ends_text)) {
        joiner = is_chosen(passage.text) ? std::optional(LineJoiner()) : std::nullopt;
      }
      if (joiner) passage.text = joiner->join(passage.text);
      sink(passage);
    });
  };
  return {read, corpus.tokenizer(), corpus.bytes()};
}

}  // namespace detail

/// The same text with each paragraph as one line, so that windows stop only at blank lines.
inline Corpus by_paragraphs(const Corpus& corpus) {
  return detail::join_lines(corpus, [](std::string_view /*start*/) { return true; });
}

/// `by_paragraphs` for each file or text that is hard-wrapped, while the others keep their lines.
/// A text is taken as wrapped if, in its first 64 kB or so, most lines stop in mid-sentence at a
/// common margin.
inline Corpus unwrap(const Corpus& corpus) {
  return detail::join_lines(corpus, detail::is_hard_wrapped);
}

}  // namespace semspace
