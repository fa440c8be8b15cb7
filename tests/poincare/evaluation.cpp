#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include <semspace/io/hyperlex.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/poincare/entailment.hpp>
#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/link_prediction.hpp>
#include <semspace/poincare/train.hpp>

#include "support/hierarchies.hpp"
#include "support/test.hpp"

namespace {

// The definitions, word for word.
ss::RankScores slow_scores(const ss::PoincareEmbedding<int>& ball,
                           const ss::RelatedPairs<int>& targets, const ss::Hierarchy<int>& truth) {
  ss::RankScores scores;
  for (const int u : truth.labels()) {
    const auto from_u = ball.distances(u);
    std::vector<ss::Index> ranks;
    for (const int v : truth.labels()) {
      if (!targets.contains(u, v)) continue;
      ranks.push_back(1 + std::ranges::count_if(truth.labels(), [&](int other) {
                        return other != u && from_u(other) <= from_u(v) && !truth.is_a(u, other);
                      }));
    }
    std::ranges::sort(ranks);
    for (double found = 1; const ss::Index whole_rank : ranks) {
      const auto rank = static_cast<double>(whole_rank);
      scores.mean_rank += rank;
      scores.mean_average_precision +=
          found / (found + rank - 1) / static_cast<double>(ranks.size());
      ++found;
    }
    scores.pairs += std::ssize(ranks);
    scores.nodes += ranks.empty() ? 0 : 1;
  }
  scores.mean_rank /= static_cast<double>(scores.pairs);
  scores.mean_average_precision /= static_cast<double>(scores.nodes);
  return scores;
}

void check_same_scores(const ss::RankScores& found, const ss::RankScores& expected) {
  CHECK(found.mean_rank == Approx(expected.mean_rank).epsilon(1e-12));
  CHECK(found.mean_average_precision == Approx(expected.mean_average_precision).epsilon(1e-12));
  CHECK(found.pairs == expected.pairs);
  CHECK(found.nodes == expected.nodes);
}

}  // namespace

TEST_CASE("ranks agree with their definition, for good and bad points") {
  const auto tree = random_forest(GENERATE(33, 64, 417), 3);
  const auto options = GENERATE(ss::PoincareOptions{.dimensions = 2, .epochs = 3},
                                ss::PoincareOptions{.dimensions = 11, .epochs = 3},
                                ss::paper_recipe({.dimensions = 3, .epochs = 1}));
  const auto ball = ss::embed_poincare(tree, options);
  const auto split = ss::split_links(tree, {.held_out = 0.3});
  const auto reconstruction = slow_scores(ball, tree.closure(), tree);
  const auto prediction = slow_scores(ball, split.held_out, tree);
  for_each_instruction_set([&] {
    check_same_scores(ss::evaluate_reconstruction(ball, tree, 3), reconstruction);
    check_same_scores(ss::evaluate_link_prediction(ball, split, 1), prediction);
  });
}

TEST_CASE("equal points get the worst scores") {
  const auto star = tree_of(100, [](int) { return 0; });
  const ss::PoincareEmbedding<int> ball(star.labels(),
                                        ss::DenseValues<double>::Constant(100, 3, 0.3));
  check_same_scores(ss::evaluate_reconstruction(ball, star), {99, 1.0 / 99, 99, 99});
}

TEST_CASE("evaluation matches by label, and looks only at the hierarchy's nodes") {
  const ss::PoincareEmbedding<> ball(
      {"stray", "b", "top", "a"}, ss::DenseValues<double>{{0.5, 0}, {-0.5, 0}, {0, 0}, {0.5, 0}});
  CHECK(ss::evaluate_reconstruction(ball, ss::Hierarchy<>{{"a", "top"}, {"b", "top"}}).mean_rank ==
        1);
  CHECK_THROWS_WITH(ss::evaluate_reconstruction(ball, ss::Hierarchy<>{{"c", "top"}}),
                    mentions("\"c\""));
  CHECK_THROWS_WITH(ss::evaluate_reconstruction(ball, ss::Hierarchy<>()), mentions("no pairs"));
}

TEST_CASE("a split holds out indirect pairs only, and follows its seed") {
  const auto tree = random_forest(500);
  const auto [training, held_out] = ss::split_links(tree);
  CHECK(held_out.size() == (tree.closure().size() - tree.edges().size() + 19) / 20);
  CHECK(training.size() + held_out.size() == tree.closure().size());
  const auto again = ss::split_links(tree).held_out;
  const auto other = ss::split_links(tree, {.seed = 2}).held_out;
  bool differs = false;
  for (const int node : tree.labels()) {
    for (const int parent : tree.parents(node)) REQUIRE(training.contains(node, parent));
    for (const int above : tree.ancestors(node)) {
      REQUIRE(training.contains(node, above) != held_out.contains(node, above));
      REQUIRE(again.contains(node, above) == held_out.contains(node, above));
      differs |= other.contains(node, above) != held_out.contains(node, above);
    }
  }
  CHECK(differs);
  CHECK_THROWS_WITH(ss::split_links(tree, {.held_out = 5}), mentions("held_out"));
}

TEST_CASE("training neither sees held-out pairs nor closes its own") {
  const auto tree = random_forest(500);
  const auto split = ss::split_links(tree);
  REQUIRE(ss::Hierarchy(split.training) == tree);  // Closing them would give everything away.

  SECTION("the layout and the loss have only training pairs, and held-out ones are negatives") {
    const ss::detail::TrainingGraph graph(split.training.lists());
    CHECK(graph.related.arcs() == split.training.size());
    const ss::detail::NegativeSampler negatives(graph, 500, 0);
    std::vector<ss::detail::NegativeSampler::Seen> seen(graph.size());
    ss::detail::Sample sample;
    for (ss::Node node = 0; node < graph.size(); ++node) {
      const ss::Node here = graph.position[node];
      REQUIRE(std::ranges::includes(graph.related[here], graph.parents[here]));
      for (const ss::Node hidden : split.held_out.lists()[node]) {
        REQUIRE_FALSE(graph.related.contains(here, graph.position[hidden]));
        std::set<ss::Node> drawn;
        for (int seed = 0; seed < 20; ++seed) {
          sample.reset(here, graph.related[here], {}, negatives.most());
          negatives.draw(sample, ss::Random(seed), seen);
          drawn.insert(sample.others.begin() + sample.positives,
                       sample.others.begin() + sample.size);
        }
        REQUIRE(drawn.contains(graph.position[hidden]));
      }
    }
  }
  SECTION("a few missing pairs are predicted") {
    const auto ball = ss::embed_poincare(split.training);
    CHECK(ss::evaluate_link_prediction(ball, split).mean_average_precision > 0.85);
  }
  SECTION("with every indirect pair missing, the trainer pushes them away") {
    const auto edges_only = ss::split_links(tree, {.held_out = 1});
    const auto ball = ss::embed_poincare(edges_only.training);
    CHECK(ss::evaluate_reconstruction(ball, edges_only.training).mean_average_precision > 0.99);
    CHECK(ss::evaluate_link_prediction(ball, edges_only).mean_average_precision < 0.8);
  }
}

TEST_CASE("entailment scores the nearest senses, and counts the pairs that it skips") {
  const ss::WordNet wordnet(
      {"bat.n.01", "bat.n.02", "animal.n.01", "rock.n.01"}, std::vector<ss::Synset>(4),
      {ss::Lexicon{{"bat", "animal", "rock"}, {{0, 1}, {2}, {3}}}, {}, {}, {}});
  const ss::PoincareEmbedding<> ball({"bat.n.01", "bat.n.02", "animal.n.01"},
                                     ss::DenseValues<double>{{-0.9, 0}, {0.9, 0}, {0.5, 0}});
  const std::vector<ss::EntailmentPair> pairs{
      {"bat", "animal", 6}, {"animal", "bat", 1}, {"rock", "animal", 0}, {"yeti", "animal", 4}};
  CHECK(ss::entailment_score(ball, wordnet, pairs[0]) == ball.kind_of("bat.n.02", "animal.n.01"));
  const auto scores = ss::evaluate_entailment(ball, wordnet, pairs);
  CHECK(scores.spearman == Approx(1));
  CHECK(scores.used == 2);
  CHECK(scores.skipped == 2);
}

TEST_CASE("a short run on WordNet's nouns beats the published figures", "[.data]") {
  const auto pairs = ss::read_hyperlex(public_data("hyperlex/hyperlex-nouns.txt"));
  const auto wordnet = ss::read_wordnet(wordnet_folder());
  const auto nouns = wordnet.hierarchy(ss::PartOfSpeech::noun);
  const auto ball = ss::embed_poincare(nouns, {.epochs = 30});
  const auto scores = ss::evaluate_reconstruction(ball, nouns);
  CHECK(scores.mean_average_precision > 0.98);
  CHECK(scores.mean_rank < 1.5);
  const auto entailment = ss::evaluate_entailment(ball, wordnet, pairs);
  CHECK(entailment.used == 2163);
  CHECK(entailment.spearman > 0.6);
}
