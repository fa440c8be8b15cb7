#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <semspace/core/types.hpp>
#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>

// The Euclidean parts of distances and gradients in the Poincaré ball. Rows are short, typically of
// ten doubles, so one call takes many rows, and no register is wider than four doubles. Equal rows
// give equal bits wherever they stand, so that they tie exactly.

namespace semspace::detail {

template <class Isa>
using BallLanes = Pack<double, std::min(Isa::bytes, 32)>;

/// Rows of doubles, padded with zeros to whole registers, so that kernels need no remainder loop.
class PaddedRows {
 public:
  PaddedRows(Index rows, Index cols)
      : cols_(cols), stride_((cols + 3) / 4 * 4), values_(rows * stride_, 0) {}

  [[nodiscard]] Index cols() const noexcept { return cols_; }
  [[nodiscard, gnu::always_inline]] Index stride() const noexcept { return stride_; }

  [[nodiscard, gnu::always_inline]] std::span<double> operator[](Index row) noexcept {
    return {values_.data() + row * stride_, static_cast<std::size_t>(cols_)};
  }

  [[nodiscard, gnu::always_inline]] std::span<const double> operator[](Index row) const noexcept {
    return {values_.data() + row * stride_, static_cast<std::size_t>(cols_)};
  }

 private:
  Index cols_;
  Index stride_;
  AlignedBuffer<double> values_;
};

/// |a - b|², for use inside kernels.
template <class Isa>
[[gnu::always_inline]] inline double squared_distance_with(const double* a, const double* b,
                                                           Index size) noexcept {
  using Doubles = BallLanes<Isa>;
  if (size < Doubles::size) {
    double sum = 0;
    for (Index at = 0; at < size; ++at) sum += (a[at] - b[at]) * (a[at] - b[at]);
    return sum;
  }
  // The last register overlaps the one before it.
  const Index whole = (size - 1) / Doubles::size * Doubles::size;
  const Index last = size - Doubles::size;
  auto sum = Doubles{Doubles::load(a + last).lanes - Doubles::load(b + last).lanes};
  sum.lanes *= sum.only_last(size - whole).lanes;
  for (Index at = 0; at < whole; at += Doubles::size) {
    const Doubles difference{Doubles::load(a + at).lanes - Doubles::load(b + at).lanes};
    sum.lanes += difference.lanes * difference.lanes;
  }
  return sum.sum();
}

/// out[i] = |row i - `from`|².
[[gnu::noinline]] inline void squared_distances(Panel<const double> rows, const double* from,
                                                double* out) noexcept {
  dispatch([=]<class Isa>(Isa) {
    for (Index i = 0; i < rows.rows; ++i) {
      out[i] = squared_distance_with<Isa>(rows.row(i), from, rows.cols);
    }
  });
}

/// out[i] = |row `others[i]` - row `from`|².
inline void squared_distances(const PaddedRows& rows, Index from,
                              std::span<const std::int32_t> others, double* out) noexcept {
  dispatch([=, first = rows[0].data(), stride = rows.stride()]<class Isa>(Isa) {
    using Doubles = BallLanes<Isa>;
    const double* const x = first + from * stride;
    for (Index i = 0; i < std::ssize(others); ++i) {
      const double* const y = first + others[i] * stride;
      Doubles sum{};
      for (Index at = 0; at < stride; at += Doubles::size) {
        const Doubles difference{Doubles::load(x + at).lanes - Doubles::load(y + at).lanes};
        sum.lanes += difference.lanes * difference.lanes;
      }
      out[i] = sum.sum();
    }
  });
}

/// For each term, sums[target] += coefficient (points[target] - points[source]).
template <class Term>
void add_differences(std::span<const Term> terms, const PaddedRows& points,
                     PaddedRows& sums) noexcept {
  dispatch([terms, in = points[0].data(), out = sums[0].data(),
            stride = points.stride()]<class Isa>(Isa) {
    using Doubles = BallLanes<Isa>;
    for (const Term term : terms) {
      const double* const x = in + term.target * stride;
      const double* const y = in + term.source * stride;
      double* const sum = out + term.target * stride;
      for (Index at = 0; at < stride; at += Doubles::size) {
        const Doubles difference{Doubles::load(x + at).lanes - Doubles::load(y + at).lanes};
        Doubles{Doubles::load(sum + at).lanes + term.coefficient * difference.lanes}.store(sum +
                                                                                           at);
      }
    }
  });
}

/// The same for terms with one `target`, whose sums can then stay in registers.
template <class Term>
void add_differences_at(Index target, std::span<const Term> terms, const PaddedRows& points,
                        PaddedRows& sums) noexcept {
  dispatch([terms, in = points[0].data(), x = points[target].data(), out = sums[target].data(),
            stride = points.stride()]<class Isa>(Isa) {
    using Doubles = BallLanes<Isa>;
    for (Index at = 0; at < stride; at += Doubles::size) {
      const auto here = Doubles::load(x + at);
      auto sum = Doubles::load(out + at);
      for (const Term& term : terms) {
        const Doubles difference{here.lanes - Doubles::load(in + term.source * stride + at).lanes};
        sum.lanes += term.coefficient * difference.lanes;
      }
      sum.store(out + at);
    }
  });
}

}  // namespace semspace::detail
