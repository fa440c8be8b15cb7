#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/io/save/core.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/vector.hpp>

namespace semspace {

/// Rows, columns, then the values in the type's own order.
template <PlainNumber Scalar, int Cols, int Order>
struct SaveTraits<Eigen::Matrix<Scalar, Eigen::Dynamic, Cols, Order>> {
  using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Cols, Order>;

  static void write(ContainerWriter& writer, const Matrix& values) {
    write_part(writer, values.rows());
    write_part(writer, values.cols());
    writer.write_array(std::span<const Scalar>(values.data(), values.size()));
  }

  static Matrix read(ContainerReader& reader) {
    const Index rows = read_part<int>(reader);
    const Index cols = read_part<int>(reader);
    detail::require_at_least("a matrix's size", std::min(rows, cols), 0);
    if (Cols != Eigen::Dynamic) detail::require_count("columns", cols, Cols);
    Matrix values;
    reader.read_array<Scalar>([&](std::size_t count) {
      detail::require_count("values", static_cast<Index>(count), rows * cols);
      values.resize(rows, cols);
      detail::prefer_huge_pages(values.data(), count * sizeof(Scalar));
      return values.data();
    });
    return values;
  }
};

template <PortableLabel Label, Real Scalar>
struct SaveTraits<Vector<Label, Scalar>> {
  static std::string name() { return detail::saved_name<Label, Scalar>("Vector"); }
  static auto parts(const Vector<Label, Scalar>& v) { return std::tie(v.labels(), v.values()); }
};

template <PortableLabel RowLabel, PortableLabel ColLabel, Real Scalar>
struct SaveTraits<DenseMatrix<RowLabel, ColLabel, Scalar>> {
  static std::string name() {
    return detail::saved_name<RowLabel, ColLabel, Scalar>("DenseMatrix");
  }

  static auto parts(const DenseMatrix<RowLabel, ColLabel, Scalar>& m) {
    return std::tie(m.row_labels(), m.col_labels(), m.values());
  }
};

/// The two indexes, then compressed rows: each row's start, each entry's column, and its value.
template <PortableLabel RowLabel, PortableLabel ColLabel, Real Scalar>
struct SaveTraits<SparseMatrix<RowLabel, ColLabel, Scalar>> {
  using Matrix = SparseMatrix<RowLabel, ColLabel, Scalar>;

  static std::string name() {
    return detail::saved_name<RowLabel, ColLabel, Scalar>("SparseMatrix");
  }

  static void write(ContainerWriter& writer, const Matrix& m) {
    write_part(writer, m.row_labels());
    write_part(writer, m.col_labels());
    writer.write_array(std::span(m.values().outerIndexPtr(), m.rows() + 1));
    writer.write_array(std::span(m.values().innerIndexPtr(), m.entry_count()));
    writer.write_array(std::span(m.values().valuePtr(), m.entry_count()));
  }

  static Matrix read(ContainerReader& reader) {
    auto rows = read_part<LabelIndex<RowLabel>>(reader);
    auto cols = read_part<LabelIndex<ColLabel>>(reader);
    SparseValues<Scalar> values(rows.size(), cols.size());
    reader.read_array<int>([&](Index count) {
      detail::require_count("row starts", count, rows.size() + 1);
      return values.outerIndexPtr();
    });
    const Index entries = values.outerIndexPtr()[rows.size()];
    reader.read_array<int>([&](Index count) {
      detail::require_count("entries", count, entries);
      values.resizeNonZeros(count);
      detail::prefer_huge_pages(values.innerIndexPtr(), count * sizeof(int));
      detail::prefer_huge_pages(values.valuePtr(), count * sizeof(Scalar));
      return values.innerIndexPtr();
    });
    reader.read_array<Scalar>([&](Index count) {
      detail::require_count("values", count, entries);
      return values.valuePtr();
    });
    if (!is_well_formed(values)) throw InvalidArgument("its entries are out of order or of range");
    return {std::move(rows), std::move(cols), std::move(values)};
  }

 private:
  static bool is_well_formed(const SparseValues<Scalar>& values) {
    const std::span starts(values.outerIndexPtr(), values.rows() + 1);
    if (starts[0] != 0 || !std::ranges::is_sorted(starts)) return false;
    for (Index row = 0; row < values.rows(); ++row) {
      const std::span cols(values.innerIndexPtr() + starts[row], starts[row + 1] - starts[row]);
      if (cols.empty()) continue;
      const bool rises = std::ranges::adjacent_find(cols, std::greater_equal{}) == cols.end();
      if (!rises || cols.front() < 0 || cols.back() >= values.cols()) return false;
    }
    return true;
  }
};

}  // namespace semspace
