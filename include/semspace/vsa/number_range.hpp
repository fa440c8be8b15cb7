#pragma once

#include <concepts>
#include <iterator>

namespace semspace {

/// Numbers to encode, such as a `std::array<float, 3>` or an Eigen vector.
template <class Range>
concept NumberRange = requires(const Range& values) {
  { *std::begin(values) } -> std::convertible_to<double>;
  std::ssize(values);
};

}  // namespace semspace
