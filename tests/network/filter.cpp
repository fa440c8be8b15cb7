#include <cmath>
#include <string>

#include <semspace/network/filter.hpp>

#include "support/test.hpp"

namespace {

ss::Network bilingual() {
  ss::Network network;
  network.add("/c/en/dog", "IsA", "/c/en/pet", 2);
  network.add("/c/fr/chien", "Synonym", "/c/en/dog", 1);
  network.add("/c/fr/chien", "IsA", "/c/fr/animal", 0.5);
  network.add("/c/en/dog", "CapableOf", "/c/en/fly", -1);
  return network;
}

}  // namespace

TEST_CASE("Edges are filtered by relation, weight and language") {
  const auto network = bilingual();
  CHECK(ss::filter_edges(network, {.relations = {"IsA"}}).edge_count() == 2);
  CHECK(ss::filter_edges(network, {.without_relations = {"Synonym"}}).edge_count() == 3);
  CHECK(ss::filter_edges(network, {.min_weight = 1}).edge_count() == 2);
  CHECK(ss::filter_edges(network, {.max_weight = 0}).edge_count() == 1);
  CHECK(ss::filter_edges(network, {.languages = {"en", "fr"}}) == network);

  const auto french = ss::filter_edges(network, {.languages = {"fr"}});
  CHECK(french.concepts() == ss::LabelIndex<>{"/c/fr/chien", "/c/fr/animal"});
  CHECK(french.relations() == ss::LabelIndex<>{"IsA"});
  CHECK(french.named(french.edges().at(0)) == network.named(network.edges()[2]));
}

TEST_CASE("Edges are filtered by a predicate on their names") {
  const auto about_dogs = [](const ss::Assertion& edge) { return edge.source.ends_with("dog"); };
  CHECK(ss::filter_edges(bilingual(), about_dogs).edge_count() == 2);
}

TEST_CASE("A misspelt relation or language is an error") {
  CHECK_THROWS_WITH(ss::filter_edges(bilingual(), {.relations = {"isa"}}), mentions("isa"));
  CHECK_THROWS_WITH(ss::filter_edges(bilingual(), {.languages = {"e"}}), mentions("/c/e/"));
}

TEST_CASE("A k-core counts each neighbour once") {
  ss::Network network;
  network.add("a", "R", "b");
  network.add("b", "R", "c");
  network.add("c", "R", "a");
  network.add("a", "R", "a");
  network.add("c", "R", "tail");
  network.add("tail", "S", "c");
  network.add("tail", "R", "tail");
  network.add("tail", "R", "tip");
  CHECK(ss::k_core(network, 0) == network);
  CHECK(ss::k_core(network, 2).concepts() == ss::LabelIndex<>{"a", "b", "c"});
  CHECK(ss::k_core(network, 2).edge_count() == 4);
  CHECK(ss::k_core(network, 3).edge_count() == 0);
}

TEST_CASE("Bounds on weights that no edge could meet are refused") {
  CHECK_THROWS_WITH(ss::filter_edges(bilingual(), {.min_weight = 2, .max_weight = 1}),
                    mentions("max_weight"));
  CHECK_THROWS_AS(ss::filter_edges(bilingual(), {.min_weight = NAN}), ss::InvalidArgument);
}

TEST_CASE("An edge may be named by the network's own labels") {
  ss::Network network;
  network.add("dog", "IsA", "pet");
  for (int i = 0; i < 100; ++i) {
    network.add(std::to_string(i), network.concepts()[0], network.concepts()[1]);
    REQUIRE(network.named(network.edges().back()) ==
            ss::Assertion{std::to_string(i), "dog", "pet"});
  }
}
