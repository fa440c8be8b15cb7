// Small: a hierarchy of 1,000 nodes. Large: 100,000, and WordNet. Look-ups are of 100 nodes.

#include <string>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/hierarchy/wordnet.hpp>
#include <semspace/io/wordnet.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

void hierarchies(const bench::Timer& timer) {
  const Index nodes = timer.pick(1'000, 100'000);
  const auto labelled = bench::hierarchy_pairs(nodes);
  const ss::RelatedPairs<> pairs(labelled);
  const ss::Hierarchy<> tree(pairs);
  std::vector<std::string> lines;
  lines.reserve(labelled.size());
  for (const auto& [child, parent] : labelled) lines.push_back(child + '\t' += parent);
  timer.share_lines("hierarchy", lines);

  timer.time("`RelatedPairs` from labels", [&] { return ss::RelatedPairs<>(labelled); });
  timer.time("`Hierarchy` from edges", [&] { return ss::Hierarchy<>(pairs); });
  timer.time("`Hierarchy` from its closure", [&] { return ss::Hierarchy<>(tree.closure()); });

  const std::string top = bench::word(2);
  timer.share_lines("top", std::vector{top});
  timer.time("`descendants` of a top node", [&] { return tree.descendants(top); });
  timer.time("`subtree` of a top node", [&] { return tree.subtree(top); });

  ss::Random random(1);
  std::vector<std::string> asked(100);
  for (auto& label : asked) label = bench::word(random.below(nodes));
  timer.share_lines("asked", asked);
  const auto look_up = [&](const char* name, const auto& query) {
    timer.time(name, [&] {
      for (const auto& label : asked) benchmark::DoNotOptimize(query(label));
    });
  };
  look_up("`is_a`", [&](const auto& label) { return tree.is_a(label, top); });
  look_up("`ancestors`", [&](const auto& label) { return tree.ancestors(label); });
  look_up("`descendants`", [&](const auto& label) { return tree.descendants(label); });
}

void wordnet(const bench::Timer& timer) {
  if (timer.size == "small") return;
  const auto database = ss::read_wordnet(SEMSPACE_WORDNET_DIR);
  timer.time("`WordNet::hierarchy`", [&] { return database.hierarchy(ss::PartOfSpeech::noun); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(hierarchies);
  sweep.run(wordnet);
  return 0;
}
