// Makes data/mammals.tsv and data/network.tsv from WordNet's relations.

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/io/wordnet.hpp>

#include "support/program.hpp"

namespace ss = semspace;

namespace {

using Words = std::vector<std::string>;

/// How often each lower-case word occurs in the glosses: a measure of how familiar it is.
std::map<std::string, int> count_words(const std::string& text) {
  std::map<std::string, int> counts;
  std::string word;
  for (const char c : text) {
    if (std::isalpha(static_cast<unsigned char>(c)) != 0) {
      word += c;
    } else if (!word.empty()) {
      ++counts[word];
      word.clear();
    }
  }
  return counts;
}

/// Gives each familiar noun to its most frequent sense, counting only physical things, so that
/// "table" is furniture. The result maps a synset to its words.
std::map<std::string, Words> name_physical_things(const ss::WordNet& wordnet) {
  constexpr int least_uses = 4;
  const auto nouns = wordnet.hierarchy(ss::PartOfSpeech::noun);
  std::map<std::string, Words> names;
  for (const auto& [word, uses] : count_words(wordnet.glosses())) {
    if (uses < least_uses || word.size() < 3 || ss::detail::ascii_lowercase(word) != word) continue;
    for (const auto& sense : wordnet.senses(word, ss::PartOfSpeech::noun)) {
      if (!nouns.is_a(sense, "physical_entity.n.01")) continue;
      if (std::ranges::count(wordnet.synset(sense).words, word) == 0) continue;  // A proper name.
      names[sense].push_back(word);
      break;
    }
  }
  return names;
}

/// WordNet states each fact once, as high up as it holds. This hands it down to familiar words,
/// with less weight at each step, so that related words have facts in common.
class NetworkMaker {
 public:
  explicit NetworkMaker(const ss::WordNet& wordnet)
      : wordnet_(wordnet), parts_(wordnet.synsets().size()) {
    for (ss::Node synset = 0; synset < wordnet.names().size(); ++synset) {
      for (const auto& [relation, whole] : wordnet.synsets()[synset].links) {
        if (relation == ss::SynsetRelation::part_of) parts_[whole].push_back(synset);
      }
    }
  }

  ss::Network make() {
    for (const auto& [synset, words] : name_physical_things(wordnet_)) {
      for (const auto& word : words) inherit(word, wordnet_.names().position(synset), 10);
    }
    ss::Network network;
    for (const auto& [edge, tenths] : facts_) {
      const auto& [source, relation, target] = edge;
      network.add(source, relation, target, tenths / 10.0);
    }
    return network;
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): at most ten deep
  void inherit(const std::string& word, ss::Index synset, int tenths) {
    for (const ss::Node part : parts_[synset]) state(name_of(part), "PartOf", word, tenths);
    for (const auto& [relation, target] : wordnet_.synsets()[synset].links) {
      const std::string other = name_of(target);
      using enum ss::SynsetRelation;
      if (relation == part_of) state(word, "PartOf", other, tenths);
      if (relation == member_of) state(word, "MemberOf", other, tenths);
      if (relation == made_of) state(word, "MadeOf", other, tenths);
      if (relation != is_a || is_too_general(target)) continue;
      state(word, "IsA", other, tenths);
      if (tenths > 1) inherit(word, target, tenths - 1);
    }
  }

  // Entity, object, whole, organism and their like would be most of the file, and say little.
  [[nodiscard]] bool is_too_general(ss::Index synset) const {
    static const Words general{"entity.n.01",       "physical_entity.n.01", "abstraction.n.06",
                               "object.n.01",       "whole.n.02",           "living_thing.n.01",
                               "causal_agent.n.01", "organism.n.01",        "thing.n.12"};
    return std::ranges::count(general, wordnet_.names()[synset]) > 0;
  }

  [[nodiscard]] std::string name_of(ss::Index synset) const {
    std::string name = wordnet_.synsets()[synset].words.front();
    std::ranges::replace(name, '_', ' ');
    return name;
  }

  void state(const std::string& source, const char* relation, const std::string& target,
             int tenths) {
    if (source == target) return;
    int& strongest = facts_[{source, relation, target}];
    strongest = std::max(strongest, tenths);
  }

  const ss::WordNet& wordnet_;
  std::vector<std::vector<ss::Node>> parts_;
  std::map<std::tuple<std::string, std::string, std::string>, int> facts_;
};

}  // namespace

int main(int argc, char** argv) {
  std::string folder = "derived";
  std::string source = SEMSPACE_WORDNET_DIR;
  example::Program program("Derives the mammal hierarchy and a semantic network from WordNet.");
  program.option("folder", &folder, "Where to write mammals.tsv and network.tsv");
  program.input_option("--wordnet", &source, "The folder of WordNet's data.noun");

  return program.run(argc, argv, [&] {
    const auto wordnet = ss::read_wordnet(source);
    const auto mammals = wordnet.hierarchy(ss::PartOfSpeech::noun).subtree("mammal.n.01");
    const auto network = NetworkMaker(wordnet).make();
    std::filesystem::create_directories(folder);
    ss::write_tsv(example::output(folder + "/mammals.tsv"), mammals);
    ss::write_tsv(example::output(folder + "/network.tsv"), network);
    std::cout << mammals.size() << " mammals and " << network.edge_count() << " facts about "
              << network.concepts().size() << " concepts are in " << folder << '\n';
  });
}
