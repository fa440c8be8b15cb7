#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/vsa/detail/random_projection.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/item_memory.hpp>

namespace semspace {

struct ProjectionOptions {
  int dimensions = 10'000;
  /// For the projection, and the seed of the memory.
  std::uint64_t seed = 0;
  /// 0 for every core.
  int threads = 0;
};

/// An item memory in which similar vectors have similar hypervectors: each component is the side
/// of a random plane through the origin that the vector lies on. Vectors at an angle t get
/// hypervectors with cosine 1 - 2 t / pi, give or take 1 / sqrt(D). A zero vector, which has no
/// direction, gets a random one.
///
/// The memory shares the embedding's labels. O(labels * D * log(embedding's dimensions)).
template <LabelType Label, Real Scalar>
ItemMemory<Label> to_item_memory(const Embedding<Label, Scalar>& embedding,
                                 const ProjectionOptions& options = {}) {
  const auto& values = embedding.values();
  const detail::RandomProjection projection(values.cols(), options.dimensions, options.seed);
  const Index width = detail::bits::used_words(options.dimensions);
  std::vector<std::uint64_t> words(values.rows() * width);
  const int threads = detail::threads_for(values.rows() * options.dimensions / 2, options.threads);
  detail::parallel_shares(values.rows(), threads, [&](detail::Share share) {
    std::vector<float> point(values.cols());
    for (Index row = share.begin; row < share.end; ++row) {
      // Only directions matter, and dividing by the largest entry brings any within float's range.
      Scalar largest = 0;
      for (const Scalar value : values.row(row)) largest = std::max(largest, std::abs(value));
      if (largest == 0) {
        Random random(detail::random_for(detail::RandomStream::zero_vectors, options.seed)(), row);
        std::ranges::copy(Hypervector::random(options.dimensions, random).words(),
                          &words[row * width]);
        continue;
      }
      for (Index i = 0; i < values.cols(); ++i)
        point[i] = static_cast<float>(values(row, i) / largest);
      const Hypervector sides = projection.signs_of(point);
      std::ranges::copy(sides.words(), &words[row * width]);
    }
  });
  return ItemMemory<Label>(options.dimensions, options.seed, embedding.labels(), words);
}

}  // namespace semspace
