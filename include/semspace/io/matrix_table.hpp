#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/input.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/blame.hpp>
#include <semspace/io/detail/grid_table.hpp>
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
  /// Whether the table is a grid: a header of column labels, then each row after its label. Unless
  /// it is set, what `write_tsv` writes is read as one, and what else looks like one is refused.
  std::optional<bool> grid{};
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

/// A grid's zeros and gaps are not stored.
template <CellLabel RowLabel, CellLabel ColLabel, Real Scalar>
auto read_grid(const Input& input, RowReader rows, const MatrixTableOptions& options) {
  const SampleRow header = grid_header(rows);
  std::vector<std::size_t> places(header.cells.size());
  std::iota(places.begin(), places.end(), 0);
  std::vector<ColLabel> labels;
  for (const std::string& cell : std::span(header.cells).subspan(1)) {
    const std::string_view text =
        std::string_view(cell).substr(cell.starts_with('\'') && starts_formula(cell) ? 1 : 0);
    std::optional<ColLabel> label;
    if constexpr (std::integral<ColLabel>) {
      label = parse_number<ColLabel>(text);
    } else if (!text.empty()) {
      label = text;
    }
    if (!label)
      throw ParseError(input.name(), header.line, excerpt(cell) + " cannot label a column");
    labels.push_back(*label);
  }
  RecordReader records = labelled_numbers(std::move(rows), places, CellKind::number_or_empty, true);
  SparseMatrixBuilder<RowLabel, ColLabel, Scalar> builder({options.repeats, options.threads});
  std::size_t cells = 0;
  while (records.next()) {
    builder.add_row(records.label<RowLabel>(0));
    if (records.counts().records == 1)
      std::ranges::for_each(labels, [&](const ColLabel& label) { builder.add_col(label); });
    for (std::size_t i = 1; i < places.size(); ++i) {
      if (records.text(i).empty() || records.number(i) == 0) continue;
      builder.add(records.label<RowLabel>(0), labels[i - 1], records.number(i));
      ++cells;
    }
  }
  records.counts().records = cells;
  return build_table(input, std::move(builder), records.counts(), options.table.report);
}

/// Without a header, fractions where labels should be mean that the values come first.
inline void refuse_fractions_as_labels(const RecordReader& records) {
  const TableLayout& layout = records.layout();
  if (records.has_header() || records.has_chosen_columns()) return;
  for (const std::size_t i : {0U, 1U}) {
    const ColumnValues labels(
        layout.records.first(std::min<std::size_t>(layout.records.size(), 100)),
        *layout.positions[i]);
    if (!labels.are_numbers() || !labels.has_fraction() || !records.has(2)) continue;
    const ColumnPositions& at = layout.positions;
    layout.refuse(layout.called(*at[i]) + " holds fractions",
                  {{"they are the values", {at[1 - i], at[2], at[i]}}, {"they are labels", at}});
  }
}

}  // namespace detail

/// Reads a table of cells: row, column and value, which is 1 if there is no such column.
/// A zero stays stored. Throws `ParseError`, or `FileError` for a repeat that is refused.
template <CellLabel RowLabel = std::string, CellLabel ColLabel = RowLabel, Real Scalar = double>
SparseMatrix<RowLabel, ColLabel, Scalar> read_matrix_table(const Input& input,
                                                           const MatrixTableOptions& options = {}) {
  const std::vector<Column> columns{
      {.names = {"row", "user", "user id", "document", "source", "id1"}},
      {.names = {"column", "col", "item", "item id", "movie id", "term", "target", "id2"}},
      {.names = {"value", "rating", "weight", "count", "score", "frequency"},
       .kind = CellKind::number,
       .required = false}};
  detail::RowReader rows(LineReader(input), options.table, 2);
  if (options.grid ? *options.grid : detail::check_for_grid(rows, columns)) {
    return detail::read_grid<RowLabel, ColLabel, Scalar>(input, std::move(rows), options);
  }
  // Two threads write to these, so they must not share a cache line.
  alignas(128) RecordReader records(std::move(rows), columns);
  detail::refuse_fractions_as_labels(records);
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
