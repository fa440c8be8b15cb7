#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/take_number.hpp>
#include <semspace/io/detail/vector_collector.hpp>
#include <semspace/io/detail/vector_lines.hpp>
#include <semspace/io/vector_options.hpp>

namespace semspace::detail {

/// For each block: one thread finds the labels and gives rows to those that are kept, then all
/// threads parse the numbers straight into those rows.
template <Real Scalar>
class TextVectorReader {
 public:
  TextVectorReader(ByteReader bytes, const ReadVectorsOptions& options)
      : options_(options),
        lines_(std::move(bytes), {.require_utf8 = false, .block_bytes = std::size_t{1} << 20}),
        shape_(read_shape()),
        vectors_(lines_.name(), shape_, lines_.remaining(), 2, options) {}

  DenseMatrix<std::string, Axis, Scalar> read() && {
    while (!vectors_.at_limit() && !lines_.peek_block().empty()) {
      const TextBlock block = lines_.next_block();
      admit_lines(block);
      const int threads = threads_for(std::ssize(pending_) * static_cast<Index>(shape_.dimensions),
                                      options_.threads);
      const Index tasks = 16 * threads;  // Small, so that a thread that starts late holds none up.
      parallel_tasks(tasks, threads, [&](Index task) {
        const Index end = std::ssize(pending_) * (task + 1) / tasks;
        for (Index i = std::ssize(pending_) * task / tasks; i < end; ++i) parse(pending_[i]);
      });
    }
    // "route 66 1 2" is a label now and then; throughout a file, it is a wrong count.
    if (doubtful_lines_ > 0 && doubtful_lines_ * (shape_.count ? 1 : 2) >= vectors_.records()) {
      refuse_length(first_doubtful_line_,
                    "more (set the dimensions option if labels end in numbers)");
    }
    return std::move(vectors_).finish(lines_.line_number());
  }

 private:
  struct Pending {
    std::string_view numbers;
    Index row;
    std::size_t line;
  };

  VectorShape read_shape() {
    auto start = lines_.peek_block();
    std::string_view first;
    while (first.empty() && !start.empty()) first = trim(take_until(start, '\n'));
    if (first.empty()) lines_.fail("the file holds no vectors");
    if (const auto header = parse_vector_header(first); header && options_.labels != false) {
      lines_.next();
      return *header;
    }
    if (!options_.labels && starts_lines_with_values(lines_.peek_block())) {
      lines_.fail(
          "the lines start with values, not labels. If there are none, set the labels option to "
          "false; if these are labels, set the labels option to true");
    }
    if (options_.dimensions) return {std::nullopt, static_cast<std::size_t>(*options_.dimensions)};
    return {std::nullopt,
            usual_dimensions(lines_.peek_block()) + (options_.labels == false ? 1 : 0)};
  }

  void admit_lines(TextBlock block) {
    pending_.clear();
    const char* const block_end = block.text.data() + block.text.size();
    for (auto number = block.first_line; !block.text.empty() && !vectors_.at_limit(); ++number) {
      const auto text = take_until(block.text, '\n');
      if (trim(text).empty()) continue;
      const bool is_numbered = options_.labels == false;
      const std::string own =
          is_numbered ? std::to_string(vectors_.records()) + ' ' + std::string(text) : "";
      auto line = split_vector_line(is_numbered ? own : text, shape_.dimensions);
      if (!line) refuse_length(number, "fewer in " + excerpt(text));
      if (is_numbered && std::ranges::any_of(line->label, is_blank)) refuse_length(number, "more");
      if (is_numbered) line->numbers = text;
      if (!options_.dimensions) check_label(*line, number);
      if (const auto row = vectors_.admit(line->label, number)) {
        // The view runs on past the line, since `take_number` is fastest with room to look ahead.
        pending_.push_back({{line->numbers.data(), block_end}, *row, number});
      }
    }
  }

  // A surplus value must not pass for the end of a label.
  void check_label(VectorLine line, std::size_t number) {
    const auto last_word = take_last_word(line.label);
    if (line.label.empty() || !parse_number<double>(last_word)) return;
    if (!parse_number<long long>(last_word)) {
      refuse_length(number, "more (set the dimensions option if " + excerpt(last_word) +
                                " is part of the label)");
    }
    if (line.numbers.find_first_of(".eE") == std::string_view::npos && doubtful_lines_++ == 0) {
      first_doubtful_line_ = number;
    }
  }

  void parse(const Pending& line) {
    auto text = line.numbers;
    for (Scalar& value : vectors_.row(line.row)) {
      if (!take_number(text, value)) refuse_value(text, line.line);
    }
  }

  [[noreturn]] void refuse_value(std::string_view text, std::size_t number) const {
    auto rest = take_until(text, '\n');
    const auto word = take_word(rest);
    refuse_length(number,
                  word.empty() ? "fewer" : excerpt(word) + ", which is not a finite number");
  }

  [[noreturn]] void refuse_length(std::size_t number, const std::string& found) const {
    throw ParseError(lines_.name(), number,
                     (options_.labels == false ? "expected " : "expected a label and ") +
                         std::to_string(shape_.dimensions) + " numbers, but found " + found);
  }

  const ReadVectorsOptions& options_;
  LineReader lines_;
  VectorShape shape_;
  VectorCollector<Scalar> vectors_;
  std::vector<Pending> pending_;
  std::size_t doubtful_lines_ = 0;
  std::size_t first_doubtful_line_ = 0;
};

}  // namespace semspace::detail
