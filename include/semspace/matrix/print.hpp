#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/preview.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/vector.hpp>

namespace semspace {
namespace detail {

inline constexpr Index preview_rows = 10;
inline constexpr Index least_preview_cols = 5;
inline constexpr std::size_t preview_width = 100;  ///< More columns are shown while they fit this.

/// Prints the top left corner of anything with labelled rows and columns.
template <LabelType RowLabel, LabelType ColLabel, std::invocable<Index, Index> CellText>
void print_preview(std::ostream& out, std::string_view title, const LabelIndex<RowLabel>& rows,
                   const LabelIndex<ColLabel>& cols, const CellText& cell_text) {
  out << title << " (" << number_text(rows.size()) << " by " << number_text(cols.size()) << ")\n";
  std::vector<std::vector<std::string>> lines(1 + std::min(rows.size(), preview_rows));
  // Adds a column, and returns its width.
  const auto add = [&](std::string heading, const auto& text) {
    std::size_t widest = 0;
    lines[0].push_back(std::move(heading));
    for (Index i = 1; i < std::ssize(lines); ++i) lines[i].push_back(text(i - 1));
    for (const auto& line : lines) widest = std::max(widest, preview_width_of(line.back()));
    return widest + column_gap;
  };
  const std::string more = "...";
  std::size_t width = more.size() + add("", [&](Index i) { return preview_label(rows[i]); });
  for (Index j = 0; j < cols.size(); ++j) {
    width += add(preview_label(cols[j]), [&](Index i) { return cell_text(i, j); });
    if (j < least_preview_cols || width <= preview_width) continue;
    for (auto& line : lines) line.back().clear();
    lines[0].back() = more;
    break;
  }
  print_table(out, lines);
  if (rows.size() > preview_rows) out << "...\n";
}

}  // namespace detail

/// The shape and the first rows and columns, with `---` where nothing is stored.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
std::ostream& operator<<(std::ostream& out, const SparseMatrix<RowLabel, ColLabel, Scalar>& m) {
  detail::print_preview(out, "SparseMatrix", m.row_labels(), m.col_labels(), [&](Index i, Index j) {
    typename SparseValues<Scalar>::InnerIterator entry(m.values(), i);
    while (entry && entry.col() < j) ++entry;
    return entry && entry.col() == j ? detail::preview_number(entry.value()) : "---";
  });
  return out;
}

/// The shape and the first rows and columns.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
std::ostream& operator<<(std::ostream& out, const DenseMatrix<RowLabel, ColLabel, Scalar>& m) {
  detail::print_preview(out, "DenseMatrix", m.row_labels(), m.col_labels(),
                        [&](Index i, Index j) { return detail::preview_number(m.values()(i, j)); });
  return out;
}

/// The size and the first entries.
template <LabelType Label, Real Scalar>
std::ostream& operator<<(std::ostream& out, const Vector<Label, Scalar>& v) {
  Ranking<Label> first;
  for (Index i = 0; i < std::min(v.size(), detail::preview_rows); ++i) {
    first.push_back({v.labels()[i], v.values()[i]});
  }
  out << "Vector (" << detail::number_text(v.size()) << " entries)\n" << first;
  return out << (v.size() > detail::preview_rows ? "...\n" : "");
}

}  // namespace semspace
