#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/hierarchy/hierarchy.hpp>

#include "support/test.hpp"

namespace {

using Names = std::vector<std::string>;
using NumberPairs = std::vector<std::pair<int, int>>;

const ss::Hierarchy<> pets{{"dog", "canine"},    {"dog", "pet"},    {"wolf", "canine"},
                           {"canine", "animal"}, {"pet", "animal"}, {"puppy", "dog"},
                           {"oak", "plant"}};

NumberPairs chain_of(int nodes) {
  NumberPairs pairs;
  for (int i = 1; i < nodes; ++i) pairs.emplace_back(i, i - 1);
  return pairs;
}

}  // namespace

TEST_CASE("a hierarchy takes several roots and several parents") {
  CHECK(pets.size() == 8);
  CHECK(pets.roots() == Names{"animal", "plant"});
  CHECK(pets.parents("dog") == Names{"canine", "pet"});
  CHECK(pets.children("canine") == Names{"dog", "wolf"});
  CHECK(pets.ancestors("puppy") == Names{"dog", "canine", "pet", "animal"});
  CHECK(pets.descendants("animal") == Names{"dog", "canine", "pet", "wolf", "puppy"});
  CHECK(pets.depth("puppy") == 3);
  CHECK(pets.is_a("puppy", "animal"));
  CHECK_FALSE(pets.is_a("animal", "puppy"));
  CHECK_FALSE(pets.is_a("dog", "dog"));
  CHECK_THROWS_WITH(pets.parents("cat"), mentions("cat"));
  CHECK(ss::Hierarchy<>().roots().empty());
}

TEST_CASE("a subtree keeps only the edges inside it") {
  CHECK(pets.subtree("canine") ==
        ss::Hierarchy<>{{"puppy", "dog"}, {"wolf", "canine"}, {"dog", "canine"}});
  CHECK(pets.subtree("canine") != pets.subtree("pet"));
  CHECK(pets.subtree("oak").size() == 1);
}

TEST_CASE("repeated, reflexive and implied pairs are counted") {
  const ss::Hierarchy<int> tree{{1, 0}, {2, 1}, {1, 0}, {7, 7}, {2, 0}};
  CHECK(tree.counts() == ss::PairCounts{.given = 5, .repeated = 1, .self_pairs = 1, .implied = 1});
  CHECK(tree.edges().size() == 2);
  CHECK(tree.roots() == std::vector{0, 7});
}

TEST_CASE("closure and edges agree with Warshall's algorithm, from edges or from a closure") {
  constexpr int nodes = 30;
  ss::Random random(GENERATE(1, 2, 3, 4, 5));
  NumberPairs given;
  std::vector reaches(nodes, std::vector<bool>(nodes));
  for (int u = 1; u < nodes; ++u) {
    for (auto left = 1 + random.below(3); left > 0; --left) {
      given.emplace_back(u, random.below(u));
      reaches[u][given.back().second] = true;
    }
  }
  NumberPairs closed = given;
  for (int via = 0; via < nodes; ++via) {
    for (int i = 0; i < nodes * nodes; ++i) {
      if (!reaches[i / nodes][via] || !reaches[via][i % nodes]) continue;
      reaches[i / nodes][i % nodes] = true;
      closed.emplace_back(i / nodes, i % nodes);
    }
  }
  random.shuffle(given);
  const ss::Hierarchy<int> hierarchy(given);
  CHECK(hierarchy == ss::Hierarchy<int>(closed));
  for (int u = 0; u < nodes; ++u) {
    for (int v = 0; v < nodes; ++v) {
      bool indirect = false;
      for (int via = 0; via < nodes; ++via) indirect |= reaches[u][via] && reaches[via][v];
      REQUIRE(hierarchy.is_a(u, v) == reaches[u][v]);
      REQUIRE(hierarchy.edges().contains(u, v) == (reaches[u][v] && !indirect));
    }
  }
}

TEST_CASE("few descendants or many come in the order of the labels") {
  std::vector<std::pair<int, int>> edges;
  for (int node = 9999; node > 0; --node) edges.emplace_back(node, (node - 1) / 3);
  const ss::Hierarchy<int> tree(edges);
  for (const int top : {0, 2, 500, 3000, 9999}) {
    std::vector<int> expected;
    for (const int node : tree.labels()) {
      if (tree.is_a(node, top)) expected.push_back(node);
    }
    CHECK(tree.descendants(top) == expected);
  }
}

TEST_CASE("a cycle is listed, without the nodes that only lead to it") {
  const ss::RelatedPairs<> pairs{{"x", "a"}, {"a", "b"}, {"b", "c"}, {"c", "a"}, {"c", "top"}};
  CHECK(pairs.size() == 5);
  CHECK_THROWS_WITH(ss::Hierarchy(pairs), mentions("3 nodes, a -> b -> c -> a"));

  auto ring = chain_of(100'000);
  ring.emplace_back(0, 99'999);
  CHECK_THROWS_WITH(ss::Hierarchy<int>(ring), mentions("a cycle of 100000 nodes"));
}

TEST_CASE("a chain 100,000 deep is refused with the size of its closure") {
  CHECK_THROWS_WITH(ss::Hierarchy<int>(chain_of(100'000)), mentions("4999950000"));
  CHECK(ss::Hierarchy<int>(chain_of(1000)).closure().size() == 499'500);
}

TEST_CASE("pairs of positions are checked against the labels") {
  CHECK_THROWS_WITH(ss::RelatedPairs<>(ss::LabelIndex<>{"a", "b"}, std::vector<ss::Arc>{{0, 2}}),
                    mentions("(0, 2)"));
}
