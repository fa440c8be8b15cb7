#pragma once

#include <algorithm>
#include <concepts>
#include <string>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/io/detail/text_rows.hpp>
#include <semspace/io/detail/writable.hpp>
#include <semspace/io/output.hpp>
#include <semspace/io/vector_options.hpp>

namespace semspace {

/// An `Embedding`, a `PoincareEmbedding`, or whatever else has a row of values for each label.
template <class T>
concept LabelledVectors = requires(const T& vectors) {
  label_text(vectors.labels()[0]);
  vectors.values().row(0).data();
};

namespace detail {

/// What the two formats share: the checks and the header. `write_body(writer, labels)` does the
/// rest.
template <LabelledVectors Vectors, class WriteBody>
void write_word2vec(const Output& output, const Vectors& vectors,
                    const WriteVectorsOptions& options, const WriteBody& write_body) {
  const auto& values = vectors.values();
  require_at_least("the number of dimensions", values.cols(), 1);
  const auto labels = writable_labels(vectors.labels(), [&](std::string& text) {
    if (options.blank_as) std::ranges::replace_if(text, is_blank, *options.blank_as);
    if (std::ranges::any_of(text, [](char c) { return is_blank(c) || c == '\n'; })) {
      refuse_label(text, "a blank ends a label in word2vec's formats; set the blank_as option");
    }
  });
  require_finite_rows(labels, values);
  ByteWriter writer(output);
  writer.write(number_text(values.rows()) + ' ' + number_text(values.cols()) + '\n');
  write_body(writer, labels);
  writer.commit();
}

}  // namespace detail

/// Writes every digit needed to read the same numbers back. Throws `InvalidArgument`, before
/// writing, for a label that holds a blank or a line break, or a value that is not finite.
template <LabelledVectors Vectors>
void write_word2vec_text(const Output& output, const Vectors& vectors,
                         const WriteVectorsOptions& options = {}) {
  const auto& values = vectors.values();
  detail::write_word2vec(output, vectors, options, [&](ByteWriter& writer, const auto& labels) {
    detail::write_labelled_rows(writer, labels, values, ' ', options.threads);
  });
}

/// The format holds floats, so only floats are accepted: rounding would move a Poincaré point near
/// the rim a long way. Throws as `write_word2vec_text` does.
template <LabelledVectors Vectors>
  requires requires(const Vectors& vectors) {
    { vectors.values().data() } -> std::same_as<const float*>;
  }
void write_word2vec_binary(const Output& output, const Vectors& vectors,
                           const WriteVectorsOptions& options = {}) {
  const auto& values = vectors.values();
  detail::write_word2vec(output, vectors, options, [&](ByteWriter& writer, const auto& labels) {
    detail::write_rows(writer, values.rows(), values.size(), 1, [&](Index row, std::string& bytes) {
      const Eigen::RowVectorXf floats = values.row(row);
      bytes.append(labels[row]).append(" ");
      bytes.append(reinterpret_cast<const char*>(floats.data()), floats.size() * sizeof(float));
      bytes += '\n';
    });
  });
}

}  // namespace semspace
