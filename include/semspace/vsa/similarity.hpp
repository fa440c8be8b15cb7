#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include <semspace/kernels/bit_logic.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/dot_products.hpp>
#include <semspace/vsa/hypervector.hpp>

namespace semspace {

/// The sum of a[i] b[i]. It is summed exactly, so only a result beyond 2^53 is rounded.
template <AnyHypervector A, AnyHypervector B>
double dot(const A& a, const B& b) {
  detail::bits::require_same_dimensions(a.dimensions(), b.dimensions());
  if constexpr (std::same_as<A, Hypervector> && std::same_as<B, Hypervector>) {
    const Index differing =
        detail::bits::count_ones(a.dimensions(), storage_of(a)[0], storage_of(b)[0]);
    return static_cast<double>(a.dimensions() - 2 * differing);
  } else if constexpr (std::same_as<B, Hypervector>) {
    return dot(b, a);
  } else {
    return detail::bits::probe_of(a).dot(storage_of(b).rows());
  }
}

/// `dot(vector, vector)`. Divided by the dimensions, it estimates how many unrelated terms a
/// bundle holds.
inline double squared_norm(const Hypervector& vector) { return vector.dimensions(); }
inline double squared_norm(const Bundle& sum) { return dot(sum, sum); }

namespace detail {

inline double cosine_from(double dot, double squared_norm_a, double squared_norm_b) {
  if (dot == 0) return 0;
  return std::clamp(dot / std::sqrt(squared_norm_a * squared_norm_b), -1.0, 1.0);
}

}  // namespace detail

/// a . b / (|a| |b|), or 0 if either is zero. For unrelated vectors of D dimensions it is 0, give
/// or take 1 / sqrt(D).
template <AnyHypervector A, AnyHypervector B>
double cosine(const A& a, const B& b) {
  return detail::cosine_from(dot(a, b), squared_norm(a), squared_norm(b));
}

}  // namespace semspace
