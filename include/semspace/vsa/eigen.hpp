#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/hypervector.hpp>

namespace semspace {
namespace detail {

template <class Number>
[[noreturn]] void throw_bad_component(Index component, Number value, const std::string& wanted) {
  throw InvalidArgument("component " + number_text(component) + " is " + number_text(value) +
                        ", which is not " + wanted);
}

}  // namespace detail

/// The components as an Eigen vector. Throws `InvalidArgument` if an integer `Scalar` is too
/// narrow for one of them.
template <class Scalar = double>
  requires std::is_signed_v<Scalar>
Eigen::VectorX<Scalar> to_eigen(const Bundle& vector) {
  const std::vector<std::int64_t> components = vector.components();
  Eigen::VectorX<Scalar> result(vector.dimensions());
  for (Index i = 0; i < result.size(); ++i) {
    if constexpr (std::integral<Scalar>) {
      if (!std::in_range<Scalar>(components[i]))
        detail::throw_bad_component(i, components[i], "in the range of the scalar type");
    }
    result[i] = static_cast<Scalar>(components[i]);
  }
  return result;
}

/// Throws `InvalidArgument` unless every value is a whole number: scale and round real ones first.
template <class Values>
  requires(static_cast<bool>(Values::IsVectorAtCompileTime))
Bundle to_bundle(const Eigen::DenseBase<Values>& values) {
  const auto& evaluated = values.eval();
  std::vector<std::int64_t> components(evaluated.size());
  for (Index i = 0; i < evaluated.size(); ++i) {
    const auto real = static_cast<double>(evaluated(i));
    if (real != std::floor(real) || std::abs(real) >= 0x1p63)
      detail::throw_bad_component(i, real, "a whole number of 64 bits");
    components[i] = static_cast<std::int64_t>(evaluated(i));
  }
  return Bundle(components);
}

/// Throws `InvalidArgument` unless every value is +1 or -1.
template <class Values>
  requires(static_cast<bool>(Values::IsVectorAtCompileTime))
Hypervector to_hypervector(const Eigen::DenseBase<Values>& values) {
  const auto& evaluated = values.eval();
  Hypervector result(detail::bits::checked_dimensions(evaluated.size()));
  std::uint64_t* words = storage_of(result)[0];
  for (Index i = 0; i < evaluated.size(); ++i) {
    const auto real = static_cast<double>(evaluated(i));
    if (std::abs(real) != 1) detail::throw_bad_component(i, real, "+1 or -1");
    words[i / 64] |= std::uint64_t{real < 0} << (i % 64);
  }
  return result;
}

}  // namespace semspace
