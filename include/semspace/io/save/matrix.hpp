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

/// A `LabelIndex` as it is stored. Hashing its labels takes about as long as reading a matrix's
/// values, so it is left until it can be done beside that.
template <PortableLabel Label>
class StoredLabels {
 public:
  explicit StoredLabels(ContainerReader& reader)
      : sizes_(read_part<std::vector<std::uint32_t>>(reader)),
        joined_(read_part<std::string>(reader)) {}

  [[nodiscard]] Index size() const { return std::ssize(sizes_); }

  [[nodiscard]] LabelIndex<Label> index() const {
    return SaveTraits<LabelIndex<Label>>::from_parts(sizes_, joined_);
  }

 private:
  std::vector<std::uint32_t> sizes_;
  std::string joined_;
};

/// Calls `read`, and `other` on a second thread if its `work` in nanoseconds repays that.
template <std::invocable Read, std::invocable Other>
void read_beside(const ContainerReader& reader, Index work, const Read& read, const Other& other) {
  parallel_tasks(2, std::min(threads_for(work, reader.threads()), 2),
                 [&](Index task) { task == 0 ? read() : other(); });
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
    const detail::StoredLabels<RowLabel> rows(reader);
    const detail::StoredLabels<ColLabel> cols(reader);
    LabelIndex<RowLabel> row_labels;
    LabelIndex<ColLabel> col_labels;
    DenseValues<Scalar> values;
    detail::read_beside(
        reader, 10 * (rows.size() + cols.size()),
        [&] { values = read_part<DenseValues<Scalar>>(reader); },
        [&] {
          row_labels = rows.index();
          col_labels = cols.index();
        });
    return Matrix(std::move(row_labels), std::move(col_labels), std::move(values));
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
    const detail::StoredLabels<RowLabel> rows(reader);
    const detail::StoredLabels<ColLabel> cols(reader);
    LabelIndex<RowLabel> row_labels;
    LabelIndex<ColLabel> col_labels;
    auto values = std::make_shared<SparseValues<Scalar>>(rows.size(), cols.size());
    detail::read_beside(
        reader, 10 * rows.size(), [&] { read_positions(reader, *values); },
        [&] { row_labels = rows.index(); });
    const auto read_values = [&] {
      reader.read_array<Scalar>([&](Index count) {
        detail::require_count("values", count, values->data().size());
        return values->valuePtr();
      });
    };
    detail::read_beside(reader, 10 * cols.size() + values->data().size() / 4, read_values, [&] {
      col_labels = cols.index();
      if (detail::is_well_formed(*values)) return;
      throw InvalidArgument("its entries are out of order or of range");
    });
    return Matrix(std::move(row_labels), std::move(col_labels),
                  std::shared_ptr<const SparseValues<Scalar>>(std::move(values)));
  }

 private:
  static void read_positions(ContainerReader& reader, SparseValues<Scalar>& values) {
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
  }
};

}  // namespace semspace
