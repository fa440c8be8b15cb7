#pragma once

#include <algorithm>
#include <array>

#include <semspace/core/types.hpp>
#include <semspace/kernels/pack.hpp>

namespace semspace::detail {

/// One component of each of `Width` vectors, held in registers.
template <Real T, int Width, int RegisterBytes>
struct Interleaved {
  using Part = Pack<T, std::min<int>(RegisterBytes, sizeof(T) * Width)>;
  static constexpr int count = Width / Part::size;

  std::array<Part, count> parts;

  [[gnu::always_inline]] static Interleaved load(const T* from) {
    Interleaved loaded;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) loaded.parts[i] = Part::load(from + i * Part::size);
    return loaded;
  }

  [[gnu::always_inline]] void store(T* to) const {
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) parts[i].store(to + i * Part::size);
  }

  [[nodiscard, gnu::always_inline]] Interleaved times(T weight) const {
    Interleaved product;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) product.parts[i].lanes = parts[i].lanes * weight;
    return product;
  }

  /// This plus `other` times `weight`.
  [[nodiscard, gnu::always_inline]] Interleaved plus(const Interleaved& other, T weight) const {
    Interleaved sum;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) {
      sum.parts[i].lanes = parts[i].lanes + other.parts[i].lanes * weight;
    }
    return sum;
  }
};

}  // namespace semspace::detail
