#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/item_memory.hpp>

#include "support/test.hpp"

/// The oracle's vector: one plain integer a component.
using Integers = std::vector<std::int64_t>;

/// Round the edges of words, registers and cache lines.
inline constexpr std::array awkward_dimensions{1, 10, 63, 64, 65, 511, 512, 513, 1001, 4500};

template <ss::AnyHypervector Vector>
Integers integers_of(const Vector& vector) {
  Integers values(vector.dimensions());
  for (int i = 0; i < vector.dimensions(); ++i) values[i] = vector[i];
  return values;
}

/// Components from -`bound` to `bound`.
inline ss::Bundle random_bundle(int dimensions, ss::Index bound, ss::Random& random) {
  Integers values(dimensions);
  for (auto& value : values) value = random.below(2 * bound + 1) - bound;
  return ss::Bundle(values);
}

inline std::vector<ss::Hypervector> random_hypervectors(int count, int dimensions,
                                                        ss::Random& random) {
  std::vector<ss::Hypervector> vectors;
  vectors.reserve(count);
  for (int i = 0; i < count; ++i) vectors.push_back(ss::Hypervector::random(dimensions, random));
  return vectors;
}

/// Items 0, 1, 2, ...
inline ss::ItemMemory<int> numbered_memory(int size, int dimensions, std::uint64_t seed = 0) {
  ss::ItemMemory<int> memory(dimensions, seed);
  for (int label = 0; label < size; ++label) memory.add(label);
  return memory;
}

inline ss::ItemMemory<> named_memory(const std::vector<std::string>& labels, int dimensions,
                                     std::uint64_t seed = 0) {
  ss::ItemMemory<> memory(dimensions, seed);
  for (const std::string& label : labels) memory.add(label);
  return memory;
}

inline std::vector<int> random_symbols(int length, int alphabet, ss::Random& random) {
  std::vector<int> symbols(length);
  for (int& symbol : symbols) symbol = static_cast<int>(random.below(alphabet));
  return symbols;
}
