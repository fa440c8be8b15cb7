#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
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

namespace detail {

/// A `LabelIndex` as it is stored, before its labels are hashed.
struct StoredLabels {
  explicit StoredLabels(ContainerReader& reader)
      : sizes(read_part<std::vector<std::uint32_t>>(reader)),
        joined(read_part<std::string>(reader)) {}

  std::vector<std::uint32_t> sizes;
  std::string joined;
};

/// Hashing the labels takes about as long as `read_values(rows, cols)`, so the two run side by
/// side.
template <class Matrix, class RowLabel, class ColLabel, std::invocable<Index, Index> ReadValues>
Matrix read_labelled_matrix(ContainerReader& reader, const ReadValues& read_values) {
  const StoredLabels rows(reader);
  const StoredLabels cols(reader);
  LabelIndex<RowLabel> row_labels;
  LabelIndex<ColLabel> col_labels;
  std::shared_ptr<const typename Matrix::Values> values;
  const int threads =
      threads_for(10 * (std::ssize(rows.sizes) + std::ssize(cols.sizes)), reader.threads());
  parallel_tasks(2, std::min(threads, 2), [&](Index task) {
    if (task == 0) {
      values = read_values(std::ssize(rows.sizes), std::ssize(cols.sizes));
      return;
    }
    row_labels = SaveTraits<LabelIndex<RowLabel>>::from_parts(rows.sizes, rows.joined);
    col_labels = SaveTraits<LabelIndex<ColLabel>>::from_parts(cols.sizes, cols.joined);
  });
  return Matrix(std::move(row_labels), std::move(col_labels), std::move(values));
}

/// Whether the rows follow one another, and each row's columns rise and lie within the matrix.
template <Real Scalar>
bool is_well_formed(const SparseValues<Scalar>& values) {
  const std::span starts(values.outerIndexPtr(), values.rows() + 1);
  if (starts[0] != 0 || !std::ranges::is_sorted(starts)) return false;
  // Columns may fall only from one row to the next. Counting all falls needs no branch.
  const Eigen::Map<const Eigen::ArrayXi> cols(values.innerIndexPtr(), starts.back());
  Index falls = 0;
  for (Index row = 0; row < values.rows(); ++row) {
    const int first = starts[row];
    if (first == starts[row + 1]) continue;
    if (cols[first] < 0 || cols[starts[row + 1] - 1] >= values.cols()) return false;
    if (first > 0) falls += cols[first] <= cols[first - 1] ? 1 : 0;
  }
  constexpr Index stride = 64;  // A fixed length is what compilers vectorise at -O2.
  Index at = 1;
  for (; at + stride <= cols.size(); at += stride) {
    int in_stride = 0;
    for (Index i = 0; i < stride; ++i) in_stride += cols[at + i] <= cols[at + i - 1] ? 1 : 0;
    falls -= in_stride;
  }
  for (; at < cols.size(); ++at) falls -= cols[at] <= cols[at - 1] ? 1 : 0;
  return falls == 0;
}

}  // namespace detail

/// The two indexes, then the values.
template <PortableLabel RowLabel, PortableLabel ColLabel, Real Scalar>
struct SaveTraits<DenseMatrix<RowLabel, ColLabel, Scalar>> {
  using Matrix = DenseMatrix<RowLabel, ColLabel, Scalar>;

  static std::string name() {
    return detail::saved_name<RowLabel, ColLabel, Scalar>("DenseMatrix");
  }

  static void write(ContainerWriter& writer, const Matrix& m) {
    write_part(writer, m.row_labels());
    write_part(writer, m.col_labels());
    write_part(writer, m.values());
  }

  static Matrix read(ContainerReader& reader) {
    return detail::read_labelled_matrix<Matrix, RowLabel, ColLabel>(reader, [&](Index, Index) {
      return std::make_shared<DenseValues<Scalar>>(read_part<DenseValues<Scalar>>(reader));
    });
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
    return detail::read_labelled_matrix<Matrix, RowLabel, ColLabel>(
        reader, [&](Index rows, Index cols) {
          auto values = std::make_shared<SparseValues<Scalar>>(rows, cols);
          read_entries(reader, *values);
          if (!detail::is_well_formed(*values))
            throw InvalidArgument("its entries are out of order or of range");
          return values;
        });
  }

 private:
  static void read_entries(ContainerReader& reader, SparseValues<Scalar>& values) {
    reader.read_array<int>([&](Index count) {
      detail::require_count("row starts", count, values.rows() + 1);
      return values.outerIndexPtr();
    });
    const Index entries = values.outerIndexPtr()[values.rows()];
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
  }
};

}  // namespace semspace
