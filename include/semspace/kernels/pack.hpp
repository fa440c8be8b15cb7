#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace semspace::detail {

template <class T, int Bytes>
struct LanesOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
};

// GCC keeps a vector of one lane in memory, not in a register.
template <class T, int Bytes>
  requires(Bytes == sizeof(T))
struct LanesOf<T, Bytes> {
  using Type = T;
};

inline constexpr auto zeros_then_ones = [] {
  std::array<unsigned char, 128> bytes{};
  for (std::size_t i = 64; i < bytes.size(); ++i) bytes[i] = 0xff;
  return bytes;
}();

/// `Bytes` bytes of `T` in one register. `lanes` is a GCC vector, on which the usual operators
/// act lane by lane. It is wrapped because passing a bare wide vector changes a function's ABI.
///
/// Write `a.lanes += b.lanes * c` as one expression, so that it becomes a fused multiply-add.
template <class T, int Bytes>
  requires std::is_arithmetic_v<T>
struct Pack {
  using Lanes = typename LanesOf<T, Bytes>::Type;
  static constexpr int size = Bytes / static_cast<int>(sizeof(T));

  Lanes lanes;

  /// `from` need not be aligned.
  [[gnu::always_inline]] static Pack load(const T* from) noexcept {
    Lanes loaded;
    std::memcpy(&loaded, from, Bytes);
    return {loaded};
  }

  [[gnu::always_inline]] static Pack broadcast(T value) noexcept { return {value - Lanes{}}; }

  [[gnu::always_inline]] void store(T* to) const noexcept {
    const Lanes stored = lanes;
    std::memcpy(to, &stored, Bytes);
  }

  /// Zeros in all lanes but the last `count`.
  [[nodiscard, gnu::always_inline]] Pack only_last(std::ptrdiff_t count) const noexcept {
    using Bits = Pack<unsigned char, Bytes>;
    Bits bits = __builtin_bit_cast(Bits, lanes);
    bits.lanes &= Bits::load(zeros_then_ones.data() + 64 - Bytes + count * sizeof(T)).lanes;
    return __builtin_bit_cast(Pack, bits);
  }

  /// Adds halves to halves, in log2(size) steps.
  [[nodiscard, gnu::always_inline]] T sum() const noexcept {
    if constexpr (size == 1) {
      return lanes;
    } else if constexpr (size == 2) {
      return static_cast<T>(lanes[0] + lanes[1]);
    } else {
      using Half = Pack<T, Bytes / 2>;
      const auto halves = __builtin_bit_cast(std::array<Half, 2>, lanes);
      return Half{halves[0].lanes + halves[1].lanes}.sum();
    }
  }
};

}  // namespace semspace::detail
