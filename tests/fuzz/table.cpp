// The record reader, under every reader of tables, and the TSV writer.

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/matrix_table.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/io/sample_table.hpp>

#include "fuzz.hpp"

namespace {

void check_matrix(const ss::Input& input, const ss::MatrixTableOptions& options) {
  const auto matrix = ss::read_matrix_table(input, options);
  std::stringstream text;
  ss::write_tsv(text, matrix);
  must_succeed([&] { require(ss::read_matrix_table(text).entry_count() == matrix.entry_count()); });
}

void check_pairs(const ss::Input& input, const ss::TableOptions& options) {
  const auto pairs = ss::read_related_pairs(input, options);
  std::stringstream text;
  ss::write_tsv(text, pairs);
  must_succeed([&] {
    const auto again = ss::read_related_pairs(text);
    require(again.size() == pairs.size() && again.labels().size() == pairs.labels().size());
    for (const auto& label : pairs.labels()) require(again.labels().contains(label));
  });
}

void check_network(const ss::Input& input, const ss::TableOptions& options) {
  const auto network = ss::read_network(input, options);
  std::stringstream text;
  ss::write_tsv(text, network);
  must_succeed([&] { require(ss::read_network(text) == network); });
}

}  // namespace

void fuzz(std::string_view bytes, unsigned choices) {
  const unsigned option = choices / 8;
  ss::TableOptions options{.skip_lines = option == 2 ? 1 : 0,
                           .quotes = option != 3,
                           .allow_extra_cells = option == 4,
                           .comments = option != 5};
  if (option == 6 || option == 7) options.header = option == 6;
  if (option == 8) options.columns = {"a", "", "b"};
  if (option == 9) options.column_numbers = {2, 1, 3};
  if (option == 10) options.path_separator = ",";
  const ss::Input input = input_of(bytes);
  if (choices % 8 == 0) check_matrix(input, {.table = options});
  if (choices % 8 == 1) check_matrix(input, {.table = options, .grid = true});
  if (choices % 8 == 2 || choices % 8 == 3) check_pairs(input, options);
  if (choices % 8 == 4) check_network(input, options);
  if (choices % 8 == 5) ss::read_samples(input, options);
  if (choices % 8 == 6) ss::read_hierarchy<int>(input, options);
  if (choices % 8 == 7) ss::read_matrix_table<int>(input, {.table = options});
}
