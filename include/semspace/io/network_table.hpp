#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/input.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/text_rows.hpp>
#include <semspace/io/detail/tsv_writer.hpp>
#include <semspace/io/output.hpp>
#include <semspace/io/record_reader.hpp>
#include <semspace/io/table_options.hpp>
#include <semspace/network/network.hpp>

namespace semspace {

/// Reads a table of edges: source, relation, target and weight, which is 1 if there is no such
/// column. Every row becomes an edge, repeats included. Throws `ParseError`.
inline Network read_network(const Input& input, const TableOptions& options = {}) {
  RecordReader records(
      input,
      {{.names = {"source", "subject", "head", "start", "from", "concept1"}},
       {.names = {"relation", "predicate", "rel", "relation type", "relationship"}},
       {.names = {"target", "object", "tail", "end", "to", "concept2"}},
       {.names = {"weight", "score", "strength", "confidence", "value", "count", "frequency"},
        .kind = CellKind::number,
        .required = false}},
      options);
  LabelIndex<> concepts;
  LabelIndex<> relations;
  std::vector<Network::Edge> edges;
  edges.reserve(static_cast<std::size_t>(records.expected_records()));

  // The ends of the latest edges wait, because a batch is indexed several times faster.
  std::array<std::string, 128> ends;
  std::size_t waiting = 0;
  const auto index_ends = [&] {
    const auto positions = concepts.add_each(std::span(ends).first(waiting));
    for (std::size_t i = 0; Network::Edge & edge : std::span(edges).last(waiting / 2)) {
      edge.source = static_cast<int>(positions[i++]);
      edge.target = static_cast<int>(positions[i++]);
    }
    waiting = 0;
  };

  while (records.next()) {
    if (edges.empty() && records.text(2).starts_with("{'")) {
      records.fail("this is a Divisi .graph file; read it with read_divisi_graph");
    }
    const auto relation = static_cast<int>(relations.add(records.text(1)));
    edges.push_back({0, relation, 0, records.has(3) ? records.number(3) : 1});
    ends[waiting++] = records.text(0);
    ends[waiting++] = records.text(2);
    if (waiting == ends.size()) index_ends();
  }
  index_ends();
  return {std::move(concepts), std::move(relations), std::move(edges)};
}

/// Writes what `read_network` reads back exactly. Throws `InvalidArgument`, before writing, for a
/// name that a table cannot hold.
inline void write_tsv(const Output& output, const Network& network,
                      const WriteTableOptions& options = {}) {
  const auto concepts = detail::tsv_cells(network.concepts(), "source", options);
  const auto relations = detail::tsv_cells(network.relations(), "relation", options);
  ByteWriter writer(output);
  writer.write("source\trelation\ttarget\tweight\n");
  const auto format = [&](Index row, std::string& text) {
    const Network::Edge& edge = network.edges()[row];
    text.append(concepts[edge.source]).append("\t").append(relations[edge.relation]).append("\t");
    text.append(concepts[edge.target]).append("\t");
    append_number(text, edge.weight);
    text += '\n';
  };
  detail::write_rows(writer, network.edge_count(), network.edge_count(), options.threads, format);
  writer.commit();
}

}  // namespace semspace
