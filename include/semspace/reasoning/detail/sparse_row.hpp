#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_storage.hpp>

namespace semspace::detail {

/// A view of a sparse vector whose positions ascend: `for (auto [col, value] : row)`.
template <Real Scalar>
struct SparseRow {
  struct Entry {
    int col;
    Scalar value;
  };

  struct Iterator {
    const int* col;
    const Scalar* value;

    Entry operator*() const { return {*col, *value}; }
    bool operator!=(const Iterator& other) const { return col != other.col; }
    void operator++() {
      ++col;
      ++value;
    }
  };

  std::span<const int> cols{};
  const Scalar* values = nullptr;

  [[nodiscard]] Index size() const noexcept { return std::ssize(cols); }
  [[nodiscard]] Iterator begin() const noexcept { return {cols.data(), values}; }
  [[nodiscard]] Iterator end() const noexcept { return {cols.data() + size(), values + size()}; }

  /// The stored value, or null. O(log size).
  [[nodiscard]] const Scalar* find(int col) const {
    const auto at = std::ranges::lower_bound(cols, col);
    return at != cols.end() && *at == col ? values + (at - cols.begin()) : nullptr;
  }

  [[nodiscard]] Scalar dot(const Scalar* dense) const {
    double sum = 0;
    for (const auto [col, value] : *this) sum += value * dense[col];
    return static_cast<Scalar>(sum);
  }
};

template <Real Scalar>
SparseRow<Scalar> sparse_row(const SparseValues<Scalar>& a, Index row) {
  return {stored_cols(a, row), a.valuePtr() + a.outerIndexPtr()[row]};
}

/// The vector that is 1 at `position`, which must outlive it.
template <Real Scalar>
SparseRow<Scalar> unit_row(const int& position) {
  static constexpr Scalar one = 1;
  return {{&position, 1}, &one};
}

}  // namespace semspace::detail
