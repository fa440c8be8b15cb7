#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/kernels/bit_transpose.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/embedding.hpp>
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

namespace detail {

/// Bit j of each row of `words` is whether that point lies behind the plane whose normal is column
/// j of `normals`. The columns are taken in strips, so that the products stay in cache.
inline void mark_sides(Panel<const float> points, Panel<const float> normals,
                       Panel<std::uint64_t> words) {
  constexpr Index strip = 6 * 64;
  DenseValues<float> products(points.rows, strip);
  for (Index first = 0; first < normals.cols; first += strip) {
    const Index width = std::min(strip, normals.cols - first);
    products.setZero();
    add_product<float>(points, normals.middle_cols(first, width),
                       panel_of(products.leftCols(width)));
    for (Index row = 0; row < points.rows; ++row) {
      bits::pack_signs(std::span<const float>(&products(row, 0), (width + 63) / 64 * 64),
                       words.row(row) + first / 64);
    }
  }
}

}  // namespace detail

/// An item memory in which similar vectors have similar hypervectors: each component is the side
/// of a random plane through the origin that the vector lies on. Vectors at an angle t get
/// hypervectors with cosine 1 - 2 t / pi, give or take 1 / sqrt(D). A zero vector, which has no
/// direction, gets a random one.
///
/// The memory shares the embedding's labels. O(labels * embedding's dimensions * D).
template <LabelType Label, Real Scalar>
ItemMemory<Label> to_item_memory(const Embedding<Label, Scalar>& embedding,
                                 const ProjectionOptions& options = {}) {
  const int dimensions = detail::bits::checked_dimensions(options.dimensions);
  const auto& values = embedding.values();
  const int threads = detail::threads_for(values.size() * dimensions / 32, options.threads);
  const std::uint64_t seed = detail::random_for(detail::RandomStream::projection, options.seed)();

  DenseValues<float> normals(values.cols(), dimensions);
  detail::parallel_tasks(normals.rows(), threads, [&](Index axis) {
    Random random(seed, axis);
    for (float& value : normals.row(axis)) value = static_cast<float>(random.normal());
  });

  constexpr Index batch = 256;
  const Index width = detail::bits::used_words(dimensions);
  std::vector<std::uint64_t> words(values.rows() * width);
  const detail::Panel<std::uint64_t> rows{words.data(), values.rows(), width, width};
  detail::parallel_tasks((values.rows() + batch - 1) / batch, threads, [&](Index task) {
    const Index first = task * batch;
    DenseValues<float> points(std::min(batch, values.rows() - first), values.cols());
    // Only directions matter, and dividing by the largest entry brings any within float's range.
    for (Index row = 0; row < points.rows(); ++row) {
      const auto vector = values.row(first + row);
      Scalar scale = 0;
      for (const Scalar value : vector) scale = std::max(scale, std::abs(value));
      points.row(row) = (vector / (scale > 0 ? scale : 1)).template cast<float>();
    }
    detail::mark_sides(detail::panel_of(points), detail::panel_of(normals),
                       rows.middle_rows(first, points.rows()));
  });

  Random random(~seed);
  for (Index row = 0; row < values.rows(); ++row) {
    if (!values.row(row).isZero(0)) continue;
    const Hypervector stranger = Hypervector::random(dimensions, random);
    std::ranges::copy(stranger.words(), rows.row(row));
  }
  return ItemMemory<Label>(dimensions, options.seed, embedding.labels(), words);
}

}  // namespace semspace
