#pragma once

// Seeded inputs of any size, with the skew of real data.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/label_index.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/network/network.hpp>

namespace bench {

namespace ss = semspace;
using ss::Index;

/// A made-up word, different for each rank. As in a language, rarer words are longer.
inline std::string word(Index rank) {
  constexpr std::string_view consonants = "tnsrldmkpbg";
  constexpr std::string_view vowels = "eaio";
  std::string text;
  for (Index rest = rank + 1; rest > 0; rest = (rest - 1) / 44) {
    text += consonants[(rest - 1) % 11];
    text += vowels[(rest - 1) % 44 / 11];
  }
  return text;
}

inline ss::LabelIndex<> words(Index count) {
  std::vector<std::string> all;
  all.reserve(count);
  for (Index rank = 0; rank < count; ++rank) all.push_back(word(rank));
  return ss::LabelIndex<>(std::move(all));
}

/// A rank below `count`, with a chance near 1 / (rank + `offset`).
inline Index zipf(ss::Random& random, Index count, double offset = 1) {
  const double rank =
      offset * (std::pow(1 + static_cast<double>(count) / offset, random.uniform()) - 1);
  return std::min(static_cast<Index>(rank), count - 1);
}

/// As `zipf`, but half the draws come from a shifted order that belongs to `topic`.
inline Index topical(ss::Random& random, Index count, Index topic, double offset = 1) {
  const Index shift = random.below(2) * topic * 7919;
  return (zipf(random, count, offset) + shift) % count;
}

/// Lines of 3 to 40 words, each line on a topic. The 20,000 common words follow Zipf's law. The
/// others have a steeper tail without end, so that the vocabulary keeps growing (Heaps' law).
inline void write_corpus(const std::filesystem::path& path, Index tokens) {
  constexpr Index common = 20'000;
  ss::Random random(11);
  std::ofstream file(path);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  while (tokens > 0) {
    const Index topic = zipf(random, 2'000, 20);
    std::string line;
    for (Index left = 3 + random.below(38); left > 0 && tokens > 0; --left, --tokens) {
      const bool rare = random.below(16) == 0;
      line += word(rare ? static_cast<Index>(common * std::pow(1 - random.uniform() * 0.9999, -1.3))
                        : topical(random, common, topic));
      line += ' ';
    }
    line.back() = '\n';
    file << line;
  }
}

/// Positive values in at most `entries` cells. Row lengths and column counts have heavy tails.
template <ss::Real Scalar = double>
ss::SparseMatrix<std::string, std::string, Scalar> sparse_matrix(Index rows, Index cols,
                                                                 Index entries, int seed = 1) {
  ss::Random random(12, seed);
  ss::SparseMatrixBuilder<std::string, std::string, Scalar> builder(words(rows), words(cols));
  for (Index i = 0; i < entries; ++i) {
    const Index row = zipf(random, rows, 1 + static_cast<double>(rows) / 100) * 104'729 % rows;
    builder.add(word(row), word(topical(random, cols, row % 300, 5)), 0.5 + random.uniform());
  }
  return std::move(builder).build();
}

/// Rows of unequal length, scattered round centres of unequal popularity.
template <ss::Real Scalar = double>
ss::DenseMatrix<std::string, ss::Axis, Scalar> dense_matrix(Index rows, Index cols, int seed = 1) {
  ss::Random random(13, seed);
  const auto noise = [&] { return static_cast<Scalar>(random.uniform() - 0.5); };
  ss::DenseValues<Scalar> centres(1 + rows / 200, cols);
  std::generate_n(centres.data(), centres.size(), noise);
  auto values = ss::detail::uninitialized_values<Scalar>(rows, cols);
  std::generate_n(values.data(), values.size(), noise);
  for (auto row : values.rowwise()) {
    row = (row + centres.row(zipf(random, centres.rows(), 10))) * (1 + noise());
  }
  return {words(rows), std::move(values)};
}

/// About ten edges a concept, over 30 relations, with hubs and topics.
inline ss::Network network(Index edges) {
  ss::Random random(14);
  const Index concepts = std::max<Index>(edges / 10, 20);
  const double offset = 1 + static_cast<double>(concepts) / 1'000;
  ss::Network made;
  for (Index i = 0; i < edges; ++i) {
    const Index source = zipf(random, concepts, 5 * offset);
    const Index relation = zipf(random, 30);
    const Index target = topical(random, concepts, source % 300, 3);
    made.add(word(source), "R" + word(relation), word(target), 0.5 + random.uniform());
  }
  return made;
}

/// (child, parent) pairs under the root `word(0)`. Nodes with children attract more, and one node
/// in fifty has a second parent, as in WordNet.
inline std::vector<std::pair<std::string, std::string>> hierarchy_pairs(Index nodes) {
  ss::Random random(15);
  std::vector<Index> parents{0};
  std::vector<std::pair<std::string, std::string>> pairs;
  for (Index node = 1; node < nodes; ++node) {
    const Index earlier = random.below(node);
    parents.push_back(random.below(3) == 0 ? parents[earlier] : earlier);
    pairs.emplace_back(word(node), word(parents.back()));
    if (random.below(50) == 0) pairs.emplace_back(word(node), word(parents[random.below(node)]));
  }
  return pairs;
}

}  // namespace bench
