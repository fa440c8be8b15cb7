#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/vector.hpp>

// The vectors that users pass, checked and turned into doubles.

namespace semspace {
namespace detail {

template <Real Scalar>
std::vector<double> doubles_of(const std::vector<Scalar>& vector) {
  return {vector.begin(), vector.end()};
}

template <class Derived>
std::vector<double> doubles_of(const Eigen::MatrixBase<Derived>& vector) {
  if (vector.rows() != 1 && vector.cols() != 1) {
    throw InvalidArgument("expected a vector, but found a matrix of " + number_text(vector.rows()) +
                          " by " + number_text(vector.cols()));
  }
  const auto& evaluated = vector.eval();
  std::vector<double> doubles(static_cast<std::size_t>(vector.size()));
  for (Index at = 0; at < vector.size(); ++at) doubles[at] = evaluated.data()[at];
  return doubles;
}

template <Real Scalar>
std::vector<double> doubles_of(const Vector<Axis, Scalar>& vector) {
  for (Index at = 0; at < vector.size(); ++at) {
    if (vector.labels()[at] == at) continue;
    throw InvalidArgument("the labels of a point must be the axes 0, 1, 2 and so on");
  }
  return doubles_of(vector.values());
}

}  // namespace detail

/// A point: an Eigen row or column, a row of a `DenseMatrix`, or a `std::vector` of reals.
template <class T>
concept Coordinates = requires(const T& point) { detail::doubles_of(point); };

namespace detail {

inline bool is_finite_vector(const double* values, Index size) {
  bool finite = true;
  for (Index at = 0; at < size; ++at) finite = finite && std::isfinite(values[at]);
  return finite;
}

/// Throws `InvalidArgument` unless the point is finite and of the right size.
template <Coordinates Point>
std::vector<double> checked_vector(const Point& point, Index dimensions) {
  std::vector<double> doubles = doubles_of(point);
  require_count("dimensions", std::ssize(doubles), dimensions);
  if (is_finite_vector(doubles.data(), dimensions)) return doubles;
  throw InvalidArgument("the vector holds a NaN or an infinity");
}

}  // namespace detail
}  // namespace semspace
