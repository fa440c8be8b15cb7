#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/io/detail/record_splitter.hpp>

namespace semspace::detail {

constexpr bool has_comment_mark(std::string_view line) {
  return line.starts_with('#') || line.starts_with('%');
}

/// A line that only draws a rule, as under the header of a table in Markdown or from psql.
constexpr bool is_rule(std::string_view line) {
  return line.find_first_not_of("-+|: ") == std::string_view::npos &&
         line.find("---") != std::string_view::npos;
}

/// Whether a separator fell inside quotes, so that the first cell of `line` leaves one open.
constexpr bool opens_quote(std::string_view line, std::string_view cell) {
  const std::size_t at = cell.rfind('"');
  return at != std::string_view::npos && at + 1 < cell.size() && line.starts_with(cell) &&
         (at == 0 || std::string_view(" ,;|").find(cell[at - 1]) != std::string_view::npos);
}

/// What one separator makes of the first hundred records.
struct SeparatorTrial {
  double score = 0;        ///< A record's cells beyond its first, up to those needed, on average.
  bool is_regular = true;  ///< All records are equally wide.
  std::vector<std::string> first;

  SeparatorTrial(RecordSplitter splitter, std::string_view text, std::size_t needed) {
    int records = 0;
    while (records < 100 && !text.empty()) {
      auto after_line = text;
      const auto line = trim(take_until(after_line, '\n'));
      const bool is_record =
          !line.empty() && !is_rule(line) && !(has_comment_mark(line) && line.substr(1, 1) == " ");
      if (!is_record || !splitter.take(text)) text = after_line;
      const auto cells = splitter.cells();
      if (!is_record || cells.empty()) continue;
      if (records++ == 0) first.assign(cells.begin(), cells.end());
      if (!opens_quote(line, cells[0]))
        score += static_cast<double>(std::min(cells.size(), needed) - 1);
      is_regular = is_regular && cells.size() == first.size();
    }
    score /= std::max(records, 1);
  }
};

/// The separator that yields most of the `needed` cells.
inline std::string find_separator(std::string_view text, bool quotes, std::size_t needed) {
  const SeparatorTrial blanks({" ", quotes}, text, needed);
  const auto is_word = [&](const char* mark) { return std::ranges::count(blanks.first, mark) > 0; };
  if (is_word("|") && text.find("\t|\t") != std::string_view::npos) return "\t|";
  std::string best = "\t";
  double best_score = 0;
  for (const char* mark : {"\t", ";", ",", "|", "::"}) {
    const SeparatorTrial trial({mark, quotes}, text, needed);
    // As in "std::vector std::range", the last two also occur inside words.
    const auto holds_it = [&](const auto& word) { return word.find(mark) < word.size(); };
    const bool is_in_words = (*mark == '|' || *mark == ':') && blanks.is_regular &&
                             blanks.first.size() > 1 && !is_word(mark) &&
                             (!trial.is_regular || std::ranges::all_of(blanks.first, holds_it));
    if (trial.score <= best_score || is_in_words) continue;
    best = mark;
    best_score = trial.score;
  }
  // Labels hold spaces, so these must win clearly.
  return blanks.score > 2 * best_score ? " " : best;
}

}  // namespace semspace::detail
