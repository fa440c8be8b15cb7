#pragma once

#include <string>
#include <utility>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/io/detail/blame.hpp>
#include <semspace/io/detail/vector_file.hpp>
#include <semspace/io/vector_options.hpp>
#include <semspace/io/word2vec_writer.hpp>
#include <semspace/poincare/embedding.hpp>

namespace semspace {

/// Reads points of the Poincaré ball from any file that `read_vectors` reads, always in double.
/// Throws as that does, or a `FileError` that names a point outside the ball.
inline PoincareEmbedding<std::string> read_poincare(const Input& input,
                                                    const ReadVectorsOptions& options = {}) {
  auto points = detail::read_vector_file<double>(input, options);
  return detail::blaming(input, [&] { return PoincareEmbedding<std::string>(std::move(points)); });
}

}  // namespace semspace
