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
  const Index label_bytes = nodes * static_cast<Index>(sizeof(std::string));
  const Index closure_bytes = 4 * tree.closure().size();
  std::vector<std::string> lines;
  lines.reserve(labelled.size());
  for (const auto& [child, parent] : labelled) lines.push_back(child + '\t' += parent);
  timer.share_lines("hierarchy", lines);

  timer.time("`RelatedPairs` from labels", 2 * label_bytes,
             [&] { return ss::RelatedPairs<>(labelled); });
  timer.time("`Hierarchy` from edges", closure_bytes, [&] { return ss::Hierarchy<>(pairs); });
  timer.time("`Hierarchy` from its closure", closure_bytes,
             [&] { return ss::Hierarchy<>(tree.closure()); });
  timer.time("`reversed` closure", 2 * closure_bytes,
             [&] { return tree.closure().lists().reversed(); });

  auto shuffled = labelled;
  ss::Random random(1);
  random.shuffle(shuffled);
  const ss::Hierarchy<> twin(shuffled);
  timer.time("`==`, in another order", 2 * label_bytes, [&] { return tree == twin; });
  timer.time("`roots`", 4 * nodes, [&] { return tree.roots(); });

  const std::string top = bench::word(2);
  const Index below = std::ssize(tree.descendants(top)) * static_cast<Index>(sizeof(std::string));
  timer.share_lines("top", std::vector{top});
  timer.time("`descendants` of a top node", below, [&] { return tree.descendants(top); });
  timer.time("`subtree` of a top node", below, [&] { return tree.subtree(top); });

  std::vector<std::string> asked(100);
  for (auto& label : asked) label = bench::word(random.below(nodes));
  timer.share_lines("asked", asked);
  const auto look_up = [&](const char* name, const auto& query) {
    timer.time(name, 64 * std::ssize(asked), [&] {
      for (const auto& label : asked) benchmark::DoNotOptimize(query(label));
    });
  };
  look_up("`is_a`", [&](const auto& label) { return tree.is_a(label, top); });
  look_up("`depth`", [&](const auto& label) { return tree.depth(label); });
  look_up("`parents`", [&](const auto& label) { return tree.parents(label); });
  look_up("`children`", [&](const auto& label) { return tree.children(label); });
  look_up("`ancestors`", [&](const auto& label) { return tree.ancestors(label); });
  look_up("`descendants`", [&](const auto& label) { return tree.descendants(label); });
}

void wordnet(const bench::Timer& timer) {
  if (timer.size == "small") return;
  const auto database = ss::read_wordnet(SEMSPACE_WORDNET_DIR);
  const auto noun = ss::PartOfSpeech::noun;
  const Index bytes = database.names().size() * static_cast<Index>(sizeof(ss::Synset));
  timer.time("`WordNet::hierarchy`", bytes, [&] { return database.hierarchy(noun); });
  timer.time("`WordNet::glosses`", 2 * std::ssize(database.glosses()),
             [&] { return database.glosses(); });
  timer.time("`WordNet::senses` of a word", 256, [&] { return database.senses("Hot dog", noun); });
  timer.time("`WordNet::synset` of a name", 128, [&] { return &database.synset("dog.n.01"); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(hierarchies);
  sweep.run(wordnet);
  return 0;
}
