// The small line formats: analogies, word pairs, HyperLex and label files.

#include <semspace/io/analogies.hpp>
#include <semspace/io/hyperlex.hpp>
#include <semspace/io/label_file.hpp>
#include <semspace/io/word_pairs.hpp>

#include "fuzz.hpp"

void fuzz(std::string_view bytes, unsigned choices) {
  if (choices % 4 == 0) require(!ss::read_analogies(input_of(bytes)).empty());
  if (choices % 4 == 1) require(!ss::read_word_pairs(input_of(bytes)).empty());
  if (choices % 4 == 2) ss::read_hyperlex(input_of(bytes));
  if (choices % 4 != 3) return;
  const auto labels = ss::read_labels(input_of(bytes));
  std::stringstream text;
  ss::write_labels(text, labels);
  must_succeed([&] { require(ss::read_labels(text) == labels); });
}
