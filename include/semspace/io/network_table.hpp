#pragma once

#include <algorithm>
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

namespace detail {

/// Without a header, the second column is only presumed to hold relations. Relations are few and
/// are no concepts, and targets are not all weights.
inline void refuse_doubtful_relations(const TableLayout& layout, const Network& network) {
  std::vector<bool> is_source(static_cast<std::size_t>(network.concepts().size()));
  std::vector<bool> is_target(is_source.size());
  for (const auto& edge : network.edges()) is_source[edge.source] = is_target[edge.target] = true;
  const auto names_source = [&](const std::string& name) {
    const auto position = network.concepts().find(name);
    return position && is_source[*position];
  };
  const auto leads_on = [&](const Network::Edge& edge) { return is_source[edge.target]; };
  const ColumnPositions& at = layout.positions;
  const ColumnValues targets = layout.values(*at[2]);
  const Index relations = network.relations().size();
  const Index target_count = std::ranges::count(is_target, true);
  const bool are_dead_ends = std::ranges::none_of(network.edges(), leads_on);
  const bool are_many = (relations >= 5 && relations > 2 * target_count) ||
                        (are_dead_ends && relations >= 3 && relations > target_count);
  const bool are_concepts = are_dead_ends && std::ranges::any_of(network.relations(), names_source);
  const bool are_weighted = targets.are_numbers() && relations > 1 &&
                            (targets.has_fraction() || 2 * relations > network.edge_count());
  if (!are_many && !are_concepts && !are_weighted) return;
  std::vector<Reading> readings{{"the relation comes last", {at[0], at[2], at[1], at[3]}},
                                {"the order is right", at}};
  if (targets.are_numbers())
    readings.insert(readings.begin(),
                    {"there is no relation column, but weights", {at[0], {}, at[1], at[2]}});
  layout.refuse("the second column looks like targets, not relations", readings);
}

/// Divisi, NetworkX and ConceptNet end each line with a dictionary.
inline void refuse_dictionaries(const TableLayout& layout) {
  const auto is_empty = [](const SampleRow& row) { return row[2] == "{}"; };
  const auto has_one = [](const SampleRow& row) {
    return row[2].starts_with('{') && trim(row.text).ends_with('}');
  };
  const SampleRow& first = layout.records[0];
  if (first[0].starts_with("/a/") && first[4].starts_with('{'))
    layout.refuse("this is a ConceptNet dump; read it with read_conceptnet");
  if (!std::ranges::all_of(layout.records, has_one)) return;
  if (first.text.find("'rel'") != std::string::npos)
    layout.refuse("this is a Divisi .graph file; read it with read_divisi_graph");
  const std::string cause = "there is no relation column, and the third is a Python dict";
  if (std::ranges::all_of(layout.records, is_empty))
    layout.refuse(cause, {{"the edges are all of one kind", {0, {}, 1}}});
  layout.refuse(cause + "; write the graph with NetworkX's write_weighted_edgelist");
}

}  // namespace detail

/// Reads a table of edges: source, relation, target and weight. Without such a column, the weight
/// is 1 and the relation is "RelatedTo". Every row becomes an edge, repeats included. Throws
/// `ParseError`.
inline Network read_network(const Input& input, const TableOptions& options = {}) {
  RecordReader records(
      input,
      {{.names = {"source", "subject", "head", "start", "from", "concept1"}},
       {.names = {"relation", "predicate", "rel", "relation type", "relationship", "edge type",
                  "type", "label", "property"},
        .fallback = "RelatedTo"},
       {.names = {"target", "object", "tail", "end", "to", "concept2"}},
       {.names = {"weight", "score", "strength", "confidence", "value", "count", "frequency"},
        .kind = CellKind::number,
        .required = false}},
      options);
  const detail::TableLayout& layout = records.layout();
  const bool is_presumed = !records.has_header() && !records.has_chosen_columns() &&
                           records.has(1) && !layout.records.empty();
  if (is_presumed) detail::refuse_dictionaries(layout);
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
    const auto relation = static_cast<int>(relations.add(records.text(1)));
    edges.push_back({0, relation, 0, records.has(3) ? records.number(3) : 1});
    ends[waiting++] = records.text(0);
    ends[waiting++] = records.text(2);
    if (waiting == ends.size()) index_ends();
  }
  index_ends();
  Network network(std::move(concepts), std::move(relations), std::move(edges));
  if (is_presumed) detail::refuse_doubtful_relations(layout, network);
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
