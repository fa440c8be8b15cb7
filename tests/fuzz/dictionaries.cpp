// The ConceptNet 5 dump and Divisi's graphs, which share the parser of dictionaries.

#include <semspace/io/conceptnet.hpp>
#include <semspace/io/divisi_graph.hpp>

#include "fuzz.hpp"

void fuzz(std::string_view bytes, unsigned choices) {
  ss::ReadReport report;
  ss::ConceptNetOptions options{
      .merge_senses = (choices & 2U) != 0, .symmetric = false, .report = &report};
  if ((choices & 4U) != 0) options.languages = {"en"};
  options.strip_prefix = (choices & 12U) == 12U;
  const auto network = (choices & 1U) != 0
                           ? ss::read_divisi_graph(input_of(bytes), {.report = &report})
                           : ss::read_conceptnet(input_of(bytes), options);
  require(network.edges().size() == report.records - report.filtered - report.dropped);
}
