#include <vector>

#include <semspace/io/hyperlex.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("HyperLex rows have as many cells as they had raters") {
  const auto pairs =
      ss::read_hyperlex(text_input("WORD1 WORD2 POS TYPE AVG_SCORE AVG_SCORE_0_10 STD SCORES..\n"
                                   "oak tree N hyp-1 5.50 9.17 0.5 5 6\n"
                                   "amble walk V hyp-1 5.00 8.33 0.8 4 5 6\n"));
  CHECK(pairs == std::vector<ss::EntailmentPair>{{"oak", "tree", 5.5, ss::PartOfSpeech::noun},
                                                 {"amble", "walk", 5, ss::PartOfSpeech::verb}});
}

TEST_CASE("a table of ratings without parts of speech holds nouns") {
  CHECK(ss::read_hyperlex(text_input("oak,tree,5.5\n")) ==
        std::vector<ss::EntailmentPair>{{"oak", "tree", 5.5}});
  CHECK_THROWS_WITH(ss::read_hyperlex(text_input("word1,word2,pos,score\nred,hot,A,1\n")),
                    mentions("line 2") && mentions("neither N nor V"));
}
