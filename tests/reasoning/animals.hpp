#pragma once

#include <string>

#include <semspace/core/random.hpp>
#include <semspace/network/matrices.hpp>

#include "support/test.hpp"

using FeatureMatrix = ss::SparseMatrix<std::string, ss::Feature>;

inline ss::Feature has(const std::string& part) { return ss::Feature::right("HasA", part); }

/// Birds and fish, each with four in five of the parts of its kind, by random weights.
inline ss::Network animals() {
  ss::Random random(1);
  ss::Network network;
  for (const std::string kind : {"bird", "fish"}) {
    for (int animal = 0; animal < 30; ++animal) {
      for (int part = 0; part < 10; ++part) {
        if ((animal + part) % 5 == 0) continue;
        network.add(kind + std::to_string(animal), "HasA", kind + " part" + std::to_string(part),
                    1 + random.uniform());
      }
    }
  }
  network.add("bird1", "HasA", "fish part1", -1);
  return network;
}

inline FeatureMatrix animal_matrix() { return ss::concept_feature_matrix(animals()); }
