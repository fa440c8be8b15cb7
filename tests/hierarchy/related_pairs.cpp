#include <cmath>
#include <utility>

#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>

#include "support/test.hpp"

TEST_CASE("weights add up, and a weight of 0 is no pair") {
  const ss::RelatedPairs<> pairs{
      {"dog", "pet", 2}, {"dog", "plant", 0}, {"dog", "pet", 0.5}, {"cat", "pet", 1}};
  CHECK(pairs.weighted());
  CHECK(pairs.weight("dog", "pet") == 2.5);
  CHECK(pairs.weight("cat", "pet") == 1);
  CHECK(pairs.weight("dog", "plant") == 0);
  CHECK(pairs.counts() == ss::PairCounts{.given = 4, .repeated = 1, .zero_weight = 1});
  CHECK_FALSE(ss::Hierarchy(pairs).is_a("dog", "plant"));

  CHECK_FALSE(ss::RelatedPairs<>{{"a", "b", 1}, {"b", "c", 1}}.weighted());
  CHECK(ss::RelatedPairs<>{{"a", "b"}, {"b", "c"}}.weight("a", "b") == 1);
}

TEST_CASE("a weight that means nothing is refused by its labels") {
  const double weight = GENERATE(-1.0, std::nan(""), 1.5e308);
  CHECK_THROWS_WITH((ss::RelatedPairs<>{{"dog", "stone", weight}, {"dog", "stone", weight}}),
                    mentions(R"(("dog", "stone"))"));
}

TEST_CASE("an undirected graph has each pair both ways") {
  const ss::RelatedPairs<int> pairs{{1, 2, 5}, {2, 1, 3}, {2, 3, 4}};
  CHECK_FALSE(pairs.is_undirected());
  const auto graph = pairs.undirected();
  CHECK(graph.is_undirected());
  CHECK(graph.size() == 4);
  CHECK(graph.weight(2, 1) == 5);
  CHECK(graph.weight(3, 2) == 4);
}

TEST_CASE("moved-from pairs and hierarchies are empty") {
  ss::RelatedPairs<int> pairs{{1, 2, 5}, {2, 3, 4}};
  ss::Hierarchy<int> tree(pairs);
  const auto kept = std::pair(std::move(pairs), std::move(tree));
  // NOLINTBEGIN(bugprone-use-after-move)
  CHECK(pairs.undirected().size() == 0);
  CHECK(pairs.weights().empty());
  CHECK(tree.roots().empty());
  CHECK_THROWS_AS(tree.depth(1), ss::UnknownLabel);
  // NOLINTEND(bugprone-use-after-move)
}
