#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/labelled_matrix.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/vector.hpp>

namespace semspace {

/// A sparse matrix with labelled rows and columns; `SparseMatrixBuilder` makes one from cells.
/// It never changes, so copies share their values and cost nothing.
template <LabelType RowLabel = std::string, LabelType ColLabel = RowLabel, Real Scalar = double>
class SparseMatrix : public detail::LabelledMatrix<RowLabel, ColLabel, SparseValues<Scalar>> {
  using Base = detail::LabelledMatrix<RowLabel, ColLabel, SparseValues<Scalar>>;

 public:
  using Values = SparseValues<Scalar>;

  SparseMatrix() = default;

  /// Takes over `values` without copying them. Throws `InvalidArgument` unless there is one label
  /// for each row and each column.
  // NOLINTNEXTLINE(cppcoreguidelines-rvalue-reference-param-not-moved): Eigen 3.4 moves by swap
  SparseMatrix(LabelIndex<RowLabel> row_labels, LabelIndex<ColLabel> col_labels, Values&& values)
      : Base(std::move(row_labels), std::move(col_labels), take(values)) {}

  /// Copies `values`.
  SparseMatrix(LabelIndex<RowLabel> row_labels, LabelIndex<ColLabel> col_labels,
               const Values& values)
      : SparseMatrix(std::move(row_labels), std::move(col_labels), Values(values)) {}

  /// Shares `values`, which must be compressed and which nobody may change afterwards.
  SparseMatrix(LabelIndex<RowLabel> row_labels, LabelIndex<ColLabel> col_labels,
               std::shared_ptr<const Values> values)
      : Base(std::move(row_labels), std::move(col_labels), std::move(values)) {
    if (!this->values().isCompressed()) {
      throw InvalidArgument("a shared Eigen matrix must be compressed: call makeCompressed()");
    }
  }

  /// How many cells are stored, counting those that store a zero.
  [[nodiscard]] Index entry_count() const { return this->values().nonZeros(); }

  /// One row, with zeros where nothing is stored. O(cols). Throws `UnknownLabel`.
  [[nodiscard]] Vector<ColLabel, Scalar> row(LabelView<RowLabel> label) const {
    return {this->col_labels(),
            this->values().row(this->row_labels().position(label)).transpose().toDense()};
  }

  /// One column, found by a binary search in each row. Throws `UnknownLabel`.
  [[nodiscard]] Vector<RowLabel, Scalar> col(LabelView<ColLabel> label) const {
    const Index j = this->col_labels().position(label);
    Eigen::VectorX<Scalar> column(this->rows());
    for (Index i = 0; i < column.size(); ++i) column[i] = this->values().coeff(i, j);
    return {this->row_labels(), std::move(column)};
  }

  /// O(entries). 0 threads is every core.
  [[nodiscard]] SparseMatrix<ColLabel, RowLabel, Scalar> transpose(int threads = 0) const {
    return {this->col_labels(), this->row_labels(), detail::transposed(this->values(), threads)};
  }

  template <Real Other>
  [[nodiscard]] SparseMatrix<RowLabel, ColLabel, Other> cast(
      [[maybe_unused]] int threads = 0) const {
    if constexpr (std::same_as<Other, Scalar>) {
      return *this;
    } else {
      return {this->row_labels(), this->col_labels(),
              detail::map_values<Other>(threads, std::identity(), this->values())};
    }
  }

 private:
  static std::shared_ptr<const Values> take(Values& values) {
    auto taken = std::make_shared<Values>();
    taken->swap(values);
    taken->makeCompressed();
    return taken;
  }
};

}  // namespace semspace
