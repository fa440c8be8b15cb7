#pragma once

#include <array>
#include <concepts>

#include <semspace/kernels/bit_carry_save.hpp>
#include <semspace/vsa/detail/planes.hpp>
#include <semspace/vsa/detail/row_buffer.hpp>

namespace semspace::detail::bits {

/// Adds many bipolar terms to bit planes, each the product of `factors` rows, by queueing them for
/// `add_products`. It allocates nothing. The rows must stay alive until `flush`, which the user
/// must call.
class Accumulator {
 public:
  static constexpr Index max_factors = 16;

  /// Each term counts 2^shift times.
  explicit Accumulator(RowBuffer& planes, Index factors = 1, Index shift = 0)
      : planes_(planes), factors_(factors), shift_(shift) {}

  /// Queues a term whose factor j is the row `factor(j)`.
  template <std::invocable<Index> Factor>
  void add_product(const Factor& factor) {
    for (Index j = 0; j < factors_; ++j) rows_[j * max_counted_terms + queued_] = factor(j);
    if (++queued_ == max_counted_terms) flush();
  }

  void add_product(const Word* first, const Word* second) {
    add_product([=](Index j) { return j == 0 ? first : second; });
  }

  /// Queues a term of one factor.
  void add(const Word* row) {
    rows_[queued_] = row;
    if (++queued_ == max_counted_terms) flush();
  }

  [[gnu::noinline]] void flush() {
    if (queued_ == 0) return;
    const Index count = planes_of_sum(planes_.count(), count_digits + shift_);
    planes_.reserve(count);
    add_products(planes_[0], count, planes_.rows(),
                 {rows_.data(), factors_, queued_, max_counted_terms}, shift_);
    planes_.resize(count);
    trim_planes(planes_);
    queued_ = 0;
  }

 private:
  RowBuffer& planes_;
  Index factors_;
  Index shift_;
  Index queued_ = 0;
  std::array<const Word*, max_factors * max_counted_terms> rows_;
};

}  // namespace semspace::detail::bits
