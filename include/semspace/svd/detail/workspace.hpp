#pragma once

#include <algorithm>
#include <cstddef>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/panel.hpp>

// Scratch panels, and the few element-wise steps of the solver. It uses these in place of Eigen
// expressions, each new kind of which adds to the compile time of every program that calls `svd`.

namespace semspace::detail {

/// The most vectors that meet the matrix at once: one cache line of floats.
inline constexpr Index max_block = 16;

constexpr Index round_up(Index size, Index multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

/// Uninitialised scratch memory that keeps its capacity.
template <Real T>
class Workspace {
 public:
  /// Invalidates the panel that the last call returned.
  Panel<T> panel(Index rows, Index cols) { return panel(rows, cols, cols); }

  Panel<T> panel(Index rows, Index cols, Index stride) {
    const auto size = static_cast<std::size_t>(rows * stride);
    if (memory_.size() < size) memory_ = AlignedBuffer<T>(size);
    return {memory_.data(), rows, cols, stride};
  }

 private:
  AlignedBuffer<T> memory_;
};

template <Real T>
void set_zero(Panel<T> panel) {
  if (panel.stride == panel.cols) {
    std::fill_n(panel.data, panel.rows * panel.cols, T{0});
  } else {
    for (Index i = 0; i < panel.rows; ++i) std::fill_n(panel.row(i), panel.cols, T{0});
  }
}

/// Converts between float and double if need be.
template <class From, Real To>
void copy_panel(Panel<From> from, Panel<To> to) {
  for (Index i = 0; i < from.rows; ++i) std::copy_n(from.row(i), from.cols, to.row(i));
}

template <Real T>
Eigen::Map<Eigen::VectorX<T>> as_vector(T* values, Index size) {
  return {values, size};
}

template <Real T>
Eigen::Map<const Eigen::VectorX<T>> as_vector(const T* values, Index size) {
  return {values, size};
}

/// y += factor x.
template <Real T>
void add_scaled(const T* x, double factor, T* y, Index size) {
  as_vector(y, size) += static_cast<T>(factor) * as_vector(x, size);
}

template <Real T>
void scale(T* x, Index size, double factor) {
  as_vector(x, size) *= static_cast<T>(factor);
}

/// 0 if there are no values, and NaN if one is.
template <Real T>
double largest_magnitude(const T* values, Index size) {
  return size == 0 ? 0
                   : as_vector(values, size).cwiseAbs().template maxCoeff<Eigen::PropagateNaN>();
}

}  // namespace semspace::detail
