#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/svd/detail/interleaved.hpp>
#include <semspace/svd/detail/partial_sums.hpp>

// A sparse matrix times `Width` vectors. The vectors are interleaved, so that one stored entry
// meets one cache line in one instruction. A'A x is the sum over rows a of a (a . x): both halves
// use a row while it is in cache, and need neither a transposed copy nor a long vector.

namespace semspace::detail {

enum class SparseProduct : std::uint8_t { plain, transposed, gram };

/// The sum of values[at] x[cols[at]] over a row. Two sums hide the latency of an addition, and a
/// long row is summed in pieces, or its rounding errors would pile up.
template <class Lanes, int Width, Real T>
[[gnu::always_inline]] inline Lanes gather_row(const int* cols, const T* values, Index at,
                                               Index end, const T* x) {
  constexpr Index piece = 1024;
  Lanes sum{};
  while (end - at >= 8) {
    Lanes even{};
    Lanes odd{};
    for (const Index stop = std::min(end, at + piece); at + 4 <= stop; at += 4) {
      even = even.plus(Lanes::load(x + Index{cols[at]} * Width), values[at]);
      odd = odd.plus(Lanes::load(x + Index{cols[at + 1]} * Width), values[at + 1]);
      even = even.plus(Lanes::load(x + Index{cols[at + 2]} * Width), values[at + 2]);
      odd = odd.plus(Lanes::load(x + Index{cols[at + 3]} * Width), values[at + 3]);
    }
    sum = sum.plus(even.plus(odd, 1), 1);
  }
  for (; at < end; ++at) sum = sum.plus(Lanes::load(x + Index{cols[at]} * Width), values[at]);
  return sum;
}

/// The rows in an order that puts those of equal length side by side, because the end of a short
/// row is otherwise a mispredicted branch. Rows move only within a window that stays in cache.
template <Real T>
void order_by_length(const SparseValues<T>& a, int first, int last, int* order) {
  constexpr int window = 512;
  constexpr int longest = 31;
  const int* starts = a.outerIndexPtr();
  const auto length = [&](int row) { return std::min(starts[row + 1] - starts[row], longest); };
  for (int begin = first, end = 0; begin < last; begin = end) {
    end = begin + std::min(window, last - begin);
    std::array<int, longest + 1> next{};
    for (int row = begin; row < end; ++row) ++next[length(row)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), begin);
    for (int row = begin; row < end; ++row) order[next[length(row)]++] = row;
  }
}

/// `multiply_rows`, for rows that are too few to pile up rounding errors in y.
template <SparseProduct Product, int Width, class Isa, Real T, class Long>
[[gnu::always_inline]] inline void multiply_run(const SparseValues<T>& a, std::span<const int> rows,
                                                const T* x, Panel<Long> u, T* y) {
  using Lanes = Interleaved<T, Width, Isa::bytes>;
  const int* starts = a.outerIndexPtr();
  const int* cols = a.innerIndexPtr();
  const T* values = a.valuePtr();
  const bool whole = u.cols == Width;
  std::array<T, Width> padded{};
  for (const Index row : rows) {
    const Index begin = starts[row];
    const Index end = starts[row + 1];
    Lanes component;
    if constexpr (Product == SparseProduct::transposed) {
      if (!whole) std::copy_n(u.row(row), u.cols, padded.data());
      component = Lanes::load(whole ? u.row(row) : padded.data());
    } else {
      component = gather_row<Lanes, Width>(cols, values, begin, end, x);
    }
    if constexpr (Product == SparseProduct::plain) {
      component.store(whole ? u.row(row) : padded.data());
      if (!whole) std::copy_n(padded.data(), u.cols, u.row(row));
    } else {
      for (Index at = begin; at < end; ++at) {
        T* target = y + Index{cols[at]} * Width;
        Lanes::load(target).plus(component, values[at]).store(target);
      }
    }
  }
}

/// Over the given rows: u = A x, y += A' u, or y += A'A x. Here x and y are interleaved,
/// and u may have fewer than `Width` columns.
template <SparseProduct Product, int Width, class Isa, Real T, class Long>
[[gnu::always_inline]] inline void multiply_rows(const SparseValues<T>& a,
                                                 std::span<const int> rows, const T* x,
                                                 Panel<Long> u, T* y) {
  PartialSums<T> sums(y, Width);
  while (!rows.empty()) {
    const auto run = rows.first(std::min(sums.next_run(), std::ssize(rows)));
    rows = rows.subspan(run.size());
    multiply_run<Product, Width, Isa>(a, run, x, u, y);
    if (Product == SparseProduct::plain || rows.empty()) continue;
    const int* const bounds = a.outerIndexPtr() + run.back();
    sums.set_aside({a.innerIndexPtr() + bounds[0], a.innerIndexPtr() + bounds[1]});
  }
  sums.add_back();
}

}  // namespace semspace::detail
