#include "table_flags.hpp"

#include <optional>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/numbers.hpp>

namespace example {
namespace {

std::optional<bool> truth(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text == "true");
}

std::optional<char> character(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "blank") return ' ';
  if (text.size() > 1) throw semspace::InvalidArgument("--delimiter takes one character");
  return text.empty() ? std::nullopt : std::optional(text[0]);
}

std::vector<std::string> items(std::string_view list) {
  std::vector<std::string> found;
  while (!list.empty()) found.emplace_back(semspace::detail::take_until(list, ','));
  return found;
}

}  // namespace

TableFlags::TableFlags(Program& program) {
  const std::vector<std::string> either{"true", "false"};
  program.training_option("--columns", &columns_, "The table's columns to use, as in id,parent");
  program.training_option("--column-numbers", &column_numbers_, "The same by number, as in 1,3");
  program.training_option("--header", &header_, "Whether the table has a header", either);
  program.training_option("--delimiter", &delimiter_, "Between cells: a character, tab or blank");
  program.training_option("--decimal-mark", &decimal_mark_, "In the table's numbers", {".", ","});
  program.training_option("--skip-lines", &skip_lines_, "Lines to pass over above the table");
  program.training_option("--quotes", &quotes_, "Whether cells may be quoted", either);
  program.training_option("--allow-extra-cells", &allow_extra_cells_,
                          "Whether rows may be wider than the first", either);
  program.training_option("--comments", &comments_, "Whether # and % may start comments", either);
  program.training_option("--path-separator", &path_separator_, "Between the levels of a path");
}

semspace::TableOptions TableFlags::options() const {
  std::vector<int> numbers;
  for (const std::string& item : items(column_numbers_)) {
    const auto number = semspace::parse_number<int>(item);
    if (!number) throw semspace::InvalidArgument("--column-numbers takes numbers, as in 1,3");
    numbers.push_back(*number);
  }
  return {.columns = items(columns_),
          .column_numbers = numbers,
          .header = truth(header_),
          .delimiter = character(delimiter_),
          .decimal_mark = character(decimal_mark_),
          .skip_lines = skip_lines_,
          .quotes = truth(quotes_).value_or(true),
          .allow_extra_cells = truth(allow_extra_cells_).value_or(false),
          .comments = truth(comments_).value_or(true),
          .path_separator = path_separator_};
}

}  // namespace example
