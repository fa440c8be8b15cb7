#pragma once

#include <algorithm>
#include <array>

#include <semspace/core/types.hpp>
#include <semspace/kernels/pack.hpp>

namespace semspace::detail {

/// `Width` adjacent values of a panel's row, held in registers.
template <Real T, int Width, int RegisterBytes>
struct PanelRow {
  using Part = Pack<T, std::min<int>(RegisterBytes, sizeof(T) * Width)>;
  static constexpr int width = Width;
  static constexpr int count = Width / Part::size;

  std::array<Part, count> parts;

  [[gnu::always_inline]] static PanelRow load(const T* from) {
    PanelRow loaded;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) loaded.parts[i] = Part::load(from + i * Part::size);
    return loaded;
  }

  [[gnu::always_inline]] void store(T* to) const {
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) parts[i].store(to + i * Part::size);
  }

  [[nodiscard, gnu::always_inline]] PanelRow times(T weight) const {
    PanelRow product;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) product.parts[i].lanes = parts[i].lanes * weight;
    return product;
  }

  /// This plus `other` times `weight`.
  [[nodiscard, gnu::always_inline]] PanelRow plus(const PanelRow& other, T weight) const {
    PanelRow sum;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) {
      sum.parts[i].lanes = parts[i].lanes + other.parts[i].lanes * weight;
    }
    return sum;
  }
};

}  // namespace semspace::detail
