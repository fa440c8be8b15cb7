#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/market_entries.hpp>
#include <semspace/io/detail/market_header.hpp>
#include <semspace/io/detail/text_rows.hpp>
#include <semspace/io/detail/writable.hpp>
#include <semspace/io/label_file.hpp>
#include <semspace/io/output.hpp>
#include <semspace/io/read_report.hpp>
#include <semspace/matrix/detail/assemble.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace {

struct MatrixMarketOptions {
  /// The most rows, or columns, beyond those that the entries could fill. Each takes memory, so
  /// without a limit a file of three lines could ask for gigabytes.
  int max_empty = 1 << 24;
  int threads = 0;  ///< 0 uses every core.
  ReadReport* report = nullptr;
};

namespace detail {

/// Appends the mirror images. Returns whether there were cells on both sides of the diagonal.
inline bool mirror_cells(BulkVector<Cell>& cells, int factor) {
  const std::size_t listed = cells.size();
  std::size_t above = 0;
  for (std::size_t i = 0; i < listed; ++i) {
    const auto [row, col, value] = cells[i];
    if (row != col) cells.push_back({col, row, factor * value});
    above += row < col ? 1 : 0;
  }
  return above > 0 && above < cells.size() - listed;
}

template <Real Scalar>
SparseValues<Scalar> read_market_values(const Input& input, const MatrixMarketOptions& options) {
  require_at_least("max_empty", options.max_empty, 0);
  LineReader lines(input, {.require_utf8 = false, .block_bytes = market_block_bytes});
  const MarketHeader header = read_market_header(lines, options.max_empty);
  auto [cells, comment_lines] = read_market_entries(lines, header, options.threads);
  ReadReport counts{.records = cells.size(), .skipped_lines = comment_lines};
  if (header.is_array) {
    counts.dropped = std::erase_if(cells, [](const Cell& cell) { return cell.value == 0; });
  }
  const bool spans_diagonal = header.mirror != 0 && mirror_cells(cells, header.mirror);
  std::atomic<std::size_t> repeated = 0;
  const auto merge = [&](Index row, std::span<const RowEntry> repeats) {
    if (header.mirror == 0 || repeats[0].col <= row) repeated += repeats.size() - 1;
    return sum_repeats(row, repeats);
  };
  auto values = assemble<Scalar>(header.rows, header.cols, cells, merge, options.threads);
  if (!all_finite(values.coeffs()))
    throw FileError(input.name() + ": a value is too large for the scalar type");
  if (spans_diagonal && repeated > 0) {
    throw FileError(input.name() +
                    ": a symmetric matrix lists each entry once, but this one has "
                    "repeats, and entries on both sides of its diagonal; if it lists them all, "
                    "make its banner say general");
  }
  counts.repeated = repeated;
  deliver(counts, options.report);
  return values;
}

template <Real Scalar>
void write_market_values(ByteWriter& writer, const SparseValues<Scalar>& values, int threads) {
  writer.write("%%MatrixMarket matrix coordinate real general\n" + number_text(values.rows()) +
               ' ' + number_text(values.cols()) + ' ' + number_text(values.nonZeros()) + '\n');
  write_rows(writer, values.rows(), values.nonZeros(), threads, [&](Index row, std::string& text) {
    const std::string start = number_text(row + 1) + ' ';
    for (typename SparseValues<Scalar>::InnerIterator entry(values, row); entry; ++entry) {
      text += start;
      append_number(text, entry.col() + 1);
      text += ' ';
      append_number(text, entry.value());
      text += '\n';
    }
  });
}

}  // namespace detail

/// Reads any real, integer or pattern matrix, as coordinates or as an array. Symmetric and skew
/// ones are mirrored, repeated entries add up, and an array's zeros are not stored.
/// The labels are the file's own numbers, which count from 1. Throws `ParseError`.
template <Real Scalar = double>
SparseMatrix<int, int, Scalar> read_matrix_market(const Input& input,
                                                  const MatrixMarketOptions& options = {}) {
  auto values = detail::read_market_values<Scalar>(input, options);
  auto rows = LabelIndex<int>::numbered(values.rows(), 1);
  auto cols = values.cols() == values.rows() ? rows : LabelIndex<int>::numbered(values.cols(), 1);
  return {std::move(rows), std::move(cols), std::move(values)};
}

/// The same, with labels from two files of one label a line.
template <Real Scalar = double>
SparseMatrix<std::string, std::string, Scalar> read_matrix_market(
    const Input& input, const Input& row_labels, const Input& col_labels,
    const MatrixMarketOptions& options = {}) {
  auto values = detail::read_market_values<Scalar>(input, options);
  return {detail::read_labels_for(input, row_labels, values.rows()),
          detail::read_labels_for(input, col_labels, values.cols()), std::move(values)};
}

/// Writes the stored entries, with every digit needed to read them back.
/// Throws `InvalidArgument`, before writing, for NaN or infinity.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
void write_matrix_market(const Output& output,
                         const SparseMatrix<RowLabel, ColLabel, Scalar>& matrix,
                         const WriteOptions& options = {}) {
  detail::require_finite_rows(matrix.row_labels(), matrix.values());
  ByteWriter writer(output);
  detail::write_market_values(writer, matrix.values(), options.threads);
  writer.commit();
}

/// The same, with two label files. No old file is replaced until all three are on the disk.
/// Throws `InvalidArgument` if two outputs are one file, unless both get the same labels.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
void write_matrix_market(const Output& output, const Output& row_labels, const Output& col_labels,
                         const SparseMatrix<RowLabel, ColLabel, Scalar>& matrix,
                         const WriteOptions& options = {}) {
  detail::require_finite_rows(matrix.row_labels(), matrix.values());
  const std::string row_lines = detail::label_lines(matrix.row_labels());
  const std::string col_lines = detail::label_lines(matrix.col_labels());
  ByteWriter entries(output);
  ByteWriter rows(row_labels);
  ByteWriter cols(col_labels);
  const auto refuse_repeat = [](const Output& repeated) {
    throw InvalidArgument(
        "cannot write " + repeated.name() +
        " twice: the entries, the row labels and the column labels each need a file");
  };
  if (rows.collides_with(entries)) refuse_repeat(row_labels);
  if (cols.collides_with(entries) || (cols.collides_with(rows) && col_lines != row_lines)) {
    refuse_repeat(col_labels);
  }
  detail::write_market_values(entries, matrix.values(), options.threads);
  rows.write(row_lines);
  cols.write(col_lines);
  for (ByteWriter* writer : {&entries, &rows, &cols}) writer->flush();
  for (ByteWriter* writer : {&entries, &rows, &cols}) writer->commit();
}

}  // namespace semspace
