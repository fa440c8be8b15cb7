#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// What sparse and dense matrices have in common: two indexes, and shared values that never change.
template <LabelType RowLabel, LabelType ColLabel, class Values>
class LabelledMatrix {
 public:
  using RowLabelType = RowLabel;
  using ColLabelType = ColLabel;

  LabelledMatrix() = default;

  /// Shares `values`, which nobody may change afterwards. Throws `InvalidArgument` unless there is
  /// one label for each row and each column.
  LabelledMatrix(LabelIndex<RowLabel> row_labels, LabelIndex<ColLabel> col_labels,
                 std::shared_ptr<const Values> values)
      : row_labels_(std::move(row_labels)),
        col_labels_(std::move(col_labels)),
        values_(std::move(values)) {
    require_count("row labels", row_labels_.size(), rows());
    require_count("column labels", col_labels_.size(), cols());
  }

  [[nodiscard]] Index rows() const { return values().rows(); }
  [[nodiscard]] Index cols() const { return values().cols(); }
  [[nodiscard]] const LabelIndex<RowLabel>& row_labels() const noexcept { return row_labels_; }
  [[nodiscard]] const LabelIndex<ColLabel>& col_labels() const noexcept { return col_labels_; }

  /// The Eigen matrix: the only place where positions stand in for labels.
  [[nodiscard]] const Values& values() const {
    if (values_) return *values_;
    return no_values();
  }

  /// For putting other labels on the same values without copying them.
  [[nodiscard]] const std::shared_ptr<const Values>& shared_values() const noexcept {
    return values_;
  }

  /// The value of a cell, which is 0 if none is stored. Throws `UnknownLabel`.
  [[nodiscard]] typename Values::Scalar operator()(LabelView<RowLabel> row,
                                                   LabelView<ColLabel> col) const {
    const Index i = row_labels_.position(row);
    return values().coeff(i, col_labels_.position(col));
  }

 private:
  static const Values& no_values() {
    if constexpr (std::default_initializable<Values> && Values::RowsAtCompileTime < 0 &&
                  Values::ColsAtCompileTime < 0) {
      static const Values none;
      return none;
    } else {  // a map, a block or a matrix of fixed size cannot be empty
      throw InvalidArgument("this wrapped matrix has no values: it was moved from, or never set");
    }
  }

  LabelIndex<RowLabel> row_labels_;
  LabelIndex<ColLabel> col_labels_;
  std::shared_ptr<const Values> values_;
};

}  // namespace semspace::detail
