#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/transpose.hpp>
#include <semspace/vsa/hypervector.hpp>

namespace semspace {
namespace detail {

template <class Number>
[[noreturn]] void throw_bad_component(Index component, Number value, std::string_view wanted) {
  throw InvalidArgument("component " + number_text(component) + " is " + number_text(+value) +
                        ", which is not " + std::string(wanted));
}

template <class Number>
bool is_int64(Number value) {
  if constexpr (std::integral<Number>) {
    return std::in_range<std::int64_t>(+value);
  } else {
    // No branch, cast or call, so that it vectorises. From `whole` on there are no fractions.
    constexpr Number whole = 1 / std::numeric_limits<Number>::epsilon();
    const Number size = std::abs(value);
    return (int{size < Number{0x1p63}} &
            (int{size >= whole} | int{(size + whole) - whole == size})) != 0;
  }
}

template <class Scalar>
using ColumnView = Eigen::Ref<const Eigen::VectorX<Scalar>>;

/// Returns -1 where a value is negative, and +1 elsewhere. Throws unless all are `valid`.
template <class Scalar, std::predicate<Scalar> Valid>
Hypervector checked_signs(const ColumnView<Scalar>& values, Valid valid, std::string_view wanted) {
  Hypervector signs(bits::checked_dimensions(values.size()));
  const Index bad = bits::row_where(
      std::span(values.data(), values.size()), storage_of(signs)[0],
      [](Scalar value) { return Scalar{} > value; }, valid);
  if (bad < values.size()) throw_bad_component(bad, values[bad], wanted);
  return signs;
}

}  // namespace detail

/// The components as an Eigen vector. Throws `InvalidArgument` if an integer `Scalar` is too
/// narrow for one of them.
template <class Scalar = double>
  requires std::is_signed_v<Scalar>
Eigen::VectorX<Scalar> to_eigen(const Bundle& vector) {
  if constexpr (std::integral<Scalar>) {
    if (storage_of(vector).count() > 1 + std::numeric_limits<Scalar>::digits) {
      for (Index i = 0; const std::int64_t value : vector.components()) {
        if (!std::in_range<Scalar>(value))
          detail::throw_bad_component(i, value, "in the range of the scalar type");
        ++i;
      }
    }
  }
  Eigen::VectorX<Scalar> result(vector.dimensions());
  detail::bits::unpack_planes(storage_of(vector).rows(), result.data());
  return result;
}

/// Throws `InvalidArgument` unless every value is a whole number: scale and round real ones first.
template <class Values>
  requires(static_cast<bool>(Values::IsVectorAtCompileTime))
Bundle to_bundle(const Eigen::DenseBase<Values>& values) {
  using Scalar = typename Values::Scalar;
  const detail::ColumnView<Scalar> column(values.derived().matrix());
  detail::checked_signs<Scalar>(
      column, [](Scalar value) { return detail::is_int64(value); }, "a whole number of 64 bits");
  return Bundle(detail::bits::planes_of_integers(std::span(column.data(), column.size())));
}

/// Throws `InvalidArgument` unless every value is +1 or -1.
template <class Values>
  requires(static_cast<bool>(Values::IsVectorAtCompileTime))
Hypervector to_hypervector(const Eigen::DenseBase<Values>& values) {
  using Scalar = typename Values::Scalar;
  const auto is_sign = [](Scalar value) {
    return (value == 1) != (std::is_signed_v<Scalar> && value == static_cast<Scalar>(-1));
  };
  return detail::checked_signs<Scalar>(values.derived().matrix(), is_sign, "+1 or -1");
}

}  // namespace semspace
