#include <string>

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/obo.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("An OBO file gives its living terms, their is_a edges and their names") {
  const std::string text =
      "format-version: 1.2\n\n[Term]\nid: T:2\nname: Leaf\\, green\\! {wet} ! remark\n! remark\n"
      "is_a: T:1 {source=\"x\"} ! Root\nis_a: T:3\nrelationship: part_of T:4\n\n"
      "[Term]\nid: T:1\nname: Root\nis_obsolete: false\n[Term]\nid: T:3\nis_a: T:1\nis_obsolete: "
      "true\n"
      "[Typedef]\nid: part_of\nis_a: overlaps\n";
  ss::ReadReport report;
  const auto ontology = ss::read_obo(text_input(text), {.report = &report});
  CHECK(ontology.hierarchy == ss::Hierarchy<>{{"T:2", "T:1"}});
  CHECK(ontology.name("T:2") == "Leaf, green! {wet}");
  CHECK(ontology.name("T:1") == "Root");
  CHECK(report == ss::ReadReport{.records = 3, .dropped = 1});
  CHECK(ss::read_hierarchy(text_input(text)) == ontology.hierarchy);
}

TEST_CASE("A damaged OBO file is refused") {
  CHECK_THROWS_WITH(ss::read_obo(text_input("[Term]\nname: x\n")), mentions("no id"));
  CHECK_THROWS_WITH(ss::read_obo(text_input("[Term]\nid: a\n\nid: b\n")), mentions("line 4"));
  CHECK_THROWS_WITH(ss::read_obo(text_input("[Term]\nid: a\nis_")), mentions("line 3"));
  CHECK_THROWS_WITH(ss::read_obo(text_input("a,b\n")), mentions("no [Term]"));
}

TEST_CASE("The Human Phenotype Ontology is read whole", "[.data]") {
  const auto hpo = ss::read_obo(public_data("ontology/hp.obo"));
  CHECK(hpo.hierarchy.subtree("HP:0000001").size() == 10'972);
  CHECK(hpo.name("HP:0001507") == "Growth abnormality");
}
