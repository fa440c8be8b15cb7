#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <memory>
#include <string>
#include <utility>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/labelled_matrix.hpp>
#include <semspace/matrix/vector.hpp>

namespace semspace {

/// The Eigen type under every sparse matrix: compressed rows, with 32-bit positions.
template <Real Scalar>
using SparseValues = Eigen::SparseMatrix<Scalar, Eigen::RowMajor, int>;

/// The most entries that a sparse matrix can store.
inline constexpr Index max_entries = std::numeric_limits<int>::max();

namespace detail {

inline void require_entries_fit(Index entries) {
  if (entries <= max_entries) return;
  throw LimitExceeded("a sparse matrix holds at most " + number_text(max_entries) +
                      " entries, not " + number_text(entries));
}

/// A matrix that stores the cells of `pattern`, with their values still to be set.
template <Real To, Real From>
SparseValues<To> same_cells(const SparseValues<From>& pattern) {
  SparseValues<To> result(pattern.rows(), pattern.cols());
  result.resizeNonZeros(pattern.nonZeros());
  std::copy_n(pattern.outerIndexPtr(), pattern.rows() + 1, result.outerIndexPtr());
  std::copy_n(pattern.innerIndexPtr(), pattern.nonZeros(), result.innerIndexPtr());
  return result;
}

/// A copy of `pattern` that stores `value(row, col, old_value)` in each of its cells.
template <Real To, Real From, std::invocable<Index, Index, From> Value>
SparseValues<To> map_entries(const SparseValues<From>& pattern, const Value& value) {
  SparseValues<To> result = same_cells<To>(pattern);
  const int* starts = pattern.outerIndexPtr();
  const int* cols = pattern.innerIndexPtr();
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (Index at = starts[row]; at < starts[row + 1]; ++at) {
      result.valuePtr()[at] = static_cast<To>(value(row, cols[at], pattern.valuePtr()[at]));
    }
  }
  return result;
}

}  // namespace detail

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

  /// O(entries).
  [[nodiscard]] SparseMatrix<ColLabel, RowLabel, Scalar> transpose() const {
    return {this->col_labels(), this->row_labels(), Values(this->values().transpose())};
  }

  template <Real Other>
  [[nodiscard]] SparseMatrix<RowLabel, ColLabel, Other> cast() const {
    if constexpr (std::same_as<Other, Scalar>) {
      return *this;
    } else {
      const auto same = [](Index, Index, Scalar value) { return value; };
      return {this->row_labels(), this->col_labels(),
              detail::map_entries<Other>(this->values(), same)};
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
