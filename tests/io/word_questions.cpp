#include <string>
#include <vector>

#include <semspace/io/analogies.hpp>
#include <semspace/io/word_pairs.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("Word pairs read the same in each of their usual layouts") {
  const std::string text = GENERATE(
      "cup\tmug\t8.5\ncup\tcat\t1\n", "Word 1,Word 2,Human (mean)\r\ncup,mug,8.5\r\ncup,cat,1",
      "# Ratings\n# Word 1\tWord 2\tScore\ncup\tmug\t8.5\ncup\tcat\t1",
      "word1;word2;POS;SimLex999\ncup;mug;N;8,5\ncup;cat;N;1",
      "cup-n mug-n 8.500000\ncup-v cat-j 1.000000\n");
  CHECK(ss::read_word_pairs(text_input(text)) ==
        std::vector<ss::WordPair>{{"cup", "mug", 8.5}, {"cup", "cat", 1}});
}

TEST_CASE("A word keeps an ending that is not a word class throughout") {
  CHECK(ss::read_word_pairs(text_input("top-n best 7"))[0].first == "top-n");
}

TEST_CASE("A bad word pair is named by its line") {
  CHECK_THROWS_WITH(ss::read_word_pairs(text_input("a\tb\t1\nc\td\tmany")), mentions("line 2"));
  CHECK_THROWS_WITH(ss::read_word_pairs(text_input("")), mentions("empty"));
}

TEST_CASE("Analogies are read by section") {
  const auto sections = ss::read_analogies(text_input(
      "# three more words\n:) :( up down\r\n\n: past tense \n go\twent  do did \n:none"));
  CHECK(sections == std::vector<ss::AnalogySection>{{"", {{":)", ":(", "up", "down"}}},
                                                    {"past tense", {{"go", "went", "do", "did"}}},
                                                    {"none"}});
}

TEST_CASE("An analogy has four words") {
  const std::string bad = GENERATE("a b c", "a b c d e");
  CHECK_THROWS_WITH(ss::read_analogies(text_input(": one\n" + bad)), mentions("sample: line 2"));
  CHECK_THROWS_WITH(ss::read_analogies(text_input(": one")), mentions("no analogies"));
}

TEST_CASE("The public word tests are read whole", "[.data]") {
  CHECK(ss::read_word_pairs(public_data("word-similarity/wordsim353.tsv")).size() == 353);
  const auto men = ss::read_word_pairs(public_data("word-similarity/men-dev.txt"));
  CHECK(men.size() == 2000);
  CHECK(men[0] == ss::WordPair{"berry", "seed", 37});
  const auto sections = ss::read_analogies(public_data("word-similarity/questions-words.txt"));
  CHECK(sections.size() == 14);
  CHECK(sections[0].questions.size() == 506);
}
