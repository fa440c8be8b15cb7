#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <semspace/text/evaluation.hpp>

#include "support/test.hpp"

namespace {

ss::Embedding<> royal_words() {
  ss::DenseValues<float> values(5, 3);
  values << 1, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 1, -1, -1, 0;
  return {{"man", "woman", "king", "queen", "Rock"}, std::move(values)};
}

}  // namespace

TEST_CASE("Word pairs are scored by rank, with ties, and unknown ones are counted") {
  // The cosines rank 1, 2.5, 2.5 and 4, and the scores 1, 2, 3 and 4.
  const auto scores = ss::evaluate_word_pairs(royal_words(), {{"Rock", "man", 0},
                                                              {"man", "woman", 1},
                                                              {"MAN", "Queen", 5},
                                                              {"man", "king", 6},
                                                              {"man", "rock", 9}});
  CHECK(scores.spearman == Approx(4.5 / std::sqrt(4.5 * 5)));
  CHECK(scores.used == 4);
  CHECK(scores.skipped == 1);
  CHECK(ss::evaluate_word_pairs(royal_words(), {}).spearman == 0);
}

TEST_CASE("Analogies are scored by section") {
  const std::vector<ss::AnalogySection> sections{
      {"right", {{"man", "King", "woman", "Queen"}, {"man", "king", "woman", "empress"}}},
      {"wrong", {{"man", "king", "woman", "Rock"}}},
      {"empty"}};
  const auto rule = GENERATE(ss::AnalogyRule::addition, ss::AnalogyRule::multiplication);
  const auto scores = ss::evaluate_analogies(royal_words(), sections, {.rule = rule});
  REQUIRE(scores.sections.size() == 3);
  CHECK(scores.sections[0].section == "right");
  CHECK(scores.sections[0].accuracy() == 1);
  CHECK(scores.sections[0].skipped == 1);
  CHECK(scores.sections[1].accuracy() == 0);
  CHECK(scores.sections[2].accuracy() == 0);
  CHECK(scores.total.accuracy() == 0.5);
  CHECK(ss::evaluate_analogies(royal_words(), sections, {.max_words = 4}).total.skipped == 2);
}
