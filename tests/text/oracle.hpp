#pragma once

// Slow and obvious counting, and texts to try it on.

#include <cstdlib>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/text/cooccurrence.hpp>

#include "support/test.hpp"

using Sentences = std::vector<std::vector<std::string>>;
using Cells = std::map<std::pair<std::string, std::string>, double>;

/// Low-numbered words are the frequent ones, and some sentences are empty.
inline Sentences random_sentences(int count, int longest, int words, int seed = 1) {
  ss::Random random(seed);
  Sentences sentences(count);
  for (auto& sentence : sentences) {
    sentence.resize(random.below(longest + 1));
    for (auto& word : sentence) word = 'w' + std::to_string(random.below(random.below(words) + 1));
  }
  return sentences;
}

inline std::string as_lines(const Sentences& sentences) {
  std::string text;
  for (const auto& sentence : sentences) {
    for (const auto& word : sentence) text.append(word) += ' ';
    text += '\n';
  }
  return text;
}

inline Cells slow_counts(const Sentences& sentences, const ss::CooccurrenceOptions& options) {
  Cells cells;
  const int window = options.window;
  for (const auto& sentence : sentences) {
    for (int i = 0; i < std::ssize(sentence); ++i) {
      for (int j = i - window; j <= i + window; ++j) {
        if (j < 0 || j == i || j >= std::ssize(sentence)) continue;
        if (options.side == (j < i ? ss::WindowSide::right : ss::WindowSide::left)) continue;
        const double distance = std::abs(i - j);
        double weight = 1;
        if (options.weights == ss::WindowWeights::linear) weight = (window + 1 - distance) / window;
        if (options.weights == ss::WindowWeights::harmonic) weight = 1 / distance;
        cells[{sentence[i], sentence[j]}] += weight;
      }
    }
  }
  return cells;
}

inline Cells cells_of(const ss::SparseMatrix<>& matrix) {
  Cells cells;
  for (ss::Index row = 0; row < matrix.rows(); ++row) {
    for (ss::SparseValues<double>::InnerIterator entry(matrix.values(), row); entry; ++entry) {
      cells[{matrix.row_labels()[row], matrix.col_labels()[entry.col()]}] = entry.value();
    }
  }
  return cells;
}

/// Looks each cell up, which also shows that the columns are in order.
inline bool holds_cells(const ss::SparseMatrix<>& matrix, const Cells& cells) {
  for (const auto& [cell, value] : cells) {
    if (matrix(cell.first, cell.second) != Approx(value).epsilon(1e-12).scale(1)) return false;
  }
  return matrix.entry_count() == std::ssize(cells);
}
