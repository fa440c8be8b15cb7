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
                             "broader,narrower\nanimal,mammal\nmammal,dog\n",
                             "animal\t\nmammal\tanimal\ndog\tmammal",
                             "animal\nmammal,animal\ndog,mammal", "dog mammal\nmammal animal\n");
  CAPTURE(text);
  CHECK(ss::read_hierarchy(text_input(text)) ==
        ss::Hierarchy<>{{"dog", "mammal"}, {"mammal", "animal"}});
}

TEST_CASE("Of an id and a name, the child is the one that parents cite") {
  const auto read = [](const std::string& rows) {
    return ss::read_hierarchy(text_input("id,name,parent\n" + rows));
  };
  CHECK(read("1,dog,mammal\n2,cat,mammal\n").is_a("dog", "mammal"));
  CHECK(read("Q1,dog,mammal\nQ2,mammal,\n").is_a("dog", "mammal"));
  CHECK(read("1,dog,2\n2,mammal,\n").is_a("1", "2"));
  CHECK(ss::read_hierarchy(text_input("child,id,parent id\ndog,Q1,Q2\nmammal,Q2,\n"))
            .is_a("Q1", "Q2"));
}

TEST_CASE("A column that numbers the rows is not the child") {
  const std::string header =
      GENERATE("id,source,target\n", "id,child,parent\n", "id,child_id,parent_id\n");
  CHECK(ss::read_hierarchy<int>(text_input(header + "0,5,1\n1,6,2\n2,7,2\n")) ==
        ss::read_hierarchy<int>(text_input("5,1\n6,2\n7,2\n")));
  const std::string mixed = header + "1,dog,10\n2,cat,10\n";
  CHECK_THROWS_WITH(ss::read_hierarchy(text_input(mixed)), mentions("more like column \"id\""));
  CHECK(ss::read_hierarchy(text_input(mixed), {.columns = {"id"}}).is_a("1", "10"));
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

TEST_CASE("A header with unknown names is refused, not read as an edge") {
  std::string ten_rows;
  for (char leaf = 'a'; leaf < 'k'; ++leaf) ten_rows += {leaf, ',', 'z', '\n'};
  const auto text = GENERATE_COPY(
      as<std::string>{}, "category,subcategory\nanimal,dog\nplant,rose\n",
      "Staff\n\nemployee\tmanager\nann\tbob\n", "emp,mgr\n2,1\n4,3\n", "0,1\ndog,animal\n",
      "Tier,Gattung\nhund,canis\nkatze,felis\npferd,equus\n", "a,b,w\ndog,animal,1\n",
      "s,h\ndog.n.01,canine.n.02\noak.n.02,tree.n.01\nred.n.01,color.n.01\n",
      "term,class\ndog,animal\nterm,class\noak,tree\n", "enfant,pere\n" + ten_rows);
  CAPTURE(text);
  CHECK_THROWS_WITH(ss::read_hierarchy(text_input(text)),
                    mentions("looks like a header") && mentions("child, parent"));
  const auto with_header = ss::read_hierarchy(text_input(text), {.header = true});
  CHECK(ss::read_hierarchy(text_input(text), {.header = false}).size() == with_header.size() + 2);
}

TEST_CASE("A first row that only resembles a header is an edge") {
  std::string pairs;
  for (char leaf = 'a'; leaf < 'n'; ++leaf) pairs += {leaf, ',', leaf, leaf, '\n'};
  std::string ids = "1,2\n";
  std::string synsets = "oak.n.02,tree.n.01\n";
  for (int leaf = 10; leaf < 25; ++leaf) {
    ids += std::to_string(leaf) + ",9\n";
    synsets += "cat.n." + std::to_string(leaf) + ",feline.n.01\n";
  }
  const auto text = GENERATE_COPY(
      as<std::string>{}, ids, synsets, "Alien,horror\n1917,war\n",
      "head,BodyPart\nrose,GardenPlant\ntulip,GardenPlant\n", "class,category\nbreed,class\n",
      "child,person\nparent,person\n", "node1,node2\nnode3,node4\n", "0,1\n2,3\n3,4\n",
      "oak,tree\ndog,mammal\nmammal,animal\n", "Rex,dog\ncat,animal\nrose,plant\noak,plant\n",
      "term,class\n", pairs, "term,class\n" + pairs + "class,z\n");
  CAPTURE(text);
  CHECK(ss::read_hierarchy(text_input(text)) ==
        ss::read_hierarchy(text_input("child,parent\n" + text)));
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
