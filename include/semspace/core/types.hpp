#pragma once

#include <concepts>
#include <cstddef>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__)
#error \
    "semspace needs IEEE arithmetic: -ffast-math and -Ofast remove its checks for NaN and break \
the error bounds of exact search. Add -fno-fast-math for the files that include it."
#endif

namespace semspace {

/// A position or a size. The same type as `Eigen::Index`.
using Index = std::ptrdiff_t;

/// The label of a numbered axis, such as a column of U.
using Axis = int;

/// The scalar types that matrices and vectors can hold.
template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

}  // namespace semspace
