#pragma once

#include <string>

#include <semspace/core/input.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/strings.hpp>
#include <semspace/io/detail/writable.hpp>
#include <semspace/io/limits.hpp>
#include <semspace/io/output.hpp>

namespace semspace {

/// One label a line, trimmed; blank lines are passed over. A repeat throws `ParseError`.
inline LabelIndex<std::string> read_labels(const Input& input) {
  LabelIndex<std::string> labels;
  for (LineReader lines(input); lines.next();) {
    const auto label = trim(lines.line());
    detail::check_limit(lines.name(), lines.line_number(), "bytes in a label", label.size(),
                        max_label_bytes);
    const Index next = labels.size();
    if (labels.add(label) != next) lines.fail("the label " + excerpt(label) + " is repeated");
  }
  return labels;
}

namespace detail {

template <LabelType Label>
std::string label_lines(const LabelIndex<Label>& labels) {
  const auto check = [](const std::string& text) {
    require_utf8(text);
    if (trim(text) != text) refuse_label(text, "it starts or ends with a blank");
  };
  std::string lines;
  for (const auto& text : writable_labels(labels, check)) lines.append(text).push_back('\n');
  // A reader drops one byte-order mark, which shields a first label that begins like a signature.
  const bool needs_mark = lines.starts_with(byte_order_mark) || !foreign_format(lines).empty();
  return needs_mark ? std::string(byte_order_mark) + lines : lines;
}

}  // namespace detail

/// Throws `InvalidArgument`, before writing, for a label that `read_labels` would not give back.
template <LabelType Label>
void write_labels(const Output& output, const LabelIndex<Label>& labels) {
  const std::string lines = detail::label_lines(labels);
  ByteWriter writer(output);
  writer.write(lines);
  writer.commit();
}

}  // namespace semspace
