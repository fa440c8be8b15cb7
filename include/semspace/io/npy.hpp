#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/blame.hpp>
#include <semspace/io/detail/dictionary.hpp>
#include <semspace/io/label_file.hpp>
#include <semspace/io/limits.hpp>
#include <semspace/io/output.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/embedding.hpp>

// NumPy's .npy: a signature, a version, the length of a Python dict, the dict, and the raw values.
namespace semspace {
namespace detail {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

struct NpyHeader {
  std::string type;  ///< Such as "<f4": the byte order, the kind and the size.
  bool by_columns = false;
  Index rows = 0;
  Index cols = 0;
};

inline NpyHeader read_npy_header(ByteReader& bytes) {
  const auto refuse = [&](const std::string& cause) {
    return FileError(bytes.name() + ": " + cause);
  };
  const auto start = bytes.peek_text(16);
  if (start.size() < 16 || !start.starts_with(npy_signature)) {
    const auto cause = foreign_format(start);
    throw refuse("not a whole .npy file" + (cause.empty() ? "" : ": " + std::string(cause)));
  }
  if (start[6] < 1 || start[6] > 3) throw refuse("only versions 1 to 3 of .npy can be read");
  const std::size_t length =
      start[6] == 1 ? load_word<std::uint16_t>(&start[8]) : load_word<std::uint32_t>(&start[8]);
  bytes.skip(start[6] == 1 ? 10 : 12);
  if (!bytes.holds(length)) throw refuse("the file is cut short");
  auto text = bytes.peek_text(length);
  bytes.skip(length);
  take_until(text, '{');
  const auto value = [&, items = text.substr(0, text.rfind('}'))](std::string_view key) {
    const auto found = find_dictionary_value(items, key);
    if (!found) throw refuse("the header has no " + excerpt(key));
    return *found;
  };

  NpyHeader header{.type = std::string(string_contents(value("descr")).value_or("structured")),
                   .by_columns = value("fortran_order") == "True"};
  if (header.type != "<f4" && header.type != "<f8" && header.type != ">f4" &&
      header.type != ">f8") {
    throw refuse("the values are of type " + excerpt(header.type) +
                 "; save them after astype('float32') or 'float64'");
  }
  auto sizes = value("shape");
  take_until(sizes, '(');
  const auto rows = parse_number<std::uint64_t>(trim(take_until(sizes, ',')));
  const auto cols = parse_number<std::uint64_t>(trim(take_until(sizes, ')')));
  if (!rows || cols.value_or(0) == 0)
    throw refuse("the shape is " + excerpt(value("shape")) +
                 ", but a matrix with a row for each vector is needed");
  check_limit(bytes.name(), 1, "vectors", *rows, max_file_rows);
  check_limit(bytes.name(), 1, "dimensions", *cols, max_vector_dimensions);
  header.rows = static_cast<Index>(*rows);
  header.cols = static_cast<Index>(*cols);
  return header;
}

template <Real Stored, Real Scalar>
DenseValues<Scalar> read_npy_body(ByteReader& bytes, const NpyHeader& header) {
  const std::size_t size = static_cast<std::size_t>(header.rows * header.cols) * sizeof(Stored);
  if (!bytes.holds(size)) throw FileError(bytes.name() + ": the file is cut short");
  auto stored = header.by_columns ? uninitialized_values<Stored>(header.cols, header.rows)
                                  : uninitialized_values<Stored>(header.rows, header.cols);
  const std::span raw(reinterpret_cast<char*>(stored.data()), size);
  if (bytes.read(raw) < size) throw FileError(bytes.name() + ": the file is cut short");
  if (!bytes.peek(1).empty())
    throw FileError(bytes.name() +
                    ": more follows the array; save each array in a file of its own");
  for (std::size_t at = 0; header.type[0] == '>' && at < size; at += sizeof(Stored)) {
    std::ranges::reverse(raw.subspan(at, sizeof(Stored)));
  }
  if (header.by_columns) return stored.transpose().template cast<Scalar>();
  if constexpr (std::same_as<Stored, Scalar>) {
    return stored;
  } else {
    return stored.template cast<Scalar>();
  }
}

template <Real Scalar>
DenseValues<Scalar> read_npy_values(const Input& input) {
  ByteReader bytes(input);
  const NpyHeader header = read_npy_header(bytes);
  return header.type[2] == '4' ? read_npy_body<float, Scalar>(bytes, header)
                               : read_npy_body<double, Scalar>(bytes, header);
}

template <Real Scalar>
void write_npy_values(ByteWriter& writer, const DenseValues<Scalar>& values) {
  std::string header = "{'descr': '<f" + std::to_string(sizeof(Scalar)) +
                       "', 'fortran_order': False, 'shape': (" + std::to_string(values.rows()) +
                       ", " + std::to_string(values.cols()) + "), }";
  header.resize(117, ' ');  // The values then start at byte 128, which aligns them as NumPy asks.
  writer.write(std::string(npy_signature) + std::string{1, 0, 118, 0} + header + '\n');
  writer.write({reinterpret_cast<const char*>(values.data()),
                static_cast<std::size_t>(values.size()) * sizeof(Scalar)});
}

template <class Vectors>
concept HasDenseValues = requires(const Vectors& vectors, ByteWriter& writer) {
  write_npy_values(writer, vectors.values());
};

}  // namespace detail

/// Reads a two-dimensional array of float32 or float64, in C or Fortran order, converted to
/// `Scalar`. Rows are numbered from 0, as in NumPy. Throws `FileError`, also for NaN or infinity.
template <Real Scalar = float>
Embedding<int, Scalar> read_npy(const Input& input) {
  auto values = detail::read_npy_values<Scalar>(input);
  auto labels = LabelIndex<int>::numbered(values.rows());
  return detail::blaming(
      input, [&] { return Embedding<int, Scalar>(std::move(labels), std::move(values)); });
}

/// The same, with labels from a file of one label a line.
template <Real Scalar = float>
Embedding<std::string, Scalar> read_npy(const Input& input, const Input& label_file) {
  auto values = detail::read_npy_values<Scalar>(input);
  auto labels = detail::read_labels_for(input, label_file, values.rows());
  return detail::blaming(
      input, [&] { return Embedding<std::string, Scalar>(std::move(labels), std::move(values)); });
}

/// Writes the values of an `Embedding`, a `PoincareEmbedding` or a `DenseMatrix`, in their own
/// precision, for `numpy.load`.
template <detail::HasDenseValues Vectors>
void write_npy(const Output& output, const Vectors& vectors) {
  ByteWriter writer(output);
  detail::write_npy_values(writer, vectors.values());
  writer.commit();
}

/// The same, with the rows' labels in a second file. No old file is replaced until both are on the
/// disk. Throws `InvalidArgument` if they are one file, or as `write_labels` does.
template <detail::HasDenseValues Vectors>
void write_npy(const Output& output, const Output& label_file, const Vectors& vectors) {
  std::string lines;
  if constexpr (requires { vectors.labels(); }) {
    lines = detail::label_lines(vectors.labels());
  } else {
    lines = detail::label_lines(vectors.row_labels());
  }
  ByteWriter values(output);
  ByteWriter labels(label_file);
  if (labels.collides_with(values))
    throw InvalidArgument("cannot write " + output.name() +
                          " twice: the values and the labels each need a file");
  detail::write_npy_values(values, vectors.values());
  labels.write(lines);
  for (ByteWriter* writer : {&values, &labels}) writer->flush();
  for (ByteWriter* writer : {&values, &labels}) writer->commit();
}

}  // namespace semspace
