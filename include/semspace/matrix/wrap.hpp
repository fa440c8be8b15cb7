#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/mix.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/category.hpp>
#include <semspace/matrix/detail/dense_product.hpp>
#include <semspace/matrix/detail/labelled_matrix.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/matrix/vector.hpp>

namespace semspace {

/// An Eigen matrix, map or block of floats or doubles, dense or sparse, in either order.
template <class T>
concept EigenMatrix =
    Real<typename T::Scalar> && (requires(const T& dense) { dense.data() + dense.outerStride(); } ||
                                 requires(const T& sparse) { sparse.valuePtr(); });

/// Labels on an Eigen matrix whose layout is not the library's own, such as `Eigen::MatrixXd`.
/// It answers look-ups and products with vectors in place; all else needs `copy()`.
template <LabelType RowLabel, LabelType ColLabel, EigenMatrix Wrapped>
class WrappedMatrix : public detail::LabelledMatrix<RowLabel, ColLabel, Wrapped> {
  using Scalar = typename Wrapped::Scalar;
  using Column = Vector<RowLabel, Scalar>;
  using Line = Vector<ColLabel, Scalar>;

 public:
  using detail::LabelledMatrix<RowLabel, ColLabel, Wrapped>::LabelledMatrix;

  /// Throws `UnknownLabel`.
  [[nodiscard]] Line row(LabelView<RowLabel> label) const {
    return {this->col_labels(), this->values().row(this->row_labels().position(label)).transpose()};
  }

  /// Throws `UnknownLabel`.
  [[nodiscard]] Column col(LabelView<ColLabel> label) const {
    return {this->row_labels(), this->values().col(this->col_labels().position(label))};
  }

  /// A `SparseMatrix` or a `DenseMatrix` of the same values. Throws `LimitExceeded`.
  [[nodiscard]] auto copy([[maybe_unused]] int threads = 0) const {
    constexpr bool sparse = std::same_as<typename Wrapped::StorageKind, Eigen::Sparse>;
    if constexpr (sparse) detail::require_entries_fit(this->values().nonZeros());
    if constexpr (std::same_as<Wrapped, Eigen::SparseMatrix<Scalar>>) {  // Eigen's default layout
      if (this->values().isCompressed()) {
        return detail::labelled(this->row_labels(), this->col_labels(),
                                detail::transposed(this->values(), threads));
      }
    }
    using Values = std::conditional_t<sparse, SparseValues<Scalar>, DenseValues<Scalar>>;
    return detail::labelled(this->row_labels(), this->col_labels(), Values(this->values()));
  }

  friend Column operator*(const WrappedMatrix& a, const Line& x) {
    Eigen::VectorX<Scalar> spare;
    const auto& weights = detail::values_on(x, a.col_labels(), spare);
    return {a.row_labels(), detail::weighted_sums<detail::Lines::rows>(a.values(), weights)};
  }

  friend Line operator*(const Column& x, const WrappedMatrix& a) {
    Eigen::VectorX<Scalar> spare;
    const auto& weights = detail::values_on(x, a.row_labels(), spare);
    return {a.col_labels(), detail::weighted_sums<detail::Lines::cols>(a.values(), weights)};
  }

  friend Column operator*(const WrappedMatrix& a, const Mix<ColLabel>& category) {
    return a * to_vector<Scalar>(category, a.col_labels());
  }

  friend Line operator*(const Mix<RowLabel>& category, const WrappedMatrix& a) {
    return to_vector<Scalar>(category, a.row_labels()) * a;
  }
};

namespace detail {

/// Points at an lvalue, and takes over an rvalue.
template <class Values>
auto borrow_or_take(Values&& values) {
  using Plain = std::remove_cvref_t<Values>;
  if constexpr (std::is_lvalue_reference_v<Values>) {
    return std::shared_ptr<const Plain>(std::shared_ptr<void>(), &values);
  } else if constexpr (requires { values.makeCompressed(); }) {  // Eigen 3.4 moves sparse by swap
    auto taken = std::make_shared<Plain>();
    taken->swap(values);
    taken->makeCompressed();
    return std::shared_ptr<const Plain>(std::move(taken));
  } else {
    return std::make_shared<const Plain>(std::forward<Values>(values));
  }
}

}  // namespace detail

/// Puts labels on an Eigen matrix without copying it. The result is a `DenseMatrix` for
/// `DenseValues`, a `SparseMatrix` for `SparseValues`, and otherwise a `WrappedMatrix`.
///
/// An rvalue is taken over. An lvalue is borrowed, as by a span: it must outlive the result and
/// whatever shares the result's values, and stay unchanged. Throws `InvalidArgument` unless there
/// is one label for each row and each column.
template <class Values, LabelType RowLabel, LabelType ColLabel>
  requires EigenMatrix<std::remove_cvref_t<Values>>
auto wrap(Values&& values, LabelIndex<RowLabel> rows, LabelIndex<ColLabel> cols) {
  using Plain = std::remove_cvref_t<Values>;
  using Scalar = typename Plain::Scalar;
  using Result = std::conditional_t<std::same_as<Plain, DenseValues<Scalar>>,
                                    DenseMatrix<RowLabel, ColLabel, Scalar>,
                                    std::conditional_t<std::same_as<Plain, SparseValues<Scalar>>,
                                                       SparseMatrix<RowLabel, ColLabel, Scalar>,
                                                       WrappedMatrix<RowLabel, ColLabel, Plain>>>;
  return Result(std::move(rows), std::move(cols),
                detail::borrow_or_take(std::forward<Values>(values)));
}

}  // namespace semspace
