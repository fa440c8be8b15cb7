#include <sstream>
#include <string>

#include <semspace/io/hierarchy_table.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

TEST_CASE("A hierarchy reads the same from edges, a closure, or a table with a root row") {
  const auto text = GENERATE(as<std::string>{}, "dog\tmammal\nmammal\tanimal\n",
                             "id1,id2,weight\ndog,mammal,1\ndog,animal,1\nmammal,animal,1\n",
                             "Parent;Child\n;animal\nanimal;mammal\nmammal;dog\n",
                             "animal\t\nmammal\tanimal\ndog\tmammal",
                             "animal\nmammal,animal\ndog,mammal", "dog mammal\nmammal animal\n");
  CAPTURE(text);
  CHECK(ss::read_hierarchy(text_input(text)) ==
        ss::Hierarchy<>{{"dog", "mammal"}, {"mammal", "animal"}});
}

TEST_CASE("A hierarchy's repeats and self-pairs are counted") {
  ss::ReadReport report;
  const auto tree = ss::read_hierarchy<int>(text_input("2,1\n2,1\n3,3\n4,\n"), {.report = &report});
  CHECK(tree.size() == 4);
  CHECK(tree.is_a(2, 1));
  CHECK(report == ss::ReadReport{.records = 4, .repeated = 1, .dropped = 1});
}

TEST_CASE("A damaged row or a cycle in a hierarchy's table is named") {
  CHECK_THROWS_WITH(ss::read_hierarchy(text_input("a\tb\nc\tb\nd b\n")),
                    mentions("line 3") && mentions("\"d b\""));
  CHECK_THROWS_WITH(ss::read_hierarchy(text_input("new york city\n")), mentions("line 1"));
  CHECK_THROWS_WITH(ss::read_hierarchy(text_input("a,b\nb,a\n")),
                    mentions("sample") && mentions("a -> b"));
  CHECK_THROWS_WITH(ss::read_hierarchy(text_input("My tree,\na,b\n")), mentions("My tree"));
  CHECK(ss::read_related_pairs(text_input("a,b\nb,a\n")).size() == 2);
}

TEST_CASE("A hierarchy survives TSV, with lone nodes and nodes named like its columns") {
  const ss::Hierarchy<> tree{{"child", "parent"}, {"# 1", "parent"}, {"lone", "lone"}};
  std::stringstream text;
  ss::write_tsv(text, tree);
  CHECK(ss::read_hierarchy(text) == tree);
}

TEST_CASE("The mammal closure of the literature is read whole", "[.data]") {
  const auto mammals = ss::read_hierarchy(public_data("wordnet/mammal_closure.tsv"));
  CHECK(mammals.size() == 1180);
  CHECK(mammals.closure().size() == 6540);
}

}  // namespace
