#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/train.hpp>

#include "support/hierarchies.hpp"
#include "support/test.hpp"

// A `PoincareEmbedding` cannot be made from points that are not finite and inside the ball, so
// every call that returns one also checks that.

namespace {

const ss::Hierarchy<>& mammals() {
  static const auto tree = ss::read_hierarchy(project_file("data/mammals.tsv"));
  return tree;
}

template <class Label, class Pairs>
double map_of(const ss::PoincareEmbedding<Label>& ball, const Pairs& pairs) {
  return ss::evaluate_reconstruction(ball, pairs).mean_average_precision;
}

}  // namespace

TEST_CASE("the mammals are reconstructed in two and five dimensions") {
  CHECK(map_of(ss::embed_poincare(mammals(), {.dimensions = 2}), mammals()) > 0.98);
  const auto ball = ss::embed_poincare(mammals(), {.dimensions = 5});
  CHECK(map_of(ball, mammals()) > 0.99);
  CHECK(ball.labels().shares_with(mammals().labels()));

  CHECK(ball.depth("mammal.n.01") < ball.depth("carnivore.n.01"));
  CHECK(ball.depth("carnivore.n.01") < ball.depth("dog.n.01"));
  CHECK(ball.kind_of("dog.n.01", "mammal.n.01") > ball.kind_of("mammal.n.01", "dog.n.01"));
  for (const auto& found : ball.likely_ancestors("poodle.n.01", 5)) {
    CHECK(mammals().is_a("poodle.n.01", found.label));
  }
  for (const auto& found : ball.likely_descendants("dog.n.01", 50)) {
    CHECK(mammals().is_a(found.label, "dog.n.01"));
  }
}

TEST_CASE("the defaults suit trees and forests of any shape") {
  const auto score = [](const ss::Hierarchy<int>& tree) {
    return map_of(ss::embed_poincare(tree, {.dimensions = 5}), tree);
  };
  CHECK(score(random_forest(10)) > 0.99);
  CHECK(score(random_forest(600, 40)) > 0.99);
  CHECK(score(tree_of(511, [](int node) { return (node - 1) / 2; })) > 0.99);
  CHECK(score(tree_of(200, [](int node) { return (node - 1) / 5 * 5; })) > 0.99);
  CHECK(score(tree_of(200, [](int node) { return node - 1; })) > 0.98);
}

TEST_CASE("pairs may have cycles") {
  std::vector<std::pair<int, int>> ring;
  for (int node = 0; node < 60; ++node) {
    ring.insert(ring.end(), {{node, (node + 1) % 60}, {(node + 1) % 60, node}});
  }
  const ss::RelatedPairs<int> pairs(ring);
  CHECK(map_of(ss::embed_poincare(pairs), pairs) > 0.95);
}

TEST_CASE("every instruction set trains well") {
  const auto tree = random_forest(300);
  for_each_instruction_set(
      [&] { CHECK(map_of(ss::embed_poincare(tree, {.epochs = 100}), tree) > 0.99); });
}

TEST_CASE("the paper's recipe learns from a random start") {
  const auto tree = random_forest(150);
  CHECK(map_of(ss::embed_poincare(tree, ss::paper_recipe({.epochs = 1})), tree) < 0.5);
  CHECK(map_of(ss::embed_poincare(tree, ss::paper_recipe({.epochs = 100})), tree) > 0.8);
}

TEST_CASE("the seed decides the result, and the number of threads does not") {
  auto options = GENERATE(ss::PoincareOptions{}, ss::paper_recipe());
  const auto tree = random_forest(options.rivals > 0 ? 20'000 : 1000);
  options.epochs = 1 + options.rivals / 8;
  options.threads = 1;
  const auto alone = ss::embed_poincare(tree, options);
  options.threads = 3;
  CHECK((ss::embed_poincare(tree, options).values() == alone.values()));
  options.seed = 2;
  CHECK((ss::embed_poincare(tree, options).values() != alone.values()));
}

TEST_CASE("the callback sees each epoch's loss and rate, and can stop the work") {
  std::vector<ss::Progress> seen;
  const auto until_50 = [&](const ss::Progress& progress) {
    seen.push_back(progress);
    return progress.done < 50;
  };
  const auto ball = ss::embed_poincare(mammals(), {.epochs = 80, .progress = until_50});
  REQUIRE(seen.size() == 50);
  CHECK(seen.back().total == 80);
  CHECK(seen.back().loss < seen[3].loss);
  CHECK(seen.back().rate < seen.front().rate);
  CHECK(map_of(ball, mammals()) > 0.95);
}

TEST_CASE("resuming improves a rough embedding and keeps a good one") {
  const auto rough = ss::embed_poincare(mammals(), {.dimensions = 5, .epochs = 2});
  const auto good = ss::resume_poincare(rough, mammals(), {.epochs = 100});
  CHECK(good.dimensions() == 5);
  CHECK(map_of(rough, mammals()) < 0.95);
  CHECK(map_of(good, mammals()) > 0.99);
  CHECK(map_of(ss::resume_poincare(good, mammals(), {.epochs = 2}), mammals()) > 0.98);
  CHECK_THROWS_WITH(ss::resume_poincare(good, ss::Hierarchy<>{{"yeti", "ape.n.01"}}),
                    mentions("yeti"));
  CHECK_THROWS_AS(ss::resume_poincare(good, mammals().subtree("dog.n.01")), ss::InvalidArgument);
}

TEST_CASE("plain steps have their own rate, and resuming with them keeps each point's depth") {
  const auto tree = tree_of(150, [](int node) { return std::max(node - 1 - node % 5, 0); });
  const auto ball = ss::embed_poincare(tree, {.epochs = 100});
  REQUIRE(ball.depth(149) > 14);  // beyond the paper's greatest norm
  const auto resumed = ss::resume_poincare(ball, tree, ss::paper_recipe({.epochs = 2}));
  for (const int node : tree.labels()) {
    REQUIRE(resumed.depth(node) == Approx(ball.depth(node)).margin(1.5));
  }

  double rate = 0;
  const auto note_rate = [&](const ss::Progress& progress) { return (rate = *progress.rate) > 0; };
  const auto plain = ss::embed_poincare(
      tree, {.epochs = 3, .progress = note_rate, .steps = ss::PoincareSteps::plain});
  CHECK(rate == ss::paper_recipe().rate);
  CHECK(map_of(plain, tree) > 0.8);
}

TEST_CASE("is-a and parents are answered in a forest whose nodes may have two parents") {
  ss::Random random(2);
  std::vector<std::pair<int, int>> edges;
  for (int node = 10; node < 400; ++node) {
    edges.emplace_back(node, random.below(node));
    if (node > 300 && node % 5 == 0) edges.emplace_back(node, random.below(node));
  }
  const ss::Hierarchy<int> forest(edges);
  const auto ball = ss::embed_poincare(forest, {.epochs = 150});
  CHECK(answer_scores(ball, forest).f1 > 0.98);
  int wrong = 0;
  for (const int node : forest.labels()) {
    const auto parents = labels_of(ball.likely_parents(node, 5, {.min_score = 1e-9}));
    wrong += std::ranges::is_permutation(parents, forest.parents(node)) ? 0 : 1;
  }
  CHECK(wrong < 12);
}

TEST_CASE("awkward inputs finish with points inside the ball") {
  auto options = GENERATE(ss::PoincareOptions{}, ss::paper_recipe());
  options.dimensions = GENERATE(2, 5);
  options.epochs = 30;

  SECTION("one edge and 50 negatives; one node; none") {
    options.negatives = 50;
    CHECK(ss::embed_poincare(random_forest(2), options).distance(0, 1) > 0);
    CHECK(ss::embed_poincare(random_forest(1), options).size() == 1);
    CHECK(ss::embed_poincare(ss::Hierarchy<int>(), options).size() == 0);
  }
  SECTION("a star of 100,000 leaves") {
    options.epochs = 2;
    options.negatives = 4;
    CHECK(ss::embed_poincare(tree_of(100'001, [](int) { return 0; }), options).size() == 100'001);
  }
  SECTION("a rate of 1000") {
    options.rate = 1000;
    const auto ball = ss::embed_poincare(random_forest(100), options);
    CHECK(ball.distances(0).values().allFinite());
  }
  SECTION("all nodes at one point") {
    const auto tree = random_forest(20);
    const ss::PoincareEmbedding<int> heap(
        tree.labels(), ss::DenseValues<double>::Constant(20, 2, GENERATE(0.0, 0.5)));
    CHECK(ss::resume_poincare(heap, tree, options).distances(0).values().allFinite());
  }
}

TEST_CASE("options out of range are named") {
  const auto tree = random_forest(5);
  CHECK_THROWS_WITH(ss::embed_poincare(tree, {.dimensions = 1}), mentions("dimensions"));
  CHECK_THROWS_WITH(ss::embed_poincare(tree, {.epochs = -1}), mentions("epochs"));
  CHECK_THROWS_WITH(ss::embed_poincare(tree, {.rate = std::nan("")}), mentions("rate"));
  CHECK_THROWS_WITH(ss::embed_poincare(tree, {.negatives = 501}), mentions("negatives"));
}

TEST_CASE("the literature's mammal closure is reconstructed", "[.data]") {
  const auto tree = ss::read_hierarchy(public_data("wordnet/mammal_closure.tsv"));
  CHECK(tree.size() == 1180);
  CHECK(tree.closure().size() == 6540);
  CHECK(map_of(ss::embed_poincare(tree, {.dimensions = 5}), tree) > 0.99);
}

TEST_CASE("the paper's recipe reaches the paper's figure on the mammals", "[.data]") {
  const auto tree = ss::read_hierarchy(public_data("wordnet/mammal_closure.tsv"));
  CHECK(map_of(ss::embed_poincare(tree, ss::paper_recipe({.dimensions = 5})), tree) > 0.917);
}

TEST_CASE("questions about a real ontology are answered", "[.data]") {
  const auto hpo = ss::read_hierarchy(public_data("ontology/hp.obo"));
  const auto scores = answer_scores(ss::embed_poincare(hpo, {.epochs = 100}), hpo, 300);
  CHECK(scores.r_precision > 0.97);
  CHECK(scores.parent > 0.9);
  CHECK(scores.f1 > 0.97);
}
