#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/kernels/bit_transpose.hpp>
#include <semspace/vsa/bundle.hpp>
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
    return std::abs(value) < Number{0x1p63} && std::trunc(value) == value;
  }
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
  std::vector<std::int64_t> components(detail::bits::checked_dimensions(values.size()));
  for (Index i = 0; const auto value : values.eval()) {
    if (!detail::is_int64(value))
      detail::throw_bad_component(i, value, "a whole number of 64 bits");
    components[i++] = static_cast<std::int64_t>(value);
  }
  return Bundle(components);
}

/// Throws `InvalidArgument` unless every value is +1 or -1.
template <class Values>
  requires(static_cast<bool>(Values::IsVectorAtCompileTime))
Hypervector to_hypervector(const Eigen::DenseBase<Values>& values) {
  Hypervector signs(detail::bits::checked_dimensions(values.size()));
  detail::bits::Word* const words = storage_of(signs)[0];
  for (Index i = 0; const auto value : values.eval()) {
    const auto number = static_cast<double>(value);
    if (std::abs(number) != 1) detail::throw_bad_component(i, value, "+1 or -1");
    words[i / 64] |= detail::bits::Word{number < 0} << (i % 64);
    ++i;
  }
  return signs;
}

}  // namespace semspace
