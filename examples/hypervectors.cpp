// Computing with hypervectors: records, an analogy by one multiplication, sequences and trees.

#include <iomanip>
#include <iostream>
#include <string>
#include <tuple>
#include <vector>

#include <semspace/io/network_table.hpp>
#include <semspace/io/save/network.hpp>
#include <semspace/io/save/vsa.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/sequence.hpp>
#include <semspace/vsa/tree.hpp>

#include "support/model_file.hpp"
#include "support/program.hpp"
#include "support/table_flags.hpp"

namespace ss = semspace;

namespace {

// Random vectors are nearly orthogonal. * binds two into a third that is like neither, and is its
// own inverse; + bundles them into one that is like both.
void bind_and_bundle(ss::ItemMemory<>& memory) {
  const auto a = memory.add("A"), b = memory.add("B"), c = memory.add("C"), d = memory.add("D");
  const ss::Bundle pairs = a * b + c * d;
  std::cout << "C * (A * B + C * D) is like\n";
  for (const auto& match : memory.nearest(c * pairs, 4))
    std::cout << "  " << match.label << std::setw(7) << match.score << '\n';
}

// In the product of two records the roles cancel, which leaves a map between their fillers.
// A filler that they share cancels too, and then every word is also mapped to itself.
void solve_analogies(ss::ItemMemory<>& memory, const ss::Network& facts, const std::string& from,
                     const std::string& to) {
  const auto record_of = [&](const std::string& name) {
    ss::Bundle record = memory.add("name") * memory.add(name);
    const ss::Index subject = facts.concepts().position(name);
    for (const auto& edge : facts.edges()) {
      const ss::Assertion fact = facts.named(edge);
      if (edge.source == subject) record += memory.add(fact.relation) * memory.add(fact.target);
    }
    return record;
  };
  const ss::Bundle mapping = record_of(from) * record_of(to);
  std::cout << '\n';
  for (const auto& edge : facts.edges()) {
    const ss::Assertion fact = facts.named(edge);
    if (fact.source != from) continue;
    std::cout << "The " << fact.target << " of " << to << ':';
    const auto matches = memory.nearest(memory[fact.target] * mapping, 3);
    for (const auto& match : matches)
      if (match.significant) std::cout << ' ' << match.label << " (" << match.sigmas << " sigmas)";
    std::cout << (matches.front().significant ? "\n" : " nothing above chance\n");
  }
}

// A permuted vector is unlike the original, so permuting can mark a position.
void keep_order(ss::ItemMemory<>& memory, const std::vector<std::string>& words) {
  const auto a = memory["A"];
  std::cout << "\nA permuted has cosine " << ss::cosine(memory.permute(a), a) << " with A, and "
            << ss::cosine(memory.unpermute(memory.permute(a)), a) << " once that is undone\n";

  for (const std::string& word : words) memory.add(word);
  const ss::Bundle sequence = ss::encode_sequence(memory, words);
  std::cout << "A sequence from one vector:";
  for (const std::string& word : ss::decode_sequence(memory, sequence)) std::cout << ' ' << word;

  const ss::Bundle tree = ss::encode_tree(memory, {{"A", "B"}, {"C", {"D", "A"}}});
  std::cout << "\nA tree from one vector: " << ss::decode_tree(memory, tree) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  std::string path = example::data_file("countries.tsv");
  std::string from;
  std::string to;
  std::vector<std::string> words{"to", "be", "or", "not", "to", "be"};
  int dimensions = 10'000;
  int seed = 1;

  example::Program program("Records, analogies, sequences and trees as hypervectors");
  const example::ModelFile model_file(program);
  const example::TableFlags table(program);
  program.input_option("file", &path, "A table of facts: source, relation, target");
  program.option("--from", &from, "The source to map from; by default the first");
  program.option("--to", &to, "The source to map to; by default the next");
  program.option("--sequence", &words, "Words to store in one vector");
  program.training_option("-d,--dimensions", &dimensions, "Components of a vector");
  program.training_option("--seed", &seed, "Chooses the random vectors");
  return program.run(argc, argv, [&] {
    auto [facts, memory] = model_file.load_or_fit([&] {
      return std::tuple(ss::read_network(example::input(path), table.options()),
                        ss::ItemMemory<>(dimensions, seed));
    });
    example::print_network_summary(facts);
    for (const auto& edge : facts.edges()) {
      const std::string& source = facts.concepts()[edge.source];
      if (from.empty() && source != to) from = source;
      if (to.empty() && source != from) to = source;
    }
    if (from.empty() || to.empty()) throw ss::InvalidArgument(path + " needs two sources");

    std::cout << std::fixed << std::setprecision(2);
    bind_and_bundle(memory);
    solve_analogies(memory, facts, from, to);
    keep_order(memory, words);
  });
}
