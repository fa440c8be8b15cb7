// Small: a hierarchy of 1,000 nodes in 5 dimensions. Large: 40,000 in 20.

#include <string>
#include <vector>

#include <semspace/poincare/embedding.hpp>
#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/link_prediction.hpp>
#include <semspace/poincare/train.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

void queries(const bench::Timer& timer, const ss::PoincareEmbedding<>& ball) {
  const std::string u = bench::word(ball.size() / 20);
  const std::string v = bench::word(1);
  timer.share("ball", ball.values());
  timer.share_lines("ball_labels", ball.labels());
  timer.share_lines("ball_pair", std::vector{u, v});

  timer.time("`distances`", [&] { return ball.distances(u); });
  timer.time("`nearest` 10", [&] { return ball.nearest(u, 10); });
  timer.time("`rank`", [&] { return ball.rank(u, v); });
  timer.time("`likely_parents` 10", [&] { return ball.likely_parents(u, 10); });
  timer.time("`likely_ancestors` 10", [&] { return ball.likely_ancestors(u, 10); });
  timer.time("`likely_descendants` 10", [&] { return ball.likely_descendants(u, 10); });
  const std::vector<std::string> batch(ball.labels().begin(), ball.labels().begin() + 100);
  timer.time("`nearest_each` 10, of 100", [&] { return ball.nearest_each(batch, 10); });
}

void embeddings(const bench::Timer& timer) {
  const Index nodes = timer.pick(1'000, 40'000);
  const int dimensions = timer.pick(5, 20);

  const ss::Hierarchy<> tree(bench::hierarchy_pairs(nodes));
  const auto ball = ss::embed_poincare(tree, {.dimensions = dimensions, .epochs = 30});
  queries(timer, ball);

  const ss::PoincareOptions brief{.dimensions = dimensions, .epochs = 5};
  timer.time("`embed_poincare`, 5 epochs", [&] { return ss::embed_poincare(tree, brief); });
  const auto graph = tree.edges().undirected();
  timer.time("The same, of a graph", [&] { return ss::embed_poincare(graph, brief); });
  timer.time("`paper_recipe`, 1 epoch", [&] {
    return ss::embed_poincare(tree, ss::paper_recipe({.dimensions = dimensions, .epochs = 1}));
  });
  timer.time("`resume_poincare`, 5 epochs", [&] { return ss::resume_poincare(ball, tree, brief); });
  const ss::Hierarchy<> grown(bench::hierarchy_pairs(nodes + nodes / 100));
  timer.time("`update_poincare`, 1% more nodes",
             [&] { return ss::update_poincare(ball, tree, grown); });

  const auto split = ss::split_links(tree);
  timer.time("`split_links`", [&] { return ss::split_links(tree); });
  timer.time("`evaluate_reconstruction`", [&] { return ss::evaluate_reconstruction(ball, tree); });
  timer.time("`evaluate_link_prediction`",
             [&] { return ss::evaluate_link_prediction(ball, split); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(embeddings);
  return 0;
}
