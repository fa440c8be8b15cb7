#pragma once

#include <concepts>

#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace {

/// A matrix A that is known only by its products, which is all that `svd` needs.
///
/// `multiply(x, y)` sets y = A x, and `multiply_transposed(x, y)` sets y = A' x. Each x holds up to
/// 16 vectors as columns, and y arrives with the right shape. Both are called on the caller's
/// thread. These members are optional:
///
/// | Member | Use |
/// |---|---|
/// | `double squared_norm() const` | The sum of the squared entries, for `SvdReport::explained` |
/// | `void multiply_gram(x, y) const` | y = A' A x, where one step is cheaper than two |
/// | `Index entry_count() const` | What a product costs, if less than rows x cols |
template <class Operator>
concept LinearOperator =
    Real<typename Operator::Scalar> &&
    requires(const Operator& a, const DenseValues<typename Operator::Scalar>& x,
             DenseValues<typename Operator::Scalar>& y) {
      { a.rows() } -> std::convertible_to<Index>;
      { a.cols() } -> std::convertible_to<Index>;
      a.multiply(x, y);
      a.multiply_transposed(x, y);
    };

}  // namespace semspace
