#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/io/detail/writable.hpp>
#include <semspace/io/limits.hpp>
#include <semspace/io/output.hpp>

namespace semspace {

namespace detail {

/// Whether every line that is not blank has a tab in it.
inline bool is_tab_table(std::string_view text) {
  bool any = false;
  while (!text.empty()) {
    const auto line = trim(take_until(text, '\n'));
    if (!line.empty() && line.find('\t') == std::string_view::npos) return false;
    any = any || !line.empty();
  }
  return any;
}

}  // namespace detail

/// One label a line, trimmed; blank lines are passed over. If the lines all have tabs, the label is
/// the first cell. A repeat throws `ParseError`.
inline LabelIndex<std::string> read_labels(const Input& input) {
  LabelIndex<std::string> labels;
  LineReader lines(input);
  const char end = detail::is_tab_table(lines.peek_block()) ? '\t' : '\n';
  while (lines.next()) {
    auto line = detail::trim(lines.line());
    const auto label = detail::trim(detail::take_until(line, end));
    detail::check_limit(lines.name(), lines.line_number(), "bytes in a label", label.size(),
                        max_label_bytes);
    const Index next = labels.size();
    if (labels.add(label) != next)
      lines.fail("the label " + detail::excerpt(label) + " is repeated");
  }
  return labels;
}

namespace detail {

/// The `count` labels that belong with the values in `input`.
inline LabelIndex<std::string> read_labels_for(const Input& input, const Input& file, Index count) {
  auto labels = read_labels(file);
  if (labels.size() == count) return labels;
  throw FileError(file.name() + " holds " + std::to_string(labels.size()) + " labels, but " +
                  input.name() + " needs " + std::to_string(count));
}

inline std::string join_lines(const LabelIndex<std::string>& labels) {
  std::size_t size = 0;
  for (const auto& label : labels) size += label.size() + 1;
  std::string lines(size, '\n');
  char* end = lines.data();
  for (const auto& label : labels) end = std::ranges::copy(label, end).out + 1;
  return lines;
}

/// The lines, if all is plainly well with them. Checking them together is several times as fast.
template <LabelType Label>
std::optional<std::string> plain_label_lines(const LabelIndex<Label>& labels) {
  if constexpr (std::same_as<Label, std::string>) {
    const auto fits = [](const std::string& label) {
      return !label.empty() && label.size() <= max_label_bytes && label.front() != ' ' &&
             label.back() != ' ';
    };
    std::string lines = join_lines(labels);
    const std::size_t controls = count_bytes(lines, [](unsigned char c) { return c < ' '; });
    if (std::cmp_equal(controls, labels.size()) && std::ranges::all_of(labels, fits) &&
        find_invalid_utf8(lines) == std::string::npos) {
      return lines;
    }
  }
  return std::nullopt;
}

template <LabelType Label>
std::string label_lines(const LabelIndex<Label>& labels) {
  const auto check = [](const std::string& text) {
    require_utf8(text);
    if (trim(text) != text) refuse_label(text, "it starts or ends with a blank");
  };
  auto plain = plain_label_lines(labels);
  std::string lines = plain ? *std::move(plain) : join_lines(writable_labels(labels, check));
  if (is_tab_table(
          std::string_view(lines).substr(0, lines.rfind('\n', LineOptions{}.block_bytes / 2)))) {
    refuse_label(label_text(labels[0]), "lines that all have tabs would be read as a table");
  }
  // A reader drops one byte-order mark, which shields a first label that begins like a signature.
  const bool needs_mark = lines.starts_with(byte_order_mark) || !foreign_format(lines).empty();
  if (needs_mark) lines.insert(0, byte_order_mark);
  return lines;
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
