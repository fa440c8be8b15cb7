#pragma once

// The slow oracle for algebra by label: a matrix as a map from two labels to a value.

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <semspace/core/random.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/stored_matrix.hpp>

#include "support/test.hpp"

using CellMap = std::map<std::pair<std::string, std::string>, double>;

inline CellMap without_zeros(CellMap cells) {
  std::erase_if(cells, [](const auto& cell) { return cell.second == 0; });
  return cells;
}

template <ss::StoredMatrix M>
CellMap nonzero_cells(const M& a) {
  CellMap cells;
  // By look-up, which also fails if a sparse row is out of order.
  for (const auto [row, col, value] : ss::entries(a)) cells[{row, col}] = a(row, col);
  return without_zeros(std::move(cells));
}

/// Labels "0" to `size` - 1 in a random order. The values are small integers, so sums are exact.
inline ss::SparseMatrix<> random_integers(ss::Random& random, int rows, int cols, int cells) {
  ss::SparseMatrixBuilder<> builder;
  for (int i = 0; i < cells; ++i) {
    const std::string row = std::to_string(random.below(rows));
    const std::string col = std::to_string(random.below(cols));
    builder.add(row, col, static_cast<double>(random.below(9) - 4));
  }
  return std::move(builder).build();
}

inline ss::SparseMatrix<> matrix_of(const CellMap& cells) {
  ss::SparseMatrixBuilder<> builder;
  for (const auto& [at, value] : cells) builder.add(at.first, at.second, value);
  return std::move(builder).build();
}

inline ss::SparseMatrix<> fruit_colours() {
  return matrix_of({{{"apple", "green"}, 1},
                    {{"apple", "red"}, 2},
                    {{"cherry", "red"}, 3},
                    {{"lime", "green"}, 4}});
}

/// One row that claims to store `entries` and holds none, so that reading one would crash.
inline ss::SparseMatrix<> hollow_matrix(const std::string& label, int entries) {
  ss::SparseValues<double> values(1, 1);
  values.outerIndexPtr()[1] = entries;
  return {{label}, {label}, std::move(values)};
}

/// Whether both store the same, in the same order.
template <class Scalar>
bool same_entries(const ss::SparseValues<Scalar>& a, const ss::SparseValues<Scalar>& b) {
  const ss::Index size = a.nonZeros();
  return a.rows() == b.rows() && a.cols() == b.cols() &&
         std::equal(a.outerIndexPtr(), a.outerIndexPtr() + a.rows() + 1, b.outerIndexPtr()) &&
         std::equal(a.innerIndexPtr(), a.innerIndexPtr() + size, b.innerIndexPtr()) &&
         std::equal(a.valuePtr(), a.valuePtr() + size, b.valuePtr());
}
