#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/assemble.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace {

/// What becomes of a cell that is given more than once.
enum class Repeats : std::uint8_t {
  sum,
  replace,  ///< The last value stands.
  average,
  refuse,  ///< `build` throws `InvalidArgument`, naming the cell.
};

struct BuilderOptions {
  Repeats repeats = Repeats::sum;
  int threads = 0;  ///< 0 uses every core.
};

/// Collects cells in any order, at 16 bytes each. Labels take positions in order of first mention.
template <LabelType RowLabel = std::string, LabelType ColLabel = RowLabel, Real Scalar = double>
class SparseMatrixBuilder {
 public:
  SparseMatrixBuilder() = default;
  explicit SparseMatrixBuilder(BuilderOptions options) : options_(options) {}

  /// Begins with these labels in this order. The matrix shares an index that gains no label.
  SparseMatrixBuilder(LabelIndex<RowLabel> row_labels, LabelIndex<ColLabel> col_labels,
                      BuilderOptions options = {})
      : options_(options), row_labels_(std::move(row_labels)), col_labels_(std::move(col_labels)) {}

  /// A zero is stored like any other value. Throws `LimitExceeded` past `max_entries` calls.
  void add(LabelView<RowLabel> row, LabelView<ColLabel> col, double value) {
    detail::require_entries_fit(cell_count() + 1);
    cells_.push_back(
        {static_cast<int>(row_labels_.add(row)), static_cast<int>(col_labels_.add(col)), value});
  }

  /// Gives the matrix this row even if no cell mentions it.
  void add_row(LabelView<RowLabel> row) { row_labels_.add(row); }

  /// Gives the matrix this column even if no cell mentions it.
  void add_col(LabelView<ColLabel> col) { col_labels_.add(col); }

  void reserve(Index cells) {
    detail::require_at_least("the number of cells", cells, 0);
    detail::require_entries_fit(cells);
    cells_.reserve(static_cast<std::size_t>(cells));
  }

  /// The calls to `add` so far. Less the matrix's `entry_count()`, it is the number of repeats.
  [[nodiscard]] Index cell_count() const noexcept { return std::ssize(cells_); }

  /// Repeats are merged in double, and only then rounded to `Scalar`.
  [[nodiscard]] SparseMatrix<RowLabel, ColLabel, Scalar> build() && {
    const auto merge = [this](Index row, std::span<const detail::RowEntry> repeats) {
      if (options_.repeats == Repeats::refuse) {
        throw InvalidArgument("the cell (" + label_text(row_labels_[row]) + ", " +
                              label_text(col_labels_[repeats.front().col]) + ") is repeated");
      }
      if (options_.repeats == Repeats::replace) return repeats.back().value;
      const double sum = detail::sum_repeats(row, repeats);
      return options_.repeats == Repeats::sum ? sum : sum / static_cast<double>(repeats.size());
    };
    auto values = detail::assemble<Scalar>(row_labels_.size(), col_labels_.size(), cells_, merge,
                                           options_.threads);
    cells_ = detail::BulkVector<detail::Cell>();
    return {std::move(row_labels_), std::move(col_labels_), std::move(values)};
  }

 private:
  BuilderOptions options_;
  LabelIndex<RowLabel> row_labels_;
  LabelIndex<ColLabel> col_labels_;
  detail::BulkVector<detail::Cell> cells_;
};

}  // namespace semspace
