#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/io/limits.hpp>
#include <semspace/io/read_report.hpp>
#include <semspace/io/vector_options.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

/// What is known of a vector file before its first vector is read.
struct VectorShape {
  std::optional<std::uint64_t> count;  ///< As the header promises, if there is one.
  std::uint64_t dimensions = 0;
};

/// Decides which of a file's vectors are kept, and holds the matrix that they are read into.
template <Real Scalar>
class VectorCollector {
 public:
  /// `bytes_left`, if known, must leave each vector `least_bytes_a_value` for each dimension.
  VectorCollector(std::string source, VectorShape shape, std::optional<std::uint64_t> bytes_left,
                  std::uint64_t least_bytes_a_value, const ReadVectorsOptions& options)
      : source_(std::move(source)), promised_(shape.count), options_(options) {
    check_limit(source_, 1, "dimensions", shape.dimensions, max_vector_dimensions);
    if (shape.dimensions == 0) throw ParseError(source_, 1, "expected a label and its numbers");
    if (options.dimensions && std::cmp_not_equal(*options.dimensions, shape.dimensions)) {
      throw ParseError(source_, 1,
                       "the header gives " + std::to_string(shape.dimensions) +
                           " dimensions, not " + std::to_string(*options.dimensions));
    }
    const std::uint64_t count = promised_.value_or(0);
    check_limit(source_, 1, "vectors", count, max_file_rows);
    if (bytes_left && count > *bytes_left / (shape.dimensions * least_bytes_a_value)) {
      throw ParseError(source_, 1,
                       "the header promises " + std::to_string(count) + " vectors of " +
                           std::to_string(shape.dimensions) + " dimensions, but only " +
                           std::to_string(*bytes_left) + " bytes follow: is the file cut short?");
    }
    Index rows = 0;
    if (bytes_left && options.prefix.empty() && !options.filter) {
      rows = std::min<Index>(static_cast<Index>(count), options.limit.value_or(max_file_rows));
    }
    labels_.reserve(rows);
    values_ = uninitialized_values<Scalar>(rows, static_cast<Index>(shape.dimensions));
  }

  [[nodiscard]] std::size_t dimensions() const { return static_cast<std::size_t>(values_.cols()); }
  [[nodiscard]] std::size_t records() const { return counts_.records; }
  [[nodiscard]] bool at_limit() const { return options_.limit == labels_.size(); }

  /// Counts a vector. Returns the row that it is to be read into, if it is kept.
  std::optional<Index> admit(std::string_view label, std::size_t line) {
    check_limit(source_, line, "bytes in a label", label.size(), max_label_bytes);
    if (promised_ == counts_.records++) refuse_count(line, "more");
    const bool has_prefix = label.starts_with(options_.prefix);
    if (has_prefix) label.remove_prefix(options_.prefix.size());
    if (!has_prefix || (options_.filter && !options_.filter(label))) {
      ++counts_.filtered;
      return std::nullopt;
    }
    const Index next = labels_.size();
    if (labels_.add(label) != next) {
      ++counts_.repeated;
      return std::nullopt;
    }
    // Eigen grows a row-major matrix with realloc, which remaps large blocks rather than copy them,
    // and spare rows take no memory until they are written.
    if (next == values_.rows()) values_.conservativeResize(next + next / 2 + 1, Eigen::NoChange);
    return next;
  }

  /// Valid until the next `admit`.
  std::span<Scalar> row(Index position) { return {values_.row(position).data(), dimensions()}; }

  DenseMatrix<std::string, Axis, Scalar> finish(std::size_t line) && {
    if (promised_ > counts_.records && !at_limit())
      refuse_count(line, std::to_string(counts_.records));
    if (labels_.empty()) values_.resize(0, Eigen::NoChange);
    values_.conservativeResize(labels_.size(), Eigen::NoChange);
    deliver(counts_, options_.report);
    return {std::move(labels_), std::move(values_)};
  }

 private:
  [[noreturn]] void refuse_count(std::size_t line, const std::string& found) const {
    throw ParseError(source_, line,
                     "the header promises " + std::to_string(promised_.value_or(0)) +
                         " vectors, but the file holds " + found);
  }

  std::string source_;
  std::optional<std::uint64_t> promised_;
  const ReadVectorsOptions& options_;
  ReadReport counts_;
  LabelIndex<std::string> labels_;
  DenseValues<Scalar> values_;
};

}  // namespace semspace::detail
