#pragma once

#include <array>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/pack.hpp>

namespace semspace::detail {

/// Rows of doubles, padded with zeros to whole cache lines, so that kernels need no remainder loop.
class PaddedRows {
 public:
  static constexpr Index line = 8;

  PaddedRows(Index rows, Index cols) : cols_(cols), lines_per_row_((cols + line - 1) / line) {
    lines_.reserve(rows * lines_per_row_);
    prefer_huge_pages(lines_.data(), lines_.capacity() * sizeof(Line));
    lines_.resize(rows * lines_per_row_);
  }

  [[nodiscard]] Index cols() const noexcept { return cols_; }
  [[nodiscard, gnu::always_inline]] Index width() const noexcept { return lines_per_row_ * line; }

  [[nodiscard, gnu::always_inline]] double* operator[](Index row) noexcept {
    return lines_[row * lines_per_row_].values.data();
  }

  [[nodiscard, gnu::always_inline]] const double* operator[](Index row) const noexcept {
    return lines_[row * lines_per_row_].values.data();
  }

  /// A row without its padding, for code outside kernels.
  [[nodiscard]] Eigen::Map<Eigen::VectorXd> vector(Index row) { return {(*this)[row], cols_}; }

 private:
  struct alignas(line * sizeof(double)) Line {
    std::array<double, line> values;
  };

  Index cols_;
  Index lines_per_row_;
  std::vector<Line> lines_;
};

/// Arithmetic on padded rows, for kernels.
template <class Isa>
struct RowMath {
  using Doubles = Pack<double, Isa::bytes>;

  Index width;

  [[nodiscard, gnu::always_inline]] double dot(const double* a, const double* b) const {
    Doubles total{};
    for (Index i = 0; i < width; i += Doubles::size) {
      total.lanes += Doubles::load(a + i).lanes * Doubles::load(b + i).lanes;
    }
    return total.sum();
  }

  [[nodiscard, gnu::always_inline]] double squared_distance(const double* a,
                                                            const double* b) const {
    Doubles total{};
    for (Index i = 0; i < width; i += Doubles::size) {
      const Doubles difference{Doubles::load(a + i).lanes - Doubles::load(b + i).lanes};
      total.lanes += difference.lanes * difference.lanes;
    }
    return total.sum();
  }

  /// to += scale (a - b)
  [[gnu::always_inline]] void add_difference(double* to, double scale, const double* a,
                                             const double* b) const {
    for (Index i = 0; i < width; i += Doubles::size) {
      const Doubles difference{Doubles::load(a + i).lanes - Doubles::load(b + i).lanes};
      Doubles{Doubles::load(to + i).lanes + scale * difference.lanes}.store(to + i);
    }
  }

  /// to = keep to + scale a
  [[gnu::always_inline]] void blend(double* to, double keep, double scale, const double* a) const {
    for (Index i = 0; i < width; i += Doubles::size) {
      Doubles{keep * Doubles::load(to + i).lanes + scale * Doubles::load(a + i).lanes}.store(to +
                                                                                             i);
    }
  }

  [[gnu::always_inline]] void scale(double* to, double factor) const { blend(to, factor, 0, to); }
};

}  // namespace semspace::detail
