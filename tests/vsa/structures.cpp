#include <algorithm>
#include <set>
#include <sstream>

#include <semspace/vsa/graph.hpp>
#include <semspace/vsa/record.hpp>
#include <semspace/vsa/set.hpp>
#include <semspace/vsa/tree.hpp>

#include "vsa/support.hpp"

namespace {

ss::BinaryTree<int> random_tree(int leaves, int alphabet, ss::Random& random) {
  if (leaves == 1) return static_cast<int>(random.below(alphabet));
  const int left = 1 + static_cast<int>(random.below(leaves - 1));
  return {random_tree(left, alphabet, random), random_tree(leaves - left, alphabet, random)};
}

}  // namespace

TEST_CASE("A record is the sum of role * filler") {
  const auto memory = named_memory({"name", "money", "capital", "USA", "dollar"}, 1001);
  const ss::Fields<> fields{{"name", "USA"}, {"money", "dollar"}};
  const ss::Bundle record = ss::encode_record(memory, fields);
  CHECK(record == memory["name"] * memory["USA"] + memory["money"] * memory["dollar"]);
  CHECK(ss::read_field(memory, record, "money").value().label == "dollar");
  CHECK(ss::read_field(memory, ss::sign(record), "name").value().label == "USA");
  CHECK_FALSE(ss::read_field(memory, record, "capital"));
  CHECK(ss::decode_record(memory, record, {"name", "capital", "money", "name"}) == fields);
  CHECK_THROWS_AS(ss::decode_record(memory, record, {"name"}), ss::DecodeError);
  CHECK(ss::decode_record(memory, ss::encode_record(memory, {}), {"name"}).empty());
}

TEST_CASE("A record that could be read two ways is refused") {
  const auto memory = named_memory({"type", "colour", "red"}, 1000);
  CHECK_THROWS_WITH(ss::encode_record(memory, {{"type", "red"}, {"type", "colour"}}),
                    mentions("\"type\" is repeated"));
  const ss::Fields<> fields{{"type", "colour"}, {"colour", "red"}};
  CHECK_THROWS_WITH(ss::encode_record(memory, fields), mentions("\"colour\" is both"));
  const ss::Bundle code = ss::encode_record(memory, {{"type", "colour"}});
  CHECK_THROWS_AS(ss::decode_record(memory, code, {"type", "colour"}), ss::Error);

  const auto roles = named_memory({"type", "colour"}, 1000, 1);
  CHECK(ss::decode_record(roles, memory, ss::encode_record(roles, memory, fields)) == fields);
}

TEST_CASE("A record too full to read field by field is still decoded") {
  ss::Random random(1);
  const auto roles = numbered_memory(200, 1000, 1);
  const auto fillers = numbered_memory(100, 1000, 2);
  ss::Fields<int> fields;
  for (int role = 0; role < 200; ++role)
    if (role % 3 != 0) fields.emplace_back(role, random.below(100));
  const ss::Bundle code = ss::encode_record(roles, fillers, fields);
  CHECK_FALSE(ss::read_field(roles, fillers, code, 1));
  CHECK(ss::decode_record(roles, fillers, code) == fields);
}

TEST_CASE("Sets know their members, from empty to far past what one dot product can tell") {
  ss::Random random(2);
  const auto memory = numbered_memory(1000, 1000);
  const std::vector<int> listed = random_symbols(GENERATE(0, 1, 5, 200, 20'000), 1000, random);
  const std::set<int> members(listed.begin(), listed.end());
  const ss::Bundle code = ss::encode_set(memory, listed);
  CHECK(std::ranges::equal(ss::decode_set(memory, code), members));
  for (int label = 0; label < 30; ++label)
    REQUIRE(ss::set_contains(memory, code, label) == members.contains(label));
  for (const int label : listed | std::views::take(5)) CHECK(ss::set_contains(memory, code, label));
}

TEST_CASE(
    "Items that resemble the members of a set or the ends of an edge are not taken for them") {
  ss::Random random(6);
  const auto parts = random_hypervectors(3, 10'000, random);
  ss::ItemMemory<int> memory(10'000);
  for (int label = 0; label < 3; ++label) memory.add(label, parts[label]);
  memory.add(3,
             ss::sign(ss::bundle(parts)));  // Cosine 1/2 with each, so two add up to a member's 1.
  const ss::Bundle code = ss::encode_set(memory, {0, 1});
  CHECK(ss::decode_set(memory, code) == std::vector{0, 1});
  CHECK_FALSE(ss::set_contains(memory, code, 3));
  CHECK(ss::graph_neighbors(memory, ss::encode_graph(memory, {{2, 0}, {2, 1}}), 2) ==
        std::vector{0, 1});
}

TEST_CASE("A code that is no set is an error") {
  const auto memory = numbered_memory(100, 10'000);
  CHECK_THROWS_AS(ss::decode_set(memory, memory[1] + memory[1]), ss::DecodeError);
  const ss::Bundle signs = ss::sign(ss::encode_set(memory, {1, 2, 3}));
  CHECK_THROWS_AS(ss::set_contains(memory, signs, 1), ss::DecodeError);
}

TEST_CASE("Graphs keep direction and loops") {
  const auto memory = named_memory({"a", "b", "c", "d"}, 2000);
  const ss::GraphEdges<> edges{{"a", "b"}, {"a", "c"}, {"c", "c"}};
  const ss::Bundle code = ss::encode_graph(memory, edges);
  CHECK(ss::decode_graph(memory, code) == edges);
  CHECK(ss::graph_has_edge(memory, code, "a", "b"));
  CHECK_FALSE(ss::graph_has_edge(memory, code, "b", "a"));
  CHECK_FALSE(ss::graph_has_edge(memory, code, "d", "d"));
  CHECK(ss::graph_neighbors(memory, code, "a") == std::vector<std::string>{"b", "c"});
  CHECK(ss::graph_neighbors(memory, code, "b").empty());

  const ss::Bundle undirected = ss::encode_graph(memory, edges, {.directed = false});
  CHECK(ss::graph_neighbors(memory, undirected, "c") == std::vector<std::string>{"a", "c"});
  CHECK(ss::decode_graph(memory, undirected).size() == 5);
  CHECK_THROWS_AS(ss::decode_graph(numbered_memory(20'001, 64), ss::Bundle(64)), ss::LimitExceeded);
}

TEST_CASE("A graph too full for single look-ups is answered by decoding it") {
  ss::Random random(3);
  const auto memory = numbered_memory(60, 1000);
  std::set<std::pair<int, int>> edges{{0, 1}};
  while (edges.size() < 120) edges.emplace(1 + random.below(59), random.below(60));
  const ss::Bundle code = ss::encode_graph(memory, {edges.begin(), edges.end()});
  CHECK(std::ranges::equal(ss::decode_graph(memory, code), edges));
  CHECK(ss::graph_neighbors(memory, code, 0) == std::vector{1});
  CHECK(ss::graph_has_edge(memory, code, 0, 1));
  CHECK_FALSE(ss::graph_has_edge(memory, code, 0, 2));
}

TEST_CASE("A binary tree is built, taken apart and printed") {
  const ss::BinaryTree<> tree{{"A", "B"}, {"C", {"D", "E"}}};
  CHECK((std::ostringstream() << tree).str() == "((A B) (C (D E)))");
  CHECK(tree.left() == ss::BinaryTree<>{"A", "B"});
  CHECK(tree.right().left().label() == "C");
  CHECK_THROWS_WITH(tree.label(), mentions("only a leaf"));
  CHECK_THROWS_WITH(tree.left().left().right(), mentions("no subtrees"));
  CHECK_THROWS_AS(ss::BinaryTree<int>::from_nodes({std::nullopt, 1}), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::BinaryTree<int>::from_nodes({1, 2}), ss::InvalidArgument);
}

TEST_CASE("Left and right do not commute") {
  const auto memory = named_memory({"A", "B", "C", "D"}, 1000);
  const ss::BinaryTree<> first{{"A", "B"}, {"C", "D"}};
  const ss::BinaryTree<> second{{"A", "C"}, {"B", "D"}};
  CHECK(ss::encode_tree(memory, first) != ss::encode_tree(memory, second));
  CHECK(ss::decode_tree(memory, ss::encode_tree(memory, first)) == first);
  CHECK(ss::decode_tree(memory, ss::encode_tree(memory, second)) == second);
}

TEST_CASE("Trees of any shape come back exactly") {
  ss::Random random(4);
  for (int seed = 0; seed < 10; ++seed) {
    const auto memory = numbered_memory(27, 2000, seed);
    ss::BinaryTree<int> chain = 0;
    for (int depth = 0; depth < 100; ++depth) chain = {chain, depth % 27};
    ss::BinaryTree<int> full = 0;
    for (int depth = 0; depth < 5; ++depth) full = {full, full};
    for (const auto& tree : {ss::BinaryTree<int>(3), random_tree(7, 27, random),
                             random_tree(120, 27, random), chain, full}) {
      REQUIRE(ss::decode_tree(memory, ss::encode_tree(memory, tree)) == tree);
    }
  }
}

TEST_CASE("A code that is no decodable tree is an error") {
  ss::Random random(5);
  const auto memory = numbered_memory(27, 1000);
  for (const ss::Bundle& code :
       {ss::Bundle(1000), random_bundle(1000, 3, random), memory[0] + memory[1],
        ss::encode_tree(memory, random_tree(400, 27, random)),
        ss::encode_tree(memory, random_tree(4000, 27, random))}) {
    CHECK_THROWS_AS(ss::decode_tree(memory, code), ss::DecodeError);
  }
}
