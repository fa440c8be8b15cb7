#pragma once

#include <concepts>
#include <cstddef>

namespace semspace {

/// A position or a size. The same type as `Eigen::Index`.
using Index = std::ptrdiff_t;

/// The label of a numbered axis, such as a column of U.
using Axis = int;

/// The scalar types that matrices and vectors can hold.
template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

}  // namespace semspace
