#include <semspace/io/obo.hpp>

#include "fuzz.hpp"

void fuzz(std::string_view bytes, unsigned /*choices*/) {
  const auto ontology = ss::read_obo(input_of(bytes));
  must_succeed([&] {
    for (const auto& id : ontology.hierarchy.labels()) require(!ontology.name(id).empty());
  });
}
