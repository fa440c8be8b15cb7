#pragma once

#include <string>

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
  Network network;
  network.reserve(records.expected_records());
  while (records.next()) {
    if (network.edge_count() == 0 && records.text(2).starts_with("{'")) {
      records.fail("this is a Divisi .graph file; read it with read_divisi_graph");
    }
    network.add(records.text(0), records.text(1), records.text(2),
                records.has(3) ? records.number(3) : 1);
  }
  return network;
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
