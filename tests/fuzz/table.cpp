// The record reader, under every reader of tables, and the TSV writer.

#include <semspace/io/matrix_table.hpp>

#include "fuzz.hpp"

void fuzz(std::string_view bytes, unsigned choices) {
  ss::TableOptions options{.skip_lines = static_cast<int>(choices & 1U),
                           .quotes = (choices & 2U) == 0,
                           .allow_extra_cells = (choices & 4U) != 0};
  if ((choices & 16U) != 0) options.header = (choices & 32U) != 0;
  if ((choices & 64U) != 0) options.columns = {"a", "", "b"};
  if ((choices & 128U) != 0) {
    ss::read_matrix_table<int>(input_of(bytes), {.table = options, .repeats = ss::Repeats::refuse});
    return;
  }
  const auto matrix = ss::read_matrix_table(input_of(bytes), {.table = options});
  std::stringstream text;
  ss::write_tsv(text, matrix);
  must_succeed([&] {
    const auto again = ss::read_matrix_table(text);
    require(again.row_labels() == matrix.row_labels() &&
            again.entry_count() == matrix.entry_count());
    for (const auto& label : matrix.col_labels()) require(again.col_labels().contains(label));
  });
}
