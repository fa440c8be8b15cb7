#pragma once

#include <string>
#include <utility>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/input.hpp>
#include <semspace/io/matrix_table.hpp>
#include <semspace/io/record_reader.hpp>
#include <semspace/io/table_options.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/network/feature.hpp>

namespace semspace {

/// Reads how true people found statements, from the columns concept, side (`left` or `right`),
/// relation, other and rating. Ratings of one statement are averaged, and a zero stays stored.
/// Throws `ParseError`.
inline SparseMatrix<std::string, Feature> read_ratings(const Input& input,
                                                       const TableOptions& options = {}) {
  RecordReader records(input,
                       {{.names = {"concept"}},
                        {.names = {"side"}},
                        {.names = {"relation"}},
                        {.names = {"other"}},
                        {.names = {"rating", "score"}, .kind = CellKind::number}},
                       options);
  SparseMatrixBuilder<std::string, Feature> builder({.repeats = Repeats::average});
  while (records.next()) {
    const std::string side = detail::ascii_lowercase(records.text(1));
    if (side != "left" && side != "right") records.fail_cell(1, "is neither left nor right");
    const Feature feature{side == "left" ? Side::left : Side::right, std::string(records.text(2)),
                          std::string(records.text(3))};
    builder.add(records.text(0), feature, records.number(4));
  }
  return detail::build_table(input, std::move(builder), records.counts(), options.report);
}

}  // namespace semspace
