#pragma once

#include <string>
#include <utility>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/detail/checks.hpp>
#include <semspace/core/input.hpp>
#include <semspace/io/detail/binary_vectors.hpp>
#include <semspace/io/detail/text_vectors.hpp>
#include <semspace/io/vector_options.hpp>
#include <semspace/matrix/dense_matrix.hpp>

namespace semspace::detail {

template <Real Scalar>
DenseMatrix<std::string, Axis, Scalar> read_vector_file(const Input& input,
                                                        const ReadVectorsOptions& options) {
  require_at_least("limit", options.limit.value_or(0), 0);
  require_at_least("dimensions", options.dimensions.value_or(1), 1);
  ByteReader bytes(input);
  if ((options.format ? *options.format : find_vector_format(bytes)) == VectorFormat::binary) {
    return read_binary_vectors<Scalar>(std::move(bytes), options);
  }
  return TextVectorReader<Scalar>(std::move(bytes), options).read();
}

}  // namespace semspace::detail
