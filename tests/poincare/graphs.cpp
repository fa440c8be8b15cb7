#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/io/hierarchy_table.hpp>
#include <semspace/poincare/link_prediction.hpp>
#include <semspace/poincare/train.hpp>

#include "support/hierarchies.hpp"
#include "support/test.hpp"

namespace {

// Each of 150 teams links four of 200 people, who are near each other in number.
ss::RelatedPairs<int> teams() {
  ss::Random random(1);
  std::vector<std::tuple<int, int, double>> edges;
  for (int team = 0; team < 150; ++team) {
    const auto first = static_cast<int>(random.below(190));
    std::vector<int> members;
    for (int i = 0; i < 4; ++i) {
      const int member = first + static_cast<int>(random.below(10));
      for (const int other : members) edges.emplace_back(member, other, 1 + random.uniform());
      members.push_back(member);
    }
  }
  return ss::RelatedPairs<int>(edges).undirected();
}

}  // namespace

TEST_CASE("a heavier edge is a shorter one") {
  const auto graph = teams();
  const auto options =
      GENERATE(ss::PoincareOptions{.epochs = 150}, ss::paper_recipe({.epochs = 40}));
  const auto ball = ss::embed_poincare(graph, options);
  double in_order = 0;
  double compared = 0;
  for (const int u : graph.labels()) {
    const auto neighbours = graph.lists()[graph.labels().position(u)];
    for (const ss::Node i : neighbours) {
      for (const ss::Node j : neighbours) {
        const int a = graph.labels()[i];
        const int b = graph.labels()[j];
        if (graph.weight(u, a) <= graph.weight(u, b)) continue;
        in_order += ball.distance(u, a) < ball.distance(u, b) ? 1 : 0;
        ++compared;
      }
    }
  }
  CHECK(in_order / compared > (options.rivals > 0 ? 0.85 : 0.6));
  CHECK(ss::evaluate_reconstruction(ball, graph).mean_average_precision > 0.85);
}

TEST_CASE("a split of an undirected graph hides edges both ways, and strands no node") {
  const auto graph = teams();
  const auto [training, held_out] = ss::split_links(graph, {.held_out = 0.1});
  CHECK(held_out.size() == 2 * ((graph.size() / 2 + 9) / 10));
  CHECK(training.is_undirected());
  for (const int u : graph.labels()) {
    for (const int v : graph.labels()) {
      REQUIRE(training.weight(u, v) + held_out.weight(u, v) == graph.weight(u, v));
    }
  }
  const auto least = ss::split_links(graph, {.held_out = 1}).training;
  for (ss::Node node = 0; node < graph.labels().size(); ++node) {
    REQUIRE(least.lists()[node].empty() == graph.lists()[node].empty());
  }
  CHECK(ss::split_links(ss::RelatedPairs<int>{{1, 2}, {1, 3}, {2, 1}}).held_out.size() == 1);
}

TEST_CASE("likely pairs predict links, and a graph without triangles gets none") {
  const auto split = ss::split_links(teams(), {.held_out = 0.1});
  const auto score = [&](bool likely_pairs) {
    const auto ball =
        ss::embed_poincare(split.training, {.epochs = 100, .likely_pairs = likely_pairs});
    return ss::evaluate_link_prediction(ball, split).mean_average_precision;
  };
  CHECK(score(true) > score(false));
  CHECK(ss::detail::likely_pairs(random_forest(300).edges().undirected().lists()).arcs.empty());
}

TEST_CASE("a hidden parent is ranked among the nodes that are no ancestors") {
  const ss::Hierarchy<> tree{
      {"dog", "pet"}, {"dog", "canine"}, {"pet", "friend"}, {"canine", "beast"}, {"rock", "rock"}};
  const auto split = ss::split_parents(tree, {.held_out = 1});
  REQUIRE(split.held_out.size() == 1);
  CHECK(split.training.ancestors("dog").size() == 2);
  // From the dog, the rock and both grandparents are nearer than either parent.
  const ss::PoincareEmbedding<> ball(
      {"dog", "rock", "friend", "beast", "pet", "canine"},
      ss::DenseValues<double>{{0, 0}, {0.1, 0}, {0.2, 0}, {0.3, 0}, {0.4, 0}, {0.5, 0}});
  CHECK(ss::evaluate_link_prediction(ball, split).mean_rank == 2);
  CHECK_THROWS_WITH(ss::split_parents(random_forest(20)), mentions("second parent"));
}

TEST_CASE("held-out collaborations are predicted", "[.data]") {
  const auto graph = ss::read_related_pairs(public_data("graphs/grqc.tsv"));
  const auto split = ss::split_links(graph, {.held_out = 0.1});
  const auto ball = ss::embed_poincare(split.training);
  CHECK(ss::evaluate_link_prediction(ball, split).mean_average_precision > 0.65);
  CHECK(ss::evaluate_reconstruction(ball, split.training).mean_average_precision > 0.99);
}
