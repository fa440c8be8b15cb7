#pragma once

#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/space/query.hpp>

// What users pass to a search, checked and turned into doubles.

namespace semspace {
namespace detail {

/// A user's Eigen row or column as doubles. Throws unless it is finite and of the right size.
template <class Derived>
Eigen::VectorXd checked_vector(const Eigen::MatrixBase<Derived>& vector, Index dimensions) {
  if (vector.rows() != 1 && vector.cols() != 1) {
    throw InvalidArgument("expected a vector, but found a matrix of " + number_text(vector.rows()) +
                          " by " + number_text(vector.cols()));
  }
  require_count("dimensions", vector.size(), dimensions);
  Eigen::VectorXd doubles = vector.template cast<double>().reshaped();
  if (!doubles.allFinite()) throw InvalidArgument("the vector holds a NaN or an infinity");
  return doubles;
}

template <Real Scalar>
Eigen::VectorXd checked_vector(const Vector<Axis, Scalar>& vector, Index dimensions) {
  if (vector.labels() != LabelIndex<Axis>::numbered(vector.size())) {
    throw InvalidArgument("the labels of a point must be the axes 0, 1, 2 and so on");
  }
  return checked_vector(vector.values(), dimensions);
}

template <Real Scalar>
Eigen::VectorXd checked_vector(const std::vector<Scalar>& vector, Index dimensions) {
  return checked_vector(Eigen::VectorX<Scalar>::Map(vector.data(), std::ssize(vector)), dimensions);
}

}  // namespace detail

/// A point: an Eigen row or column, a row of a `DenseMatrix`, or a `std::vector` of reals.
template <class T>
concept Coordinates = requires(const T& point) { detail::checked_vector(point, Index{}); };

}  // namespace semspace
