#pragma once

#include <concepts>
#include <functional>
#include <type_traits>

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/merge_entries.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/matrix/vector.hpp>

// Arithmetic cell by cell. Cells are matched by label, and one that an operand lacks counts as 0.
// A result has the first operand's labels, then those that only the second has.

namespace semspace {

/// Puts each stored value through `function`. Cells that are not stored stay so.
template <StoredMatrix M, std::invocable<ScalarOf<M>> Function>
M transform_values(const M& a, const Function& function) {
  using Scalar = ScalarOf<M>;
  const auto apply = [&](Scalar value) { return static_cast<Scalar>(function(value)); };
  if constexpr (Sparse<M>) {
    return {a.row_labels(), a.col_labels(), detail::map_values(a.values(), apply)};
  } else {
    return {a.row_labels(), a.col_labels(), DenseValues<Scalar>(a.values().unaryExpr(apply))};
  }
}

namespace detail {

template <Stored stored, StoredMatrix M, class Operation>
M combine(const M& a, const M& b, const Operation& operation) {
  const auto [left, right] = on_common_labels(a, b);
  if constexpr (Sparse<M>) {
    return {left.row_labels(), left.col_labels(),
            merge_entries<stored>(left.values(), right.values(), operation)};
  } else {
    return {left.row_labels(), left.col_labels(),
            typename M::Values(operation(left.values().array(), right.values().array()))};
  }
}

template <LabelType Label, Real Scalar, class Operation>
Vector<Label, Scalar> combine(const Vector<Label, Scalar>& a, const Vector<Label, Scalar>& b,
                              const Operation& operation) {
  if (a.labels() == b.labels()) {
    return {a.labels(), operation(a.values().array(), b.values().array())};
  }
  const auto labels = label_union(a.labels(), b.labels());
  return combine(reindex(a, labels), reindex(b, labels), operation);
}

}  // namespace detail

/// Stores the cells that either stores, even where they cancel.
template <StoredMatrix M>
M operator+(const M& a, const M& b) {
  return detail::combine<detail::Stored::in_either>(a, b, std::plus<>());
}

template <StoredMatrix M>
M operator-(const M& a, const M& b) {
  return detail::combine<detail::Stored::in_either>(a, b, std::minus<>());
}

/// Stores the cells that both store.
template <StoredMatrix M>
M elementwise_product(const M& a, const M& b) {
  return detail::combine<detail::Stored::in_both>(a, b, std::multiplies<>());
}

template <StoredMatrix M>
M operator*(const M& a, ScalarOf<M> factor) {
  if constexpr (Sparse<M>) {
    return transform_values(a, [factor](ScalarOf<M> value) { return value * factor; });
  } else {
    return {a.row_labels(), a.col_labels(), typename M::Values(a.values() * factor)};
  }
}

template <StoredMatrix M>
M operator*(ScalarOf<M> factor, const M& a) {
  return a * factor;
}

template <StoredMatrix M>
M operator/(const M& a, ScalarOf<M> divisor) {
  if constexpr (Sparse<M>) {
    return transform_values(a, [divisor](ScalarOf<M> value) { return value / divisor; });
  } else {
    return {a.row_labels(), a.col_labels(), typename M::Values(a.values() / divisor)};
  }
}

template <StoredMatrix M>
M operator-(const M& a) {
  return a * -1;
}

template <LabelType Label, Real Scalar>
Vector<Label, Scalar> operator+(const Vector<Label, Scalar>& a, const Vector<Label, Scalar>& b) {
  return detail::combine(a, b, std::plus<>());
}

template <LabelType Label, Real Scalar>
Vector<Label, Scalar> operator-(const Vector<Label, Scalar>& a, const Vector<Label, Scalar>& b) {
  return detail::combine(a, b, std::minus<>());
}

template <LabelType Label, Real Scalar>
Vector<Label, Scalar> elementwise_product(const Vector<Label, Scalar>& a,
                                          const Vector<Label, Scalar>& b) {
  return detail::combine(a, b, std::multiplies<>());
}

template <LabelType Label, Real Scalar>
Vector<Label, Scalar> operator*(const Vector<Label, Scalar>& v,
                                std::type_identity_t<Scalar> factor) {
  return {v.labels(), v.values() * factor};
}

template <LabelType Label, Real Scalar>
Vector<Label, Scalar> operator*(std::type_identity_t<Scalar> factor,
                                const Vector<Label, Scalar>& v) {
  return v * factor;
}

template <LabelType Label, Real Scalar>
Vector<Label, Scalar> operator/(const Vector<Label, Scalar>& v,
                                std::type_identity_t<Scalar> divisor) {
  return {v.labels(), v.values() / divisor};
}

/// The sum of products over the labels that both have.
template <LabelType Label, Real Scalar>
Scalar dot(const Vector<Label, Scalar>& a, const Vector<Label, Scalar>& b) {
  if (a.size() > b.size()) return dot(b, a);
  Vector<Label, Scalar> spare;
  return a.values().dot(detail::values_on(b, a.labels(), spare));
}

}  // namespace semspace
