#pragma once

#include <array>
#include <concepts>
#include <functional>
#include <type_traits>

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/detail/weighted_total.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/matrix/vector.hpp>

// Arithmetic cell by cell. Cells are matched by label, and one that an operand lacks counts as 0.
// A result has the first operand's labels, then those that only the second has. `sum`,
// `difference`, `product` and `quotient` are the operators on matrices with a number of threads,
// where 0 is every core.

namespace semspace {
namespace detail {

/// `operation(A, B)` on the Eigen matrices of both operands, put on the union of their labels.
template <StoredMatrix M, class Operation>
M combine(const M& a, const M& b, const Operation& operation, int threads) {
  const auto rows = label_union(a.row_labels(), b.row_labels());
  const auto cols = label_union(a.col_labels(), b.col_labels());
  return {rows, cols,
          typename M::Values(operation(reindex(a, rows, cols, threads).values(),
                                       reindex(b, rows, cols, threads).values()))};
}

template <LabelType Label, Real Scalar, class Operation>
Vector<Label, Scalar> combine(const Vector<Label, Scalar>& a, const Vector<Label, Scalar>& b,
                              const Operation& operation) {
  const LabelIndex<Label> all = label_union(a.labels(), b.labels());
  Eigen::VectorX<Scalar> spare_a;
  Eigen::VectorX<Scalar> spare_b;
  return {all, operation(values_on(a, all, spare_a), values_on(b, all, spare_b))};
}

inline constexpr auto cell_products = [](const auto& a, const auto& b) {
  return a.cwiseProduct(b);
};

}  // namespace detail

/// Puts each stored value through `function`. Cells that are not stored stay so. It is called on
/// the caller's thread.
template <StoredMatrix M, std::invocable<ScalarOf<M>> Function>
M transform_values(const M& a, const Function& function) {
  return {a.row_labels(), a.col_labels(), detail::map_values<ScalarOf<M>>(1, function, a.values())};
}

/// Stores the cells that either stores, even where they cancel. Throws `LimitExceeded`.
template <StoredMatrix M>
M sum(const M& a, const M& b, int threads = 0) {
  if constexpr (Sparse<M>) {
    return detail::weighted_total<M>(std::array{a, b}, std::array{1.0, 1.0}, threads);
  } else {
    return detail::combine(a, b, std::plus<>(), threads);
  }
}

template <StoredMatrix M>
M difference(const M& a, const M& b, int threads = 0) {
  if constexpr (Sparse<M>) {
    return detail::weighted_total<M>(std::array{a, b}, std::array{1.0, -1.0}, threads);
  } else {
    return detail::combine(a, b, std::minus<>(), threads);
  }
}

/// Stores the cells that both store.
template <StoredMatrix M>
M elementwise_product(const M& a, const M& b, int threads = 0) {
  return detail::combine(a, b, detail::cell_products, threads);
}

template <StoredMatrix M>
M operator+(const M& a, const M& b) {
  return sum(a, b);
}

template <StoredMatrix M>
M operator-(const M& a, const M& b) {
  return difference(a, b);
}

template <StoredMatrix M>
M product(const M& a, ScalarOf<M> factor, int threads = 0) {
  const auto scale = [factor](ScalarOf<M> value) { return value * factor; };
  return {a.row_labels(), a.col_labels(),
          detail::map_values<ScalarOf<M>>(threads, scale, a.values())};
}

template <StoredMatrix M>
M quotient(const M& a, ScalarOf<M> divisor, int threads = 0) {
  const auto divide = [divisor](ScalarOf<M> value) { return value / divisor; };
  return {a.row_labels(), a.col_labels(),
          detail::map_values<ScalarOf<M>>(threads, divide, a.values())};
}

template <StoredMatrix M>
M operator*(const M& a, ScalarOf<M> factor) {
  return product(a, factor);
}

template <StoredMatrix M>
M operator*(ScalarOf<M> factor, const M& a) {
  return a * factor;
}

template <StoredMatrix M>
M operator/(const M& a, ScalarOf<M> divisor) {
  return quotient(a, divisor);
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
  return detail::combine(a, b, detail::cell_products);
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
  if (a.labels() == b.labels()) {
    return static_cast<Scalar>(detail::dot_of(a.values().data(), b.values().data(), a.size()));
  }
  if (a.size() > b.size()) return dot(b, a);
  double total = 0;
  for (Index i = 0; const Index j : detail::match_positions(a.labels(), b.labels())) {
    if (j != detail::nowhere) total += double{a.values()[i]} * b.values()[j];
    ++i;
  }
  return static_cast<Scalar>(total);
}

}  // namespace semspace
