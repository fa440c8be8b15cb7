#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/sole_owner.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/dense_transpose.hpp>
#include <semspace/matrix/detail/labelled_matrix.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/matrix/vector.hpp>

namespace semspace {

/// A dense matrix with labelled rows, whose columns are numbered axes unless given labels.
/// It never changes, so copies share their values and cost nothing.
template <LabelType RowLabel = std::string, LabelType ColLabel = Axis, Real Scalar = double>
class DenseMatrix : public detail::LabelledMatrix<RowLabel, ColLabel, DenseValues<Scalar>> {
  using Base = detail::LabelledMatrix<RowLabel, ColLabel, DenseValues<Scalar>>;

 public:
  using Values = DenseValues<Scalar>;
  using Base::Base;

  /// Throws `InvalidArgument` unless there is one label for each row and each column.
  DenseMatrix(LabelIndex<RowLabel> row_labels, LabelIndex<ColLabel> col_labels, Values values)
      : Base(std::move(row_labels), std::move(col_labels), detail::share(std::move(values))) {}

  /// Numbers the columns from 0.
  DenseMatrix(LabelIndex<RowLabel> row_labels, Values values)
    requires std::same_as<ColLabel, Axis>
      // Braces, because they take the arguments in order: the columns are counted before the move.
      : Base{std::move(row_labels), LabelIndex<Axis>::numbered(values.cols()),
             detail::share(std::move(values))} {}

  /// A copy of one row. Throws `UnknownLabel`.
  [[nodiscard]] Vector<ColLabel, Scalar> row(LabelView<RowLabel> label) const {
    return {this->col_labels(), this->values().row(this->row_labels().position(label)).transpose()};
  }

  /// A copy of one column. Throws `UnknownLabel`.
  [[nodiscard]] Vector<RowLabel, Scalar> col(LabelView<ColLabel> label) const {
    return {this->row_labels(), this->values().col(this->col_labels().position(label))};
  }

  /// A copy. 0 threads is every core.
  [[nodiscard]] DenseMatrix<ColLabel, RowLabel, Scalar> transpose(int threads = 0) const {
    return {this->col_labels(), this->row_labels(), detail::transposed(this->values(), threads)};
  }

  template <Real Other>
  [[nodiscard]] DenseMatrix<RowLabel, ColLabel, Other> cast(
      [[maybe_unused]] int threads = 0) const {
    if constexpr (std::same_as<Other, Scalar>) {
      return *this;
    } else {
      return {this->row_labels(), this->col_labels(),
              detail::map_values<Other>(threads, std::identity(), this->values())};
    }
  }
};

}  // namespace semspace
