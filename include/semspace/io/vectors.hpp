#pragma once

#include <string>

#include <semspace/core/input.hpp>
#include <semspace/io/detail/vector_file.hpp>
#include <semspace/io/vector_options.hpp>
#include <semspace/io/word2vec_writer.hpp>
#include <semspace/space/embedding.hpp>

namespace semspace {

/// Reads word2vec's text or binary format, GloVe, fastText's `.vec` or Numberbatch, with the values
/// as they are stored. Of a repeated label the first vector is kept. Memory holds only the vectors
/// that are kept. Throws `ParseError`, or `LimitExceeded`.
template <Real Scalar = float>
Embedding<std::string, Scalar> read_vectors(const Input& input,
                                            const ReadVectorsOptions& options = {}) {
  return Embedding<std::string, Scalar>(detail::read_vector_file<Scalar>(input, options),
                                        options.threads);
}

}  // namespace semspace
