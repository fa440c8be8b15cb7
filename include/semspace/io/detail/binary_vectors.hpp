#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/io/detail/vector_collector.hpp>
#include <semspace/io/detail/vector_lines.hpp>
#include <semspace/io/detail/writable.hpp>
#include <semspace/io/vector_options.hpp>

// word2vec's binary format: a header line, then for each vector a label, a space and raw floats.
// Some writers add a newline after the floats.
namespace semspace::detail {

struct BinaryVector {
  std::string_view label;
  std::string_view floats;
};

constexpr std::string_view skip_line_ends(std::string_view bytes) {
  return bytes.substr(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
}

/// Removes one vector from the front of `bytes`, if all of it is there.
inline std::optional<BinaryVector> take_binary_vector(std::string_view& bytes,
                                                      std::size_t dimensions) {
  bytes = skip_line_ends(bytes);
  const std::size_t space = bytes.find(' ');
  const std::size_t size = dimensions * sizeof(float);
  if (space == std::string_view::npos || bytes.size() - space <= size) return std::nullopt;
  const BinaryVector vector{bytes.substr(0, space), bytes.substr(space + 1, size)};
  bytes.remove_prefix(space + 1 + size);
  return vector;
}

/// Removes the header from `bytes`, if they start with one.
inline std::optional<VectorShape> take_binary_header(std::string_view& bytes) {
  auto line = take_until(bytes, '\n');
  if (line.ends_with('\r')) line.remove_suffix(1);
  return parse_vector_header(line);
}

/// A float or two may well look like text. They are floats all the same if each line is exactly as
/// long as they need, none reads as a number, and not every line ends in one.
inline bool has_short_binary_vectors(std::string_view body, std::size_t dimensions) {
  bool ends_in_words = false;
  for (int lines = 0; lines < 100 && !body.empty(); ++lines) {
    const auto vector = take_binary_vector(body, dimensions);
    if (!vector || !body.starts_with('\n') ||
        vector->label.find_first_of("\t\n") < vector->label.size() ||
        vector->floats.ends_with('\r') ||
        vector->floats.find_first_not_of("0123456789+-.,eE ") > vector->floats.size())
      return false;
    body.remove_prefix(1);
    ends_in_words =
        ends_in_words || count_trailing_numbers("_ " + std::string(vector->floats)) < dimensions;
  }
  return ends_in_words;
}

/// Binary files have a header, no line of numbers after it, and bytes that text cannot hold where
/// their floats belong. The last test keeps a malformed text file from being read as floats.
inline VectorFormat find_vector_format(ByteReader& bytes) {
  auto start = bytes.peek_text(std::size_t{1} << 18);
  const auto shape = take_binary_header(start);
  if (!shape || shape->dimensions > max_vector_dimensions) return VectorFormat::text;
  const auto body = skip_line_ends(start);
  if (shape->dimensions <= 2 && has_short_binary_vectors(body, shape->dimensions))
    return VectorFormat::binary;
  if (count_trailing_numbers(body.substr(0, body.find_first_of("\r\n"))) >= shape->dimensions) {
    return VectorFormat::text;
  }
  const auto is_control = [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\n' && c != '\r';
  };
  if (std::ranges::any_of(body, is_control)) return VectorFormat::binary;
  while (const auto vector = take_binary_vector(start, shape->dimensions)) {
    if (find_invalid_utf8(vector->floats) != std::string_view::npos) return VectorFormat::binary;
  }
  return VectorFormat::text;
}

/// Returns whether all are finite.
template <Real Scalar>
bool copy_floats(std::string_view floats, std::span<Scalar> target) {
  if constexpr (std::same_as<Scalar, float>) {
    std::memcpy(target.data(), floats.data(), floats.size());
  } else {
    for (std::size_t i = 0; i < target.size(); ++i) {
      target[i] = std::bit_cast<float>(load_word<std::uint32_t>(&floats[i * sizeof(float)]));
    }
  }
  return all_finite(Eigen::Map<const Eigen::VectorX<Scalar>>(target.data(), std::ssize(target)));
}

/// Errors count the header as line 1 and each vector as a line.
template <Real Scalar>
DenseMatrix<std::string, Axis, Scalar> read_binary_vectors(ByteReader bytes,
                                                           const ReadVectorsOptions& options) {
  auto chunk = bytes.peek_text(256);
  const std::size_t peeked = chunk.size();
  const auto shape = take_binary_header(chunk);
  if (!shape) throw ParseError(bytes.name(), 1, "expected a header: the count and the dimensions");
  bytes.skip(peeked - chunk.size());
  VectorCollector<Scalar> vectors(bytes.name(), *shape, bytes.remaining(), sizeof(float), options);
  const auto line = [&] { return vectors.records() + 2; };

  const std::size_t chunk_bytes = 4 * max_label_bytes + vectors.dimensions() * sizeof(float);
  while (!vectors.at_limit() && !(chunk = bytes.peek_text(chunk_bytes)).empty()) {
    const std::size_t size = chunk.size();
    while (!vectors.at_limit()) {
      const auto vector = take_binary_vector(chunk, vectors.dimensions());
      if (!vector) break;
      const auto row = vectors.admit(vector->label, line());
      if (row && !copy_floats(vector->floats, vectors.row(*row))) {
        throw ParseError(bytes.name(), line() - 1,
                         "the vector of " + excerpt(vector->label) + " holds NaN or infinity");
      }
    }
    if (chunk.size() == size) {
      throw ParseError(
          bytes.name(), line(),
          "no whole binary vector starts here: the file is cut short, or its header is wrong");
    }
    bytes.skip(size - chunk.size());
  }
  return std::move(vectors).finish(line() - 1);
}

}  // namespace semspace::detail
