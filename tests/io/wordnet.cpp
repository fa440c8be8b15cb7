#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/io/wordnet_network.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

const ss::WordNet& installed_wordnet() {
  static const auto wordnet = ss::read_wordnet(wordnet_folder());
  return wordnet;
}

ss::WordNet read_small_wordnet(const std::string& data, const std::string& index) {
  const ScratchFolder folder;
  std::ofstream(folder / "data.noun", std::ios::binary) << data;
  std::ofstream(folder / "index.noun", std::ios::binary) << index;
  return ss::read_wordnet(folder / "");
}

}  // namespace

TEST_CASE("WordNet 3.0 has its published counts") {
  const auto nouns = installed_wordnet().hierarchy(ss::PartOfSpeech::noun);
  CHECK(nouns.size() == 82'115);
  CHECK(nouns.counts().given == 84'427);
  CHECK(nouns.closure().size() == 743'241);
  CHECK(nouns.roots() == std::vector<std::string>{"entity.n.01"});
  const auto mammals = nouns.subtree("mammal.n.01");
  CHECK(mammals.size() == 1182);
  CHECK(mammals.closure().size() == 6542);
  CHECK(mammals == ss::read_hierarchy(project_file("data/mammals.tsv")));

  const auto verbs = installed_wordnet().hierarchy(ss::PartOfSpeech::verb);
  CHECK(verbs.size() == 13'767);
  CHECK(verbs.is_a("sprint.v.01", "travel_rapidly.v.01"));
  CHECK(installed_wordnet().synsets().size() == 117'659);
  CHECK_THROWS_AS(installed_wordnet().hierarchy(ss::PartOfSpeech::adverb), ss::InvalidArgument);
}

TEST_CASE("WordNet maps words to senses, and senses to words and glosses") {
  const auto& wordnet = installed_wordnet();
  const auto senses = wordnet.senses("dog", ss::PartOfSpeech::noun);
  REQUIRE(senses.size() == 7);
  CHECK(senses[0] == "dog.n.01");
  CHECK(senses[1] == "frump.n.01");
  CHECK(wordnet.senses("Saint Bernard", ss::PartOfSpeech::noun).size() == 1);
  CHECK(wordnet.senses("no such word", ss::PartOfSpeech::noun).empty());
  CHECK(wordnet.synset("dog.n.01").words.back() == "Canis_familiaris");
  CHECK(wordnet.synset("dog.n.01").gloss.starts_with("a member of the genus Canis"));
  CHECK(wordnet.synset("galore.s.01").words.front() == "galore");
  CHECK(wordnet.synset("buttocks.n.01").words.size() == 0x1c);
  CHECK(std::ranges::count(wordnet.glosses(), '\n') == 117'659);
}

TEST_CASE("WordNet's links make a semantic network") {
  const auto network = ss::wordnet_network(installed_wordnet());
  const auto states = [&](const ss::Assertion& fact) {
    return std::ranges::any_of(network.edges(),
                               [&](auto edge) { return network.named(edge) == fact; });
  };
  CHECK(states({"dog.n.01", "IsA", "canine.n.02"}));
  CHECK(states({"einstein.n.01", "InstanceOf", "physicist.n.01"}));
  CHECK(states({"finger.n.01", "PartOf", "hand.n.01"}));
  CHECK(states({"dog.n.01", "MemberOf", "pack.n.06"}));
  CHECK(states({"bread.n.01", "MadeOf", "flour.n.01"}));
}

TEST_CASE("a damaged WordNet gives an error with the file, the line and the cause") {
  const std::string top = "00000010 03 n 01 thing 0 000 | anything\n";
  const std::string below = "00000020 03 n 01 Dr. 0 001 @ 00000010 n 0000 | a title";
  const std::string index = "dr. n 1 1 @ 1 0 00000020\nthing n 1 0 1 0 00000010\n";

  const auto wordnet = read_small_wordnet("\xef\xbb\xbf  1 licence\r\n\r\n" + top + below, index);
  CHECK(wordnet.hierarchy(ss::PartOfSpeech::noun).is_a("dr..n.01", "thing.n.01"));

  CHECK_THROWS_WITH(ss::read_wordnet("no/such/folder"), mentions("no/such/folder/data.noun"));
  CHECK_THROWS_WITH(read_small_wordnet("", index), mentions("holds no synsets"));
  CHECK_THROWS_WITH(read_small_wordnet(top + below.substr(0, 36), index),
                    mentions("data.noun: line 2: the line ends"));
  CHECK_THROWS_WITH(read_small_wordnet(below, index), mentions("line 1: no synset has the offset"));
  CHECK_THROWS_WITH(read_small_wordnet(top, index), mentions("index.noun: line 1"));
  CHECK_THROWS_WITH(read_small_wordnet(top + top, index), mentions("earlier synset"));
  CHECK_THROWS_WITH(read_small_wordnet(top + below, "dr. n 1 0 1 0 00000020"), mentions("thing"));
  CHECK_THROWS_WITH(read_small_wordnet("00000010 03 n ffffffff thing 0 000 | a", index),
                    mentions("line 1"));
}

TEST_CASE("Of two synsets that are each other's hypernym, the later goes on top") {
  const auto tree =
      read_small_wordnet(
          "1 00 n 01 restrain 0 001 @ 2 n 0000 | a\n2 00 n 01 inhibit 0 001 @ 1 n 0000 | b\n",
          "restrain n 1 0 1 0 1\ninhibit n 1 0 1 0 2\n")
          .hierarchy(ss::PartOfSpeech::noun);
  CHECK(tree.is_a("restrain.n.01", "inhibit.n.01"));
  CHECK(tree.counts().self_pairs == 1);
}
