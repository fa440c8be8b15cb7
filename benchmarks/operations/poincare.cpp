// Small: a hierarchy of 1,000 nodes in 5 dimensions. Large: 40,000 in 20.

#include <string>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/poincare/embedding.hpp>
#include <semspace/poincare/entailment.hpp>
#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/geometry.hpp>
#include <semspace/poincare/link_prediction.hpp>
#include <semspace/poincare/train.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

void geometry(const bench::Timer& timer, const ss::BallVector& x, const ss::BallVector& y) {
  const Index bytes = 16 * x.size();
  const ss::BallVector tangent = ss::log_map(x, y);
  timer.time("`rim_gap`", bytes / 2, [&] { return ss::rim_gap(x); });
  timer.time("`poincare_distance`", bytes, [&] { return ss::poincare_distance(x, y); });
  timer.time("`poincare_distance_gradient`", bytes,
             [&] { return ss::poincare_distance_gradient(x, y); });
  timer.time("`mobius_add`", bytes, [&] { return ss::mobius_add(x, y); });
  timer.time("`exp_map`", bytes, [&] { return ss::exp_map(x, tangent); });
  timer.time("`log_map`", bytes, [&] { return ss::log_map(x, y); });
  timer.time("`geodesic`", bytes, [&] { return ss::geodesic(x, y, 0.3); });
}

void queries(const bench::Timer& timer, const ss::PoincareEmbedding<>& ball) {
  const Index all = bench::bytes_of(ball);
  const Index two = 16 * ball.dimensions();
  const std::string u = bench::word(ball.size() / 20);
  const std::string v = bench::word(1);
  timer.share("ball", ball.values());
  timer.share_lines("ball_labels", ball.labels());
  timer.share_lines("ball_pair", std::vector{u, v});

  timer.time("`PoincareEmbedding` from points", all,
             [&] { return ss::PoincareEmbedding<>(ball.matrix()); });
  timer.time("`point`", two / 2, [&] { return ball.point(u); });
  timer.time("`norm`", two / 2, [&] { return ball.norm(u); });
  timer.time("`depth`", two / 2, [&] { return ball.depth(u); });
  timer.time("`norm_difference`", two, [&] { return ball.norm_difference(u, v); });
  timer.time("`distance`", two, [&] { return ball.distance(u, v); });
  timer.time("`similarity`", two, [&] { return ball.similarity(u, v); });
  timer.time("`kind_of`", two, [&] { return ball.kind_of(u, v); });
  timer.time("`distances`", all, [&] { return ball.distances(u); });
  timer.time("`nearest` 10", all, [&] { return ball.nearest(u, 10); });
  timer.time("`rank`", all, [&] { return ball.rank(u, v); });
  timer.time("`nearer_than`", all, [&] { return ball.nearer_than(u, v); });
  timer.time("`likely_ancestors` 10", all, [&] { return ball.likely_ancestors(u, 10); });
  timer.time("`likely_descendants` 10", all, [&] { return ball.likely_descendants(u, 10); });
  geometry(timer, ball.point(u), ball.point(v));
}

void embeddings(const bench::Timer& timer) {
  const Index nodes = timer.pick(1'000, 40'000);
  const int dimensions = timer.pick(5, 20);

  const ss::Hierarchy<> tree(bench::hierarchy_pairs(nodes));
  const auto ball = ss::embed_poincare(tree, {.dimensions = dimensions, .epochs = 30});
  queries(timer, ball);

  // Each node meets its ancestors, and 32 negatives in an epoch or 10 for each pair.
  const Index pair_bytes = Index{8} * dimensions * tree.closure().size();
  const Index epoch = pair_bytes + 32 * bench::bytes_of(ball);
  const ss::PoincareOptions brief{.dimensions = dimensions, .epochs = 5};
  timer.time("`embed_poincare`, 5 epochs", 5 * epoch,
             [&] { return ss::embed_poincare(tree, brief); });
  timer.time("`paper_recipe`, 1 epoch", 11 * pair_bytes, [&] {
    return ss::embed_poincare(tree, ss::paper_recipe({.dimensions = dimensions, .epochs = 1}));
  });
  timer.time("`resume_poincare`, 5 epochs", 5 * epoch,
             [&] { return ss::resume_poincare(ball, tree, brief); });
  const ss::Hierarchy<> grown(bench::hierarchy_pairs(nodes + nodes / 100));
  timer.time("`update_poincare`, 1% more nodes", epoch,
             [&] { return ss::update_poincare(ball, tree, grown); });

  const auto split = ss::split_links(tree);
  timer.time("`split_links`", 8 * tree.closure().size(), [&] { return ss::split_links(tree); });
  timer.time("`evaluate_reconstruction`", pair_bytes,
             [&] { return ss::evaluate_reconstruction(ball, tree); });
  timer.time("`evaluate_link_prediction`", pair_bytes,
             [&] { return ss::evaluate_link_prediction(ball, split); });
}

void entailment(const bench::Timer& timer) {
  static const auto wordnet = ss::read_wordnet(SEMSPACE_WORDNET_DIR);
  static const auto ball =
      ss::embed_poincare(wordnet.hierarchy(ss::PartOfSpeech::noun), {.epochs = 1});
  const auto& words = wordnet.lexicon(ss::PartOfSpeech::noun).words;
  ss::Random random(1);
  std::vector<ss::EntailmentPair> pairs(timer.pick(1'000, 40'000));
  for (auto& pair : pairs) {
    pair = {words[random.below(words.size())], words[random.below(words.size())], random.uniform()};
  }
  timer.time("`evaluate_entailment`, a pair a node", 512 * std::ssize(pairs),
             [&] { return ss::evaluate_entailment(ball, wordnet, pairs); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(embeddings);
  sweep.run(entailment);
  return 0;
}
