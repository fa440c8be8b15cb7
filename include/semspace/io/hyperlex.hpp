#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/input.hpp>
#include <semspace/hierarchy/wordnet.hpp>
#include <semspace/io/record_reader.hpp>
#include <semspace/io/table_options.hpp>
#include <semspace/poincare/entailment.hpp>

namespace semspace {

/// Reads HyperLex (Vulić et al. 2017), or any table with its columns WORD1, WORD2, AVG_SCORE and,
/// unless all are nouns, POS (N or V). Throws `FileError` and `ParseError`.
inline std::vector<EntailmentPair> read_hyperlex(const Input& input, TableOptions options = {}) {
  enum : std::uint8_t { word, category, rating, part_of_speech };
  options.allow_extra_cells = true;  // Each row ends with as many single ratings as it had raters.
  RecordReader records(input,
                       {{.names = {"word1"}},
                        {.names = {"word2"}},
                        {.names = {"avg_score", "score", "rating"}, .kind = CellKind::number},
                        {.names = {"pos"}, .required = false}},
                       std::move(options));
  std::vector<EntailmentPair> pairs;
  while (records.next()) {
    const std::string part =
        records.has(part_of_speech) ? detail::ascii_lowercase(records.text(part_of_speech)) : "n";
    if (part != "n" && part != "v") records.fail_cell(part_of_speech, "is neither N nor V");
    pairs.push_back({std::string(records.text(word)), std::string(records.text(category)),
                     records.number(rating),
                     part == "n" ? PartOfSpeech::noun : PartOfSpeech::verb});
  }
  return pairs;
}

}  // namespace semspace
