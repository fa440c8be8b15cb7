#pragma once

#include <cmath>
#include <iterator>
#include <string>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/stored_matrix.hpp>

namespace semspace {

/// A stored cell. It refers to the labels of its matrix.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
struct Entry {
  const RowLabel& row;
  const ColLabel& col;
  Scalar value;
};

/// What `entries` returns: a forward range that keeps its matrix alive.
template <StoredMatrix M>
class Entries {
 public:
  class Iterator {
   public:
    using value_type = Entry<RowOf<M>, ColOf<M>, ScalarOf<M>>;
    using difference_type = Index;

    Iterator() = default;

    explicit Iterator(const M& a)
        : values_(&a.values()), rows_(a.row_labels().begin()), cols_(a.col_labels().begin()) {
      find_row();
    }

    value_type operator*() const {
      if constexpr (Sparse<M>) {
        return {rows_[row_], cols_[values_->innerIndexPtr()[at_]], values_->valuePtr()[at_]};
      } else {
        return {rows_[row_], cols_[at_ - row_ * values_->cols()], values_->data()[at_]};
      }
    }

    Iterator& operator++() {
      if (++at_ == row_end_) find_row();
      return *this;
    }

    Iterator operator++(int) {
      Iterator before = *this;
      ++*this;
      return before;
    }

    bool operator==(const Iterator& other) const { return at_ == other.at_; }
    bool operator==(std::default_sentinel_t /*end*/) const { return at_ == row_end_; }

   private:
    /// Moves on to the next row that has an entry, if there is one.
    void find_row() {
      while (at_ == row_end_ && ++row_ < values_->rows()) {
        if constexpr (Sparse<M>) {
          row_end_ = values_->outerIndexPtr()[row_ + 1];
        } else {
          row_end_ += values_->cols();
        }
      }
    }

    const typename M::Values* values_ = nullptr;
    const RowOf<M>* rows_ = nullptr;
    const ColOf<M>* cols_ = nullptr;
    Index row_ = -1;
    Index at_ = 0;
    Index row_end_ = 0;
  };

  explicit Entries(M matrix) : matrix_(std::move(matrix)) {}

  [[nodiscard]] Iterator begin() const { return Iterator(matrix_); }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  M matrix_;
};

/// The stored cells, row by row: `for (auto [row, col, value] : entries(a))`.
template <StoredMatrix M>
Entries<M> entries(M a) {
  return Entries<M>(std::move(a));
}

namespace detail {

/// `action` is a verb, such as "centre".
template <StoredMatrix M>
void require_finite_entries(const M& a, const std::string& action) {
  for (const auto [row, col, value] : entries(a)) {
    if (std::isfinite(value)) continue;
    throw InvalidArgument("cannot " + action + " the cell (" + label_text(row) + ", " +
                          label_text(col) + "): " + number_text(value) + " is not finite");
  }
}

}  // namespace detail
}  // namespace semspace
