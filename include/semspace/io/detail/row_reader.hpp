#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/io/detail/record_splitter.hpp>
#include <semspace/io/detail/separator.hpp>
#include <semspace/io/detail/table_sample.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace::detail {

/// Streams a table's rows, without its comments and empty rows, and keeps the first thousand as a
/// sample. It knows nothing of headers or columns.
class RowReader {
 public:
  /// `needed` is the number of cells that a row should have.
  RowReader(LineReader lines, TableOptions table_options, std::size_t needed)
      : options(std::move(table_options)),
        lines_(std::move(lines)),
        needed_(std::max<std::size_t>(needed, 2)) {
    while (std::cmp_less(skipped, options.skip_lines) && lines_.next_including_blank()) ++skipped;
    if (auto start = lines_.peek_block();
        start.starts_with("sep=") && take_until(start, '\n').size() == 5) {
      lines_.next();  // Excel's hint.
      options.delimiter = options.delimiter.value_or(lines_.line().back());
      ++skipped;
    }
    next_line_ = skipped + 1;
    if (ascii_lowercase(lines_.peek_block().substr(0, 14)).find("%matrixmarket") < 2) {
      fail("this is a Matrix Market file; read it with read_matrix_market");
    }
    rest_ = lines_.next_block().text;
    split_at(options.delimiter ? std::string(1, *options.delimiter)
                               : find_separator(rest_, options.quotes, needed_));
  }

  /// Takes the sample again, with another separator. Call it before `next`.
  void split_at(std::string_view separator) {
    splitter_ = RecordSplitter(separator, options.quotes);
    sample_.clear();
    comments_.clear();
    widest_ = 0;
    std::size_t line = next_line_;
    for (auto text = rest_; !text.empty() && sample_.size() < 1000;) {
      if (!take_row(text, false)) take_until(text, '\n');  // `next` will read on, or refuse it.
      const auto record = splitter_.record();
      if (!is_empty())
        sample_.push_back({{cells().begin(), cells().end()}, std::string(record), line});
      if (!is_empty() && !has_comment_mark(record)) widest_ = std::max(widest_, cells().size());
      line += 1 + splitter_.line_breaks();
    }
    const auto is_remark = [&](const SampleRow& row) {
      return is_comment(row.text, row.cells.size());
    };
    comments_.assign(sample_.begin(), std::ranges::find_if_not(sample_, is_remark));
    std::erase_if(sample_, is_remark);
    if (sample_.empty() && comments_.empty())
      throw FileError(name() + " holds no table: it is empty");
  }

  bool next() {
    while (!rest_.empty() || !(rest_ = lines_.next_block().text).empty()) {
      line_ = next_line_;
      if (!take_row(rest_, true)) take_row_across_blocks();
      const auto record = splitter_.record();
      next_line_ += 1 + splitter_.line_breaks();
      check_limit(name(), line_, "columns", cells().size(), max_table_columns);
      if (!is_empty() && !is_comment(record, cells().size())) return true;
      if (!trim(record).empty()) ++skipped;
    }
    return false;
  }

  [[nodiscard]] std::span<const std::string_view> cells() const { return splitter_.cells(); }
  [[nodiscard]] std::string_view text() const { return splitter_.record(); }
  [[nodiscard]] bool spans_lines() const { return splitter_.line_breaks() > 0; }
  [[nodiscard]] std::size_t line_number() const { return line_; }
  [[nodiscard]] const std::string& name() const { return lines_.name(); }
  [[nodiscard]] std::string_view separator() const { return splitter_.separator(); }
  [[nodiscard]] std::size_t needed() const { return needed_; }
  [[nodiscard]] SampleRows sample() const { return sample_; }
  /// Those above the first row, one of which may be the header.
  [[nodiscard]] SampleRows comments() const { return comments_; }

  /// A guess at the number of rows left.
  [[nodiscard]] double expected_rows() const {
    const auto bytes = static_cast<double>(lines_.remaining().value_or(0) + rest_.size());
    return static_cast<double>(count_line_ends(rest_) + 1) * bytes /
           static_cast<double>(rest_.size() + 1);
  }

  [[noreturn]] void fail(const std::string& cause) const { throw ParseError(name(), line_, cause); }

  TableOptions options;
  std::size_t skipped = 0;
  /// Under a header with tabs, as `write_tsv` writes, even "# of legs" is a label if its row fits.
  bool trusts_width = false;

 private:
  // A quote in a comment must not reach into the next line.
  bool take_row(std::string_view& text, bool more_may_follow) {
    if (!options.comments || !has_comment_mark(text)) return splitter_.take(text, more_may_follow);
    auto line = take_until(text, '\n');
    splitter_.take(line);
    return true;
  }

  void take_row_across_blocks() {
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    for (bool more = true; more;) {
      joined_ = std::vector<char>(rest_.begin(), rest_.end());
      const auto block = joined_.size() < most_bytes ? lines_.next_block().text : "";
      joined_.insert(joined_.end(), block.begin(), block.end());
      rest_ = {joined_.data(), joined_.size()};
      more = !block.empty();
      if (take_row(rest_, more)) return;
    }
    fail("a quote is not closed; if quotes are plain text here, set the quotes option to false");
  }

  [[nodiscard]] bool is_empty() const {
    return std::ranges::all_of(cells(), [](auto cell) { return cell.empty(); }) ||
           is_rule(splitter_.record());
  }

  // "#1" and "%" are labels in a row that has the table's shape.
  [[nodiscard]] bool is_comment(std::string_view line, std::size_t width) const {
    if (!has_comment_mark(line) || !options.comments) return false;
    const bool fits =
        width > 1 && (widest_ == 0 || (width >= std::min(needed_, widest_) && width <= widest_));
    return !fits || (line.substr(1, 1) == " " && (!trusts_width || width != widest_));
  }

  LineReader lines_;
  std::size_t needed_;
  RecordSplitter splitter_{"\t", true};
  std::vector<SampleRow> sample_;
  std::vector<SampleRow> comments_;
  std::size_t widest_ = 0;
  std::string_view rest_;
  std::vector<char> joined_;
  std::size_t line_ = 1;
  std::size_t next_line_ = 1;
};

}  // namespace semspace::detail
