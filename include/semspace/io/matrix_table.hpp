#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <utility>

#include <semspace/core/input.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/blame.hpp>
#include <semspace/io/detail/pipeline.hpp>
#include <semspace/io/detail/text_rows.hpp>
#include <semspace/io/detail/tsv_writer.hpp>
#include <semspace/io/detail/writable.hpp>
#include <semspace/io/output.hpp>
#include <semspace/io/record_reader.hpp>
#include <semspace/io/table_options.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace {

struct MatrixTableOptions {
  TableOptions table{};
  Repeats repeats = Repeats::sum;
  int threads = 0;  ///< 0 uses every core.
};

namespace detail {

template <class Builder>
auto build_table(const Input& input, Builder builder, ReadReport counts, ReadReport* report) {
  return blaming(input, [&] {
    auto matrix = std::move(builder).build();
    if (!all_finite(matrix.values().coeffs())) {
      throw InvalidArgument("a value is too large for the scalar type");
    }
    counts.repeated = counts.records - matrix.entry_count();
    deliver(counts, report);
    return matrix;
  });
}

}  // namespace detail

/// Reads a table of cells: row, column and value, which is 1 if there is no such column.
/// A zero stays stored. Throws `ParseError`, or `FileError` for a repeat that is refused.
template <CellLabel RowLabel = std::string, CellLabel ColLabel = RowLabel, Real Scalar = double>
SparseMatrix<RowLabel, ColLabel, Scalar> read_matrix_table(const Input& input,
                                                           const MatrixTableOptions& options = {}) {
  alignas(128) RecordReader records(
      input,
      {{.names = {"row", "user", "user id", "document", "source", "id1"}},
       {.names = {"column", "col", "item", "item id", "movie id", "term", "target", "id2"}},
       {.names = {"value", "rating", "weight", "count", "score", "frequency"},
        .kind = CellKind::number,
        .required = false}},
      options.table);
  alignas(128) SparseMatrixBuilder<RowLabel, ColLabel, Scalar> builder(
      {options.repeats, options.threads});
  builder.reserve(records.expected_records());
  using Cell = std::tuple<RowLabel, ColLabel, double>;
  const auto parse = [&](Cell& cell) {
    if (!records.next()) return false;
    auto& [row, col, value] = cell;
    row = records.label<RowLabel>(0);
    col = records.label<ColLabel>(1);
    value = records.has(2) ? records.number(2) : 1;
    return true;
  };
  detail::pipeline<Cell>(options.threads, parse, [&](const Cell& cell) {
    builder.add(std::get<0>(cell), std::get<1>(cell), std::get<2>(cell));
  });
  return detail::build_table(input, std::move(builder), records.counts(), options.table.report);
}

/// Writes the stored cells under the header `row`, `column`, `value`, with every digit needed to
/// read them back. Throws `InvalidArgument`, before writing, for what a table cannot hold.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
void write_tsv(const Output& output, const SparseMatrix<RowLabel, ColLabel, Scalar>& matrix,
               const WriteTableOptions& options = {}) {
  detail::require_finite_rows(matrix.row_labels(), matrix.values());
  const auto rows = detail::tsv_cells(matrix.row_labels(), "row", options);
  const auto cols = detail::tsv_cells(matrix.col_labels(), "column", options);
  ByteWriter writer(output);
  writer.write("row\tcolumn\tvalue\n");
  const auto format = [&](Index row, std::string& text) {
    for (typename SparseValues<Scalar>::InnerIterator cell(matrix.values(), row); cell; ++cell) {
      text.append(rows[row]).append("\t").append(cols[cell.col()]).append("\t");
      append_number(text, cell.value());
      text += '\n';
    }
  };
  detail::write_rows(writer, matrix.rows(), matrix.entry_count(), options.threads, format);
  writer.commit();
}

/// Writes a grid, for a spreadsheet or a data frame: a header of column labels, then each row
/// after its label. Throws as the sparse form does.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
void write_tsv(const Output& output, const DenseMatrix<RowLabel, ColLabel, Scalar>& matrix,
               const WriteTableOptions& options = {}) {
  detail::require_finite_rows(matrix.row_labels(), matrix.values());
  const auto rows = detail::tsv_cells(matrix.row_labels(), "label", options);
  std::string header = "label";
  for (const auto& cell : detail::tsv_cells(matrix.col_labels(), "label", options))
    header += '\t' + cell;
  ByteWriter writer(output);
  writer.write(header + '\n');
  detail::write_labelled_rows(writer, rows, matrix.values(), '\t', options.threads);
  writer.commit();
}

}  // namespace semspace
