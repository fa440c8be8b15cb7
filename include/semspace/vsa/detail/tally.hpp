#pragma once

#include <array>
#include <concepts>
#include <cstddef>

#include <semspace/kernels/dispatch.hpp>
#include <semspace/vsa/detail/lanes.hpp>
#include <semspace/vsa/detail/planes.hpp>
#include <semspace/vsa/detail/row_buffer.hpp>
#include <semspace/vsa/detail/words.hpp>

namespace semspace::detail::bits {

/// Adds many bipolar terms to bit planes, each the product of `factors` rows. Terms are queued and
/// then counted column by column in registers with carry-save adders (Harley and Seal's method),
/// which costs about two instructions a term, where adding them one by one would touch every plane.
/// It allocates nothing. The rows must stay alive until `flush`, which the user must call.
class Tally {
 public:
  static constexpr Index max_factors = 16;

  /// Each term counts 2^shift times.
  explicit Tally(RowBuffer& planes, Index factors = 1, Index shift = 0)
      : planes_(planes), factors_(factors), shift_(shift) {}

  /// Queues a term whose factor j is the row `factor(j)`.
  template <std::invocable<Index> Factor>
  void add_product(const Factor& factor) {
    for (Index j = 0; j < factors_; ++j) rows_[j][queued_] = factor(j);
    if (++queued_ == capacity) flush();
  }

  void add_product(const Word* first, const Word* second) {
    add_product([=](Index j) { return j == 0 ? first : second; });
  }

  /// Queues a term of one factor.
  void add(const Word* row) {
    rows_[0][queued_] = row;
    if (++queued_ == capacity) flush();
  }

  [[gnu::noinline]] void flush() {
    if (queued_ == 0) return;
    const Index count = planes_of_sum(planes_.count(), digits + shift_);
    planes_.reserve(count);
    dispatch([this, count, out = planes_[0], base = planes_.rows()]<class Isa>(Isa) {
      using L = Lanes<Isa::bytes>;
      std::array<L, digits> start;
      for (Index k = 0; k < digits; ++k) start[k] = filled<L>(((-queued_ >> k) & 1) != 0);
      const Index stride = row_words(base.dimensions);
      for (Index at = 0; at < stride; at += L::size) {
        std::array<L, digits> excess;
#pragma GCC unroll 16
        for (Index k = 0; k < digits; ++k) excess[k] = start[k];
        count_column(at, excess);
        const L used = used_lanes<L>(base.dimensions, at);
        const auto digit = [&](Index k) __attribute__((always_inline)) { return excess[k] & used; };
        add_column({out + at, out + at, stride, base.count, count}, shift_, filled<L>(true), digits,
                   digit);
      }
    });
    planes_.resize(count);
    trim_planes(planes_);
    queued_ = 0;
  }

 private:
  static constexpr Index capacity = 240;  // Whole groups of 16 whose sum fits in `digits`.
  static constexpr Index digits = 9;

  /// Loads the terms from `first` on.
  template <class L, std::size_t Count>
  [[gnu::always_inline]] void load_terms(Index first, Index at, std::array<L, Count>& terms) const {
#pragma GCC unroll 8
    for (std::size_t t = 0; t < Count; ++t) {
      const Word* row = rows_[0][first + t];
      terms[t] = L::load(row + at);
      // The hardware cannot follow so many rows at once.
      __builtin_prefetch(row + (at & -line_words) + line_words);
    }
    for (Index j = 1; j < factors_; ++j) {
#pragma GCC unroll 8
      for (std::size_t t = 0; t < Count; ++t)
        terms[t] = terms[t] ^ L::load(rows_[j][first + t] + at);
    }
  }

  template <Index From, class L>
  [[gnu::always_inline]] static void ripple(std::array<L, digits>& number, const L& first) {
    L carry = first;
#pragma GCC unroll 8
    for (Index k = From; k < digits; ++k) {
      const L digit = number[k];
      number[k] = digit ^ carry;
      carry = digit & carry;
    }
  }

  /// Counts eight terms into digits 1 to 3, and returns the carry into digit 4.
  template <class L>
  [[gnu::always_inline]] L count_eight(Index first, Index at, std::array<L, digits>& excess) const {
    std::array<L, 8> t;
    load_terms(first, at, t);
    add_bits(excess[1], t[0], t[1]);
    add_bits(excess[1], t[2], t[3]);
    add_bits(excess[1], t[4], t[5]);
    add_bits(excess[1], t[6], t[7]);
    add_bits(excess[2], t[0], t[2]);
    add_bits(excess[2], t[4], t[6]);
    add_bits(excess[3], t[0], t[4]);
    return t[0];
  }

  /// Adds 2 for every set bit. From -queued, that gives how far the -1s outnumber the +1s.
  template <class L>
  [[gnu::always_inline]] void count_column(Index at, std::array<L, digits>& excess) const {
    Index next = 0;
    for (; next + 16 <= queued_; next += 16) {
      L carry = count_eight(next, at, excess);
      add_bits(excess[4], carry, count_eight(next + 8, at, excess));
      ripple<5>(excess, carry);
    }
    if (next + 8 <= queued_) {
      ripple<4>(excess, count_eight(next, at, excess));
      next += 8;
    }
    for (; next < queued_; ++next) {
      std::array<L, 1> t;
      load_terms(next, at, t);
      ripple<1>(excess, t[0]);
    }
  }

  RowBuffer& planes_;
  Index factors_;
  Index shift_;
  Index queued_ = 0;
  std::array<std::array<const Word*, capacity>, max_factors> rows_;
};

}  // namespace semspace::detail::bits
