#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/io/record_reader.hpp>
#include <semspace/io/table_options.hpp>
#include <semspace/text/questions.hpp>

namespace semspace {
namespace detail {

/// As in MEN's "berry-n": a noun, a verb or an adjective.
inline bool has_word_class(std::string_view word) {
  return word.size() > 2 && (word.ends_with("-n") || word.ends_with("-v") || word.ends_with("-j"));
}

}  // namespace detail

/// Reads a table of two words and a score, such as WordSim-353, MEN or SimLex-999. If every word
/// ends in `-n`, `-v` or `-j`, as in MEN, those endings are taken off. Repeated pairs stay.
/// Throws `ParseError`, or `FileError` if there is no pair.
inline std::vector<WordPair> read_word_pairs(const Input& input, const TableOptions& options = {}) {
  RecordReader records(input,
                       {{.names = {"word1", "first"}},
                        {.names = {"word2", "second"}},
                        {.names = {"score", "similarity", "sim", "rating", "human", "simlex999"},
                         .kind = CellKind::number}},
                       options);
  std::vector<WordPair> pairs;
  while (records.next()) {
    pairs.push_back(
        {std::string(records.text(0)), std::string(records.text(1)), records.number(2)});
  }
  if (pairs.empty()) throw FileError(input.name() + " holds no word pairs");

  const auto has_word_classes = [](const WordPair& pair) {
    return detail::has_word_class(pair.first) && detail::has_word_class(pair.second);
  };
  if (std::ranges::all_of(pairs, has_word_classes)) {
    for (WordPair& pair : pairs) {
      pair.first.resize(pair.first.size() - 2);
      pair.second.resize(pair.second.size() - 2);
    }
  }
  return pairs;
}

}  // namespace semspace
