#include <algorithm>
#include <utility>
#include <vector>

#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/train.hpp>

#include "support/hierarchies.hpp"
#include "support/test.hpp"

TEST_CASE("ten updates of a tree keep the quality, and move few points") {
  auto tree = random_forest(600);
  auto ball = ss::embed_poincare(tree, {.dimensions = 5, .epochs = 100});
  const bool keep_points = GENERATE(false, true);
  ss::Random random(1);
  ss::Index moved = 0;
  for (int round = 0; round < 10; ++round) {
    const auto next = edited(tree, random);
    const auto updated = ss::update_poincare(ball, tree, next, {.keep_points = keep_points});
    REQUIRE(updated.labels() == next.labels());
    for (const int node : next.labels()) {
      if (!tree.contains(node)) continue;
      auto old_ancestors = tree.ancestors(node);
      std::erase_if(old_ancestors, [&](int above) { return !next.contains(above); });
      const bool unaffected = std::ranges::is_permutation(old_ancestors, next.ancestors(node));
      const bool stayed = updated.point(node) == ball.point(node);
      if (keep_points) REQUIRE(stayed == unaffected);
      moved += unaffected && !stayed ? 1 : 0;
    }
    tree = next;
    ball = updated;
  }
  CHECK(moved < 300);
  CHECK(ss::evaluate_reconstruction(ball, tree).mean_average_precision > 0.98);
  CHECK(answer_scores(ball, tree, 200).f1 > 0.97);
}

TEST_CASE("a deep tree that grows a few nodes at a time keeps its quality") {
  const auto deep_tree = [](int size) {
    ss::Random random(1);
    return tree_of(size, [&](int node) { return node - 1 - random.below(std::min(node, 10)); });
  };
  auto tree = deep_tree(8);
  auto ball = ss::embed_poincare(tree);
  while (tree.size() < 240) {
    auto next = deep_tree(static_cast<int>(tree.size()) + 8);
    ball = ss::update_poincare(ball, tree, next, {.epochs = 60});
    tree = std::move(next);
    const auto scores = ss::evaluate_reconstruction(ball, tree);
    REQUIRE(scores.mean_average_precision > 0.98);
    REQUIRE(scores.mean_rank <= 1.5);
  }
}

TEST_CASE("a node that joins two branches draws their unshared ancestors to it") {
  std::vector<std::pair<int, int>> edges;
  for (int node = 1; node < 2047; ++node) edges.emplace_back(node, (node - 1) / 2);
  const ss::Hierarchy<int> before(edges);
  const auto ball = ss::embed_poincare(before, {.epochs = 100});
  constexpr int joint = 5000;
  constexpr int left = 1023;
  constexpr int right = 1500;
  edges.insert(edges.end(), {{joint, left}, {joint, right}});
  const ss::Hierarchy<int> after(edges);
  const auto updated = ss::update_poincare(ball, before, after);
  const auto kept = ss::update_poincare(ball, before, after, {.keep_points = true});

  for (const int ancestor : after.ancestors(joint)) CHECK(updated.rank(joint, ancestor) < 60);
  CHECK(ss::evaluate_reconstruction(updated, after).mean_average_precision > 0.99);
  for (const int node : before.labels()) {
    const bool unshared =
        after.is_a(joint, node) && !(after.is_a(left, node) && after.is_a(right, node));
    REQUIRE((updated.point(node) == ball.point(node)) != unshared);
    REQUIRE(kept.point(node) == ball.point(node));
  }
}

TEST_CASE("an update that changes nothing, or is stopped, goes no further") {
  const auto tree = random_forest(200);
  const auto rough = ss::embed_poincare(tree, {.epochs = 1});
  CHECK((ss::update_poincare(rough, tree, tree).values() == rough.values()));

  int calls = 0;
  const auto stop = [&](const ss::Progress&) { return ++calls < 0; };
  const auto other = tree_of(400, [](int node) { return node / 2; });
  CHECK(ss::update_poincare(rough, tree, other, {.progress = stop}).size() == 400);
  CHECK(calls == 1);
}
