#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/io/detail/blame.hpp>
#include <semspace/io/detail/pair_table.hpp>
#include <semspace/io/detail/path_table.hpp>
#include <semspace/io/detail/text_rows.hpp>
#include <semspace/io/detail/tsv_writer.hpp>
#include <semspace/io/obo.hpp>
#include <semspace/io/output.hpp>
#include <semspace/io/record_reader.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace {

namespace detail {

template <CellLabel Label>
RelatedPairs<Label> read_pairs(const Input& input, const TableOptions& options, bool is_hierarchy) {
  LineReader lines(input);
  if constexpr (std::same_as<Label, std::string>) {
    if (starts_obo(lines.peek_block()))
      return read_obo_terms(std::move(lines), options.report).is_a;
  }
  const auto columns = pair_columns(options);
  RowReader rows(std::move(lines), options, 2);
  if constexpr (std::same_as<Label, std::string>) {
    if (const auto paths = find_paths(rows, columns)) return read_paths(rows, *paths);
  }
  RecordReader records(std::move(rows), columns);
  const bool trusts_weights = std::max(options.columns.size(), options.column_numbers.size()) == 3;
  auto pairs =
      blaming(input, [&] { return PairTable<Label>(records, is_hierarchy).read(trusts_weights); });
  if (is_hierarchy && !records.has_header() && !records.has_chosen_columns())
    refuse_inverted_tree(records.layout(), pairs);
  deliver(records.counts(), options.report);
  return pairs;
}

}  // namespace detail

/// Reads a table of child, parent and perhaps weight as it is, cycles included: any list of a
/// graph's edges. A row with an empty or null parent only names a node. Repeats are merged and
/// self-pairs dropped. With string labels it also reads paths such as "Garden > Tools", and the ids
/// of an OBO file. Throws `ParseError`.
template <CellLabel Label = std::string>
RelatedPairs<Label> read_related_pairs(const Input& input, const TableOptions& options = {}) {
  return detail::read_pairs<Label>(input, options, false);
}

/// The same table, of direct edges or of their closure, as a hierarchy. A cycle throws a
/// `FileError` that lists it.
template <CellLabel Label = std::string>
Hierarchy<Label> read_hierarchy(const Input& input, const TableOptions& options = {}) {
  const auto pairs = detail::read_pairs<Label>(input, options, true);
  return detail::blaming(input, [&] { return Hierarchy<Label>(pairs); });
}

/// Writes the pairs under the header `child`, `parent` and, if they have weights, `weight`. A node
/// that is in none gets a row with an empty parent. Throws `InvalidArgument`, before writing, for a
/// label that a table cannot hold.
template <LabelType Label>
void write_tsv(const Output& output, const RelatedPairs<Label>& pairs,
               const WriteTableOptions& options = {}) {
  const auto cells = detail::tsv_cells(pairs.labels(), "child", options);
  std::vector<bool> is_parent(static_cast<std::size_t>(cells.size()));
  for (Index node = 0; node < cells.size(); ++node) {
    for (const Node parent : pairs.lists()[node]) is_parent[parent] = true;
  }
  ByteWriter writer(output);
  writer.write(pairs.weighted() ? "child\tparent\tweight\n" : "child\tparent\n");
  const auto format = [&](Index node, std::string& text) {
    const auto parents = pairs.lists()[node];
    const std::string& cell = cells[node];
    if (parents.empty() &&
        (!is_parent[node] || detail::may_be_misread_as_parent(label_text(pairs.labels()[node]))))
      text.append(cell).append(pairs.weighted() ? "\t\t\n" : "\t\n");
    for (std::size_t i = 0; i < parents.size(); ++i) {
      text.append(cell).append("\t").append(cells[parents[i]]);
      if (pairs.weighted()) append_number(text += '\t', pairs.weights(node)[i]);
      text += '\n';
    }
  };
  detail::write_rows(writer, cells.size(), pairs.size(), options.threads, format);
  writer.commit();
}

/// Writes the direct edges; pass `hierarchy.closure()` for every pair.
template <LabelType Label>
void write_tsv(const Output& output, const Hierarchy<Label>& hierarchy,
               const WriteTableOptions& options = {}) {
  write_tsv(output, hierarchy.edges(), options);
}

}  // namespace semspace
