#pragma once

#include <ostream>

#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/print.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/space/lazy_vector.hpp>
#include <semspace/space/product_view.hpp>

namespace semspace {

/// The shape and the first rows and columns. No other cell is worked out.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
std::ostream& operator<<(std::ostream& out, const ProductView<RowLabel, ColLabel, Scalar>& view) {
  const auto& rows = view.row_labels();
  const auto& cols = view.col_labels();
  detail::print_preview(out, "ProductView", rows, cols, [&](Index i, Index j) {
    return detail::preview_number(view(rows[i], cols[j]));
  });
  return out;
}

/// The size and the first entries.
template <LabelType Label, Real Scalar>
std::ostream& operator<<(std::ostream& out, const LazyVector<Label, Scalar>& vector) {
  return out << vector.to_dense(1);
}

/// The shape and the first labels and axes.
template <LabelType Label, Real Scalar>
std::ostream& operator<<(std::ostream& out, const Embedding<Label, Scalar>& embedding) {
  detail::print_preview(
      out, "Embedding", embedding.labels(), embedding.matrix().col_labels(),
      [&](Index i, Index j) { return detail::preview_number(embedding.values()(i, j)); });
  return out;
}

}  // namespace semspace
