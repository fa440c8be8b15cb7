#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/text/questions.hpp>

namespace semspace {

/// Reads the format of word2vec's questions-words.txt: four words a line, under headings such as
/// `: capital-world`. Questions above the first heading make a section without a name, and a line
/// that begins with `# ` is a comment. Throws `ParseError`, or `FileError` if there is no question.
inline std::vector<AnalogySection> read_analogies(const Input& input) {
  std::vector<AnalogySection> sections;
  bool any_question = false;
  for (LineReader lines(input); lines.next();) {
    const std::string_view line = detail::trim(lines.line());
    std::string_view rest = line;
    const std::string_view first = detail::take_word(rest);
    if (first == "#") continue;
    if (first == ":" || (first.starts_with(':') && rest.empty())) {
      sections.push_back({std::string(detail::trim(line.substr(1)))});
      continue;
    }
    if (sections.empty()) sections.emplace_back();
    auto& question = sections.back().questions.emplace_back();
    rest = line;
    for (std::string& word : question) word = detail::take_word(rest);
    if (question.back().empty() || !rest.empty()) {
      lines.fail("expected four words with blanks between them, or \": section\", but found " +
                 detail::excerpt(line));
    }
    any_question = true;
  }
  if (!any_question) throw FileError(input.name() + " holds no analogies");
  return sections;
}

}  // namespace semspace
