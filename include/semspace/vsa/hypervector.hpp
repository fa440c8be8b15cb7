#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/bit_logic.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/vsa/detail/dimensions.hpp>
#include <semspace/vsa/detail/row_buffer.hpp>

namespace semspace {

/// A vector of +1 and -1, stored as one bit a component (set for -1), so that binding is an XOR.
///
/// It has 1 to 2^24 dimensions. Every operation on vectors of different dimensions throws
/// `InvalidArgument`. Compound assignment, and assignment between equal sizes, allocate nothing.
class Hypervector {
 public:
  /// All +1: the identity of binding.
  explicit Hypervector(int dimensions) : bits_(detail::bits::checked_dimensions(dimensions), 1) {
    std::fill(bits_[0], bits_[1], 0);
  }

  /// The inverse of `words()`. Throws `InvalidArgument` if they do not fit `dimensions` exactly.
  Hypervector(int dimensions, std::span<const std::uint64_t> words) : Hypervector(dimensions) {
    detail::require_count("words", std::ssize(words), detail::bits::used_words(dimensions));
    detail::bits::import_row(bits_[0], words.data(), dimensions);
  }

  /// For the library's kernels, as `storage_of` is.
  explicit Hypervector(detail::bits::RowBuffer bits) : bits_(std::move(bits)) {}

  /// Each component is +1 or -1 with equal chance.
  static Hypervector random(int dimensions, Random& random) {
    Hypervector result(dimensions);
    std::generate_n(result.bits_[0], detail::bits::used_words(dimensions),
                    [&] { return random(); });
    detail::bits::clear_padding(result.bits_[0], dimensions);
    return result;
  }

  [[nodiscard]] int dimensions() const noexcept { return bits_.dimensions(); }

  /// +1 or -1. Throws `InvalidArgument` if there is no such component.
  [[nodiscard]] int operator[](Index component) const {
    detail::bits::require_component(component, dimensions());
    return detail::bits::test_bit(bits_[0], component) ? -1 : 1;
  }

  /// Component i is bit i % 64 of word i / 64. Spare bits are clear.
  [[nodiscard]] std::span<const std::uint64_t> words() const noexcept {
    return {bits_[0], bits_[0] + detail::bits::used_words(dimensions())};
  }

  /// Binding: the product, component by component. Every hypervector is its own inverse.
  friend Hypervector operator*(const Hypervector& a, const Hypervector& b) {
    detail::bits::require_same_dimensions(a.dimensions(), b.dimensions());
    detail::bits::RowBuffer product(a.dimensions(), 1);
    detail::bits::xor_rows(product[0], a.bits_[0], b.bits_[0], a.dimensions());
    return Hypervector(std::move(product));
  }

  Hypervector& operator*=(const Hypervector& other) {
    detail::bits::require_same_dimensions(dimensions(), other.dimensions());
    detail::bits::xor_rows(bits_[0], bits_[0], other.bits_[0], dimensions());
    return *this;
  }

  friend Hypervector operator-(Hypervector vector) {
    for (auto& word : std::span(vector.bits_[0], vector.bits_[1])) word = ~word;
    detail::bits::clear_padding(vector.bits_[0], vector.dimensions());
    return vector;
  }

  friend bool operator==(const Hypervector&, const Hypervector&) = default;

  friend const detail::bits::RowBuffer& storage_of(const Hypervector& v) { return v.bits_; }
  friend detail::bits::RowBuffer& storage_of(Hypervector& v) { return v.bits_; }

 private:
  detail::bits::RowBuffer bits_;
};

namespace detail {

inline Hypervector hypervector_at(bits::Rows rows, Index row) {
  return Hypervector(bits::RowBuffer(rows.slice(row, 1)));
}

}  // namespace detail
}  // namespace semspace
