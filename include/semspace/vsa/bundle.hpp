#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/bit_transpose.hpp>
#include <semspace/vsa/detail/accumulator.hpp>
#include <semspace/vsa/detail/planes.hpp>
#include <semspace/vsa/detail/row_buffer.hpp>
#include <semspace/vsa/hypervector.hpp>

namespace semspace {

class Bundle;

template <class Vector>
concept AnyHypervector = std::same_as<Vector, Hypervector> || std::same_as<Vector, Bundle>;

/// Queries side by side in memory, such as a `std::vector<Hypervector>`.
template <class Range>
concept HypervectorBatch =
    std::ranges::contiguous_range<Range> && AnyHypervector<std::ranges::range_value_t<Range>>;

namespace detail {

template <AnyHypervector Vector>
bits::Term term_of(const Vector& vector, bool negate = false) {
  return {.rows = storage_of(vector).rows(),
          .bipolar = std::same_as<Vector, Hypervector>,
          .negate = negate};
}

}  // namespace detail

/// A sum of hypervectors: a vector of exact integers.
///
/// Components take only the bits that the largest of them needs, and every operation costs one
/// pass over them for each such bit. A result that might not fit 64 bits throws `LimitExceeded`
/// and leaves its operands as they were. Weights are integers, so nothing is ever rounded.
class Bundle {
 public:
  /// All zero, with room to sum 2^30 hypervectors in place without allocating.
  explicit Bundle(int dimensions) : planes_(detail::bits::checked_dimensions(dimensions), 0) {
    planes_.reserve(32);
  }

  // NOLINTNEXTLINE(google-explicit-constructor): a hypervector is a sum of one term
  Bundle(const Hypervector& vector)
      : planes_(detail::bits::planes_of_signs(storage_of(vector).rows())) {}

  /// The inverse of `components()`.
  explicit Bundle(std::span<const std::int64_t> components)
      : planes_(detail::bits::planes_of_integers(components)) {}

  /// For the library's kernels, as `storage_of` is.
  explicit Bundle(detail::bits::RowBuffer planes) : planes_(std::move(planes)) {}

  [[nodiscard]] int dimensions() const noexcept { return planes_.dimensions(); }
  [[nodiscard]] bool is_zero() const noexcept { return planes_.count() == 0; }

  /// Throws `InvalidArgument` if there is no such component.
  [[nodiscard]] std::int64_t operator[](Index component) const {
    detail::bits::require_component(component, dimensions());
    std::uint64_t digits = 0;
    for (Index k = 0; k < planes_.count(); ++k)
      if (detail::bits::test_bit(planes_[k], component)) digits |= std::uint64_t{1} << k;
    return detail::bits::sign_extended(digits, planes_.count());
  }

  [[nodiscard]] std::vector<std::int64_t> components() const {
    std::vector<std::int64_t> values(dimensions());
    detail::bits::unpack_planes(planes_.rows(), values.data());
    return values;
  }

  /// Back to zero, keeping the room.
  void clear() { planes_.resize(0); }

  template <AnyHypervector Vector>
  Bundle& operator+=(const Vector& vector) {
    return add(vector, 1);
  }

  template <AnyHypervector Vector>
  Bundle& operator-=(const Vector& vector) {
    return add(vector, -1);
  }

  /// `*this += weight * vector`, without the temporary.
  template <AnyHypervector Vector, std::integral Weight>
  Bundle& add(const Vector& vector, Weight weight) {
    detail::bits::add_multiple(planes_, detail::term_of(vector), weight);
    return *this;
  }

  /// Adds every vector of a range. Hypervectors that the range keeps in memory are counted
  /// together, several times faster than by `+=`.
  template <std::ranges::input_range Range>
    requires AnyHypervector<std::ranges::range_value_t<Range>>
  Bundle& add_all(Range&& vectors) {
    if constexpr (std::ranges::forward_range<Range> &&
                  std::is_lvalue_reference_v<std::ranges::range_reference_t<Range>> &&
                  std::same_as<std::ranges::range_value_t<Range>, Hypervector>) {
      for (const Hypervector& vector : vectors)  // First, so that an error changes nothing.
        detail::bits::require_same_dimensions(dimensions(), vector.dimensions());
      detail::bits::Accumulator accumulator(planes_);
      for (const Hypervector& vector : vectors) accumulator.add(storage_of(vector)[0]);
      accumulator.flush();
    } else {
      Bundle total(detail::bits::RowBuffer(dimensions(), 0));  // The range may hold this bundle.
      for (const auto& vector : std::forward<Range>(vectors)) total += vector;
      *this += total;
    }
    return *this;
  }

  /// Binding: the product, component by component. It allocates only with another bundle.
  Bundle& operator*=(const Hypervector& signs) {
    detail::bits::require_same_dimensions(dimensions(), signs.dimensions());
    detail::bits::combine(planes_, {.dimensions = dimensions()},
                          {.rows = planes_.rows(), .flip = storage_of(signs)[0]});
    return *this;
  }

  Bundle& operator*=(const Bundle& other) {
    planes_ = detail::bits::multiply(planes_.rows(), other.planes_.rows());
    return *this;
  }

  template <std::integral Weight>
  Bundle& operator*=(Weight weight) {
    planes_ = detail::bits::multiply(planes_.rows(), weight);
    return *this;
  }

  friend Bundle operator-(const Bundle& sum) {
    return Bundle(
        detail::bits::sum_of({.dimensions = sum.dimensions()}, detail::term_of(sum, true)));
  }

  friend bool operator==(const Bundle&, const Bundle&) = default;

  friend const detail::bits::RowBuffer& storage_of(const Bundle& sum) { return sum.planes_; }
  friend detail::bits::RowBuffer& storage_of(Bundle& sum) { return sum.planes_; }

 private:
  detail::bits::RowBuffer planes_;
};

namespace detail {

/// A zero bundle that takes no more room than it comes to need, for results that users keep.
inline Bundle empty_code(int dimensions) { return Bundle(bits::RowBuffer(dimensions, 0)); }

}  // namespace detail

// A hypervector in the place of a `Bundle` parameter converts, so these cover every mix.

template <AnyHypervector Vector>
Bundle operator+(const Bundle& a, const Vector& b) {
  return Bundle(detail::bits::sum_of(storage_of(a).rows(), detail::term_of(b)));
}

inline Bundle operator+(const Hypervector& a, const Hypervector& b) {
  return Bundle(detail::bits::planes_of_sign_sum(storage_of(a).rows(), storage_of(b).rows()));
}

template <AnyHypervector Vector>
Bundle operator-(const Bundle& a, const Vector& b) {
  return Bundle(detail::bits::sum_of(storage_of(a).rows(), detail::term_of(b, true)));
}

inline Bundle operator*(const Bundle& a, const Bundle& b) {
  return Bundle(detail::bits::multiply(storage_of(a).rows(), storage_of(b).rows()));
}

inline Bundle operator*(const Bundle& a, const Hypervector& b) {
  return Bundle(detail::bits::sum_of({.dimensions = b.dimensions()},
                                     {.rows = storage_of(a).rows(), .flip = storage_of(b)[0]}));
}

inline Bundle operator*(const Hypervector& a, const Bundle& b) { return b * a; }

template <std::integral Weight>
Bundle operator*(const Bundle& vector, Weight weight) {
  return Bundle(detail::bits::multiply(storage_of(vector).rows(), weight));
}

template <std::integral Weight>
Bundle operator*(Weight weight, const Bundle& vector) {
  return vector * weight;
}

struct BundleOptions {
  /// 0 for every core. Only long ranges that are contiguous in memory start any.
  int threads = 0;
};

/// The sum of a range. Throws `InvalidArgument` if it is empty, and so has no dimensions.
template <std::ranges::forward_range Range = std::initializer_list<Hypervector>>
  requires AnyHypervector<std::ranges::range_value_t<Range>>
Bundle bundle(Range&& vectors, const BundleOptions& options = {}) {
  if (std::ranges::empty(vectors)) throw InvalidArgument("there are no vectors to bundle");
  const int dimensions = (*std::ranges::begin(vectors)).dimensions();
  Bundle sum = detail::empty_code(dimensions);
  if constexpr (std::ranges::contiguous_range<Range>) {
    const std::span all(vectors);
    const Index work = std::ssize(all) * detail::bits::row_words(dimensions) / 10;
    if (const int threads = detail::threads_for(work, options.threads); threads > 1) {
      std::vector<Bundle> parts(threads, sum);
      detail::parallel_shares(std::ssize(all), threads, [&](detail::Share share) {
        parts[share.part].add_all(all.subspan(share.begin, share.size()));
      });
      sum.add_all(parts);
      return sum;
    }
  }
  sum.add_all(std::forward<Range>(vectors));
  return sum;
}

}  // namespace semspace
