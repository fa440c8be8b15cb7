// word2vec text and binary, GloVe, fastText and Numberbatch.

#include <semspace/io/detail/vector_file.hpp>
#include <semspace/io/word2vec_writer.hpp>

#include "fuzz.hpp"

namespace {

struct Vectors {
  ss::DenseMatrix<std::string, ss::Axis, float> matrix;

  [[nodiscard]] const auto& labels() const { return matrix.row_labels(); }
  [[nodiscard]] const auto& values() const { return matrix.values(); }
};

}  // namespace

void fuzz(std::string_view bytes, unsigned choices) {
  ss::ReadVectorsOptions options{.prefix = (choices & 2U) != 0 ? "a" : ""};
  if ((choices & 4U) != 0) options.limit = 2;
  if ((choices & 16U) != 0) options.dimensions = 2;
  if ((choices & 64U) != 0) options.labels = false;
  const Vectors read{
      ss::detail::read_vector_file<float>(input_of(bytes, (choices & 1U) == 0), options)};

  std::stringstream file;
  ss::ReadVectorsOptions reading;
  if ((choices & 32U) == 0) {
    ss::write_word2vec_text(file, read);
  } else {
    ss::write_word2vec_binary(file, read);
    reading.format = ss::VectorFormat::binary;
  }
  must_succeed([&] {
    const Vectors again{ss::detail::read_vector_file<float>(file, reading)};
    require(again.labels() == read.labels() && again.values() == read.values());
  });
}
