#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

/// The most vectors that meet the matrix at once: one cache line of floats.
inline constexpr Index max_block = 16;

/// Matrices whose size depends on k alone. They are double whatever the input is.
using SmallMatrix = DenseValues<double>;

constexpr Index round_up(Index size, Index multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

/// Uninitialised scratch memory that begins on a cache line, and keeps its capacity.
template <Real T>
class Workspace {
 public:
  /// Invalidates the panel that the last call returned.
  Panel<T> panel(Index rows, Index cols) { return panel(rows, cols, cols); }

  Panel<T> panel(Index rows, Index cols, Index stride) {
    constexpr std::size_t line = 64;
    const Index size = rows * stride + static_cast<Index>(line / sizeof(T));
    if (memory_.size() < size) memory_ = uninitialized_values<T>(1, size);
    const std::size_t skip = -reinterpret_cast<std::uintptr_t>(memory_.data()) % line;
    return {memory_.data() + skip / sizeof(T), rows, cols, stride};
  }

 private:
  DenseValues<T> memory_;
};

template <Real T>
void set_zero(Panel<T> panel) {
  if (panel.stride == panel.cols) {
    std::fill_n(panel.data, panel.rows * panel.cols, T{0});
  } else {
    for (Index i = 0; i < panel.rows; ++i) std::fill_n(panel.row(i), panel.cols, T{0});
  }
}

template <Real T>
void copy_panel(ConstPanel<T> from, Panel<T> to) {
  for (Index i = 0; i < from.rows; ++i) std::copy_n(from.row(i), from.cols, to.row(i));
}

/// Lets Eigen work on a panel.
template <class T>
auto as_eigen(Panel<T> panel) {
  using Values = DenseValues<std::remove_const_t<T>>;
  using Map = Eigen::Map<std::conditional_t<std::is_const_v<T>, const Values, Values>, 0,
                         Eigen::OuterStride<>>;
  return Map(panel.data, panel.rows, panel.cols, Eigen::OuterStride<>(panel.stride));
}

}  // namespace semspace::detail
