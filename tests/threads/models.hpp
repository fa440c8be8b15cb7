#pragma once

// Inputs for the tests that cut across folders.

#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/vsa/item_memory.hpp>

#include "support/test.hpp"

inline ss::SparseMatrix<int> scattered_matrix(int side, int entries) {
  ss::Random random(1);
  const auto labels = ss::LabelIndex<int>::numbered(side);
  ss::SparseMatrixBuilder<int> builder(labels, labels, {.threads = 1});
  const auto label = [&] { return static_cast<int>(random.below(1 + random.below(side))); };
  for (int i = 0; i < entries; ++i) builder.add(label(), label(), 1 + random.uniform());
  return std::move(builder).build();
}

inline ss::Embedding<int> scattered_vectors(int count, int dimensions) {
  ss::Random random(2);
  ss::DenseValues<float> values(count, dimensions);
  for (float& value : values.reshaped()) value = static_cast<float>(random.normal());
  return {ss::LabelIndex<int>::numbered(count), std::move(values), 1};
}

inline ss::ItemMemory<int> counted_items(int count) {
  ss::ItemMemory<int> memory(2'048);
  for (int label = 0; label < count; ++label) memory.add(label);
  return memory;
}

inline ss::Hierarchy<int> ternary_tree(int nodes) {
  std::vector<std::pair<int, int>> pairs;
  for (int node = 1; node < nodes; ++node) pairs.emplace_back(node, (node - 1) / 3);
  return ss::Hierarchy<int>(pairs);
}

inline std::vector<std::string> scattered_lines(int count) {
  ss::Random random(3);
  std::vector<std::string> lines(count);
  for (std::string& line : lines) {
    for (int i = 0; i < 12; ++i) line += std::to_string(random.below(1 + random.below(500))) + ' ';
  }
  return lines;
}
