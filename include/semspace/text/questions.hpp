#pragma once

#include <array>
#include <string>
#include <vector>

// What word vectors are tested with. io/ reads both kinds from their usual files.

namespace semspace {

/// Two words, and how alike people found them.
struct WordPair {
  std::string first;
  std::string second;
  double score = 0;

  friend bool operator==(const WordPair&, const WordPair&) = default;
};

/// Analogies of one kind. In each, {a, b, c, d} says that a is to b as c is to d.
struct AnalogySection {
  std::string name;
  std::vector<std::array<std::string, 4>> questions{};

  friend bool operator==(const AnalogySection&, const AnalogySection&) = default;
};

}  // namespace semspace
