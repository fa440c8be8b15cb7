#pragma once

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
#include <semspace/io/detail/text_rows.hpp>
#include <semspace/io/detail/tsv_writer.hpp>
#include <semspace/io/output.hpp>
#include <semspace/io/record_reader.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace {

/// Reads a table of (child, parent) pairs as they are, cycles included. A row with an empty parent
/// only names a node. Repeats are merged and self-pairs dropped. Throws `ParseError`.
template <CellLabel Label = std::string>
RelatedPairs<Label> read_related_pairs(const Input& input, const TableOptions& options = {}) {
  RecordReader records(input,
                       {{.names = {"child", "child id", "child node", "hyponym", "narrower",
                                   "subclass", "id1", "source", "from", "node", "id", "name"}},
                        {.names = {"parent", "parent id", "parent node", "hypernym", "broader",
                                   "superclass", "id2", "target", "to", "ancestor"},
                         .kind = CellKind::label_or_empty,
                         .refers_to = 0}},
                       options);
  LabelIndex<Label> labels;
  std::vector<Arc> arcs;
  std::vector<std::pair<Node, std::size_t>> lone_cells;
  while (records.next()) {
    const auto child = static_cast<Node>(labels.add(records.label<Label>(0)));
    if (!records.text(1).empty()) {
      arcs.push_back({child, static_cast<Node>(labels.add(records.label<Label>(1)))});
    } else if (!records.reaches(1) || (!records.has_header() && records.counts().records == 1)) {
      lone_cells.emplace_back(child, records.line_number());
    }
  }
  // A root's row may have lost its trailing delimiter, or stand first. Any other lone cell is a
  // damaged row or a title.
  std::vector<bool> is_parent(static_cast<std::size_t>(labels.size()));
  for (const Arc arc : arcs) is_parent[arc.to] = true;
  for (const auto& [node, line] : lone_cells) {
    if (is_parent[node]) continue;
    throw ParseError(
        input.name(), line,
        "expected a child and a parent, found only " + detail::excerpt(label_text(labels[node])));
  }
  RelatedPairs<Label> pairs(std::move(labels), std::move(arcs));
  records.counts().repeated = pairs.counts().repeated;
  records.counts().dropped = pairs.counts().self_pairs;
  detail::deliver(records.counts(), options.report);
  return pairs;
}

/// The same table, of direct edges or of their closure, as a hierarchy. A cycle throws a
/// `FileError` that lists it.
template <CellLabel Label = std::string>
Hierarchy<Label> read_hierarchy(const Input& input, const TableOptions& options = {}) {
  const auto pairs = read_related_pairs<Label>(input, options);
  return detail::blaming(input, [&] { return Hierarchy<Label>(pairs); });
}

/// Writes the pairs under the header `child`, `parent`. A node that is in none gets a row with an
/// empty parent. Throws `InvalidArgument`, before writing, for a label that a table cannot hold.
template <LabelType Label>
void write_tsv(const Output& output, const RelatedPairs<Label>& pairs,
               const WriteTableOptions& options = {}) {
  const auto cells = detail::tsv_cells(pairs.labels(), "child", options);
  std::vector<bool> is_parent(static_cast<std::size_t>(cells.size()));
  for (Index node = 0; node < cells.size(); ++node) {
    for (const Node parent : pairs.lists()[node]) is_parent[parent] = true;
  }
  ByteWriter writer(output);
  writer.write("child\tparent\n");
  const auto format = [&](Index node, std::string& text) {
    if (pairs.lists()[node].empty() && !is_parent[node]) text.append(cells[node]).append("\t\n");
    for (const Node parent : pairs.lists()[node]) {
      text.append(cells[node]).append("\t").append(cells[parent]).append("\n");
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
