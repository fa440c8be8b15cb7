#pragma once

#include <type_traits>

#include <semspace/core/types.hpp>

namespace semspace::detail {

/// A view of row-major memory: what kernels take in place of an Eigen block.
template <class T>
struct Panel {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = 0;  ///< Elements from one row to the next.

  [[nodiscard, gnu::always_inline]] T* row(Index i) const noexcept { return data + i * stride; }

  [[nodiscard, gnu::always_inline]] Panel middle_rows(Index first, Index count) const noexcept {
    return {row(first), count, cols, stride};
  }

  [[nodiscard, gnu::always_inline]] Panel middle_cols(Index first, Index count) const noexcept {
    return {data + first, rows, count, stride};
  }

  // NOLINTNEXTLINE(google-explicit-constructor): adds const, as std::span does
  operator Panel<const T>() const noexcept
    requires(!std::is_const_v<T>)
  {
    return {data, rows, cols, stride};
  }
};

/// A read-only panel that takes no part in deducing `T`, so that a writable one converts to it.
template <class T>
using ConstPanel = std::type_identity_t<Panel<const T>>;

/// Views a row-major Eigen matrix, or a block of one.
template <class Matrix>
  requires(static_cast<bool>(std::remove_cvref_t<Matrix>::IsRowMajor))
// NOLINTNEXTLINE(cppcoreguidelines-missing-std-forward): a block is a temporary, but not moved
auto panel_of(Matrix&& matrix) noexcept {
  using T = std::remove_pointer_t<decltype(matrix.data())>;
  return Panel<T>{matrix.data(), matrix.rows(), matrix.cols(), matrix.outerStride()};
}

}  // namespace semspace::detail
