#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/bit_signs.hpp>
#include <semspace/kernels/hadamard.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/hypervector.hpp>

namespace semspace::detail {

/// x -> W x, where each of the D rows of W is close to standard normal, in O(D log(inputs)).
///
/// These are structured orthogonal random features. With x padded to n values, H the Hadamard
/// matrix and each S a diagonal of random signs, block b of W is H S[b] H S'' H S' / n. The blocks
/// share the first two steps, which only spread x evenly. Signs are all that it draws, so a seed
/// gives the same W on every machine.
class RandomProjection {
 public:
  RandomProjection(Index inputs, int dimensions, std::uint64_t seed)
      : dimensions_(bits::checked_dimensions(dimensions)),
        size_(std::max(least_hadamard_size,
                       static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(inputs))))),
        signs_((2 + (dimensions + size_ - 1) / size_) * size_) {
    Random random = random_for(RandomStream::projection, seed);
    for (float& sign : signs_) sign = static_cast<float>(2 * random.below(2) - 1);
  }

  [[nodiscard]] int dimensions() const noexcept { return dimensions_; }

  /// sign(W x) or, given `phases`, sign(sin(2 pi (W x + phases))). Those must fill whole words.
  [[nodiscard]] Hypervector signs_of(std::span<const float> x,
                                     const float* phases = nullptr) const {
    const Index piece = std::max<Index>(size_, 1024);  // which stays in the first-level cache
    AlignedBuffer<float> scratch(size_ + piece);
    const std::span spread(scratch.data(), size_);
    float* const products = scratch.data() + size_;
    const float scale = 1 / static_cast<float>(size_);
    std::ranges::fill(spread, 0.0F);
    std::ranges::transform(x, spread.begin(), [=](float value) { return scale * value; });
    const std::span<const float> signs = signs_;
    for (const Index step : {0, 1})
      signed_hadamard(spread, signs.subspan(step * size_, size_), spread.data());

    Hypervector result(dimensions_);
    bits::Word* const words = storage_of(result)[0];
    const std::span<const float> blocks = signs.subspan(2 * size_);
    for (Index first = 0; first < dimensions_; first += piece) {
      signed_hadamard(spread, blocks.subspan(first, std::min(piece, std::ssize(blocks) - first)),
                      products);
      const Index count = std::min(piece, 64 * bits::used_words(dimensions_) - first);
      bits::pack_signs(std::span(products, count), phases == nullptr ? nullptr : phases + first,
                       words + first / 64);
    }
    bits::clear_padding(words, dimensions_);
    return result;
  }

 private:
  int dimensions_;
  Index size_;                  // n
  AlignedBuffer<float> signs_;  // S', S'', then each S[b]
};

}  // namespace semspace::detail
