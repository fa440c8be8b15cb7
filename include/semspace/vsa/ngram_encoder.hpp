#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/kernels/bit_logic.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/accumulator.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/label_range.hpp>

namespace semspace {

/// Turns a run of symbols into the sum of its n-grams, where the trigram a b c is
/// rotate(a, 2) * rotate(b, 1) * c. Runs with similar n-gram counts get similar bundles.
///
/// It keeps n rotated copies of the items that the memory has now, so encoding is only XORs and
/// counting: O(n * D) bit operations a symbol.
template <LabelType Label = std::string>
class NgramEncoder {
 public:
  static constexpr int max_n = detail::bits::Accumulator::max_factors;

  /// Throws `InvalidArgument` if n is below 1, and `LimitExceeded` if it is above `max_n`.
  NgramEncoder(ItemMemory<Label> symbols, int n)
      : symbols_(std::move(symbols)), n_(n), rotated_(dimensions(), 0) {
    detail::require_at_least("n", n, 1);
    if (n > max_n) {
      throw LimitExceeded("an n-gram has at most " + detail::number_text(max_n) + " symbols, not " +
                          detail::number_text(n));
    }
    rotated_.resize(n * symbols_.size());
    for (int age = 0; age < n; ++age)
      detail::bits::rotate_rows(rotated_[age * symbols_.size()], storage_of(symbols_).rows(), age);
  }

  [[nodiscard]] int dimensions() const noexcept { return symbols_.dimensions(); }
  [[nodiscard]] const ItemMemory<Label>& symbols() const noexcept { return symbols_; }
  [[nodiscard]] int n() const noexcept { return n_; }

  /// Zero for fewer than n symbols. The range is read once. Throws `UnknownLabel`.
  template <LabelRange<Label> Symbols = std::initializer_list<Label>>
  [[nodiscard]] Bundle encode(Symbols&& symbols) const {
    Bundle code = detail::empty_code(dimensions());
    encode_into(code, std::forward<Symbols>(symbols));
    return code;
  }

  /// `out = encode(symbols)`, which allocates nothing if `out` was made by `Bundle(dimensions)`.
  template <LabelRange<Label> Symbols = std::initializer_list<Label>>
  void encode_into(Bundle& out, Symbols&& symbols) const {
    detail::bits::require_same_dimensions(dimensions(), out.dimensions());
    out.clear();
    detail::bits::Accumulator accumulator(storage_of(out), n_);
    const detail::bits::Rows rows = rotated_.rows();
    const Index copy_words = rows[symbols_.size()] - rows[0];
    std::array<const detail::bits::Word*, max_n> recent{};  // A ring of the last symbols' rows.
    Index seen = 0;
    detail::for_each_position(symbols_.labels(), std::forward<Symbols>(symbols), [&](Index symbol) {
      const Index newest = seen++;
      recent[newest % max_n] = rows[symbol];
      if (seen < n_) return;
      accumulator.add_product(
          [&](Index age) { return recent[(newest - age) % max_n] + age * copy_words; });
    });
    accumulator.flush();
  }

 private:
  ItemMemory<Label> symbols_;
  int n_;
  detail::bits::RowBuffer rotated_;
};

}  // namespace semspace
