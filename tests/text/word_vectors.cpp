#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include <semspace/io/word_pairs.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/svd/svd.hpp>
#include <semspace/text/evaluation.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/word_vectors.hpp>

#include "support/files.hpp"
#include "support/test.hpp"
#include "text/oracle.hpp"

TEST_CASE("Three sentences give the textbook's matrix and singular vectors") {
  const auto counts = ss::cooccurrence(
      ss::make_corpus({"I like deep learning .", "I like NLP .", "I enjoy flying ."}),
      {.window = 1});
  Cells expected{{{"I", "like"}, 2},   {{"I", "enjoy"}, 1},      {{"like", "deep"}, 1},
                 {{"like", "NLP"}, 1}, {{"enjoy", "flying"}, 1}, {{"deep", "learning"}, 1},
                 {{"NLP", "."}, 1},    {{"learning", "."}, 1},   {{"flying", "."}, 1}};
  for (const auto& [cell, count] : Cells(expected)) expected[{cell.second, cell.first}] = count;
  CHECK(cells_of(counts) == expected);

  const auto f = ss::svd(counts, 8);
  const std::array values{2.757263, 2.678248, 1.892213, std::numbers::phi,
                          1.191546, 0.948340, 0.618034, 0.569992};
  const std::array like{0.594438, 0.630121, 0.170208, 0.310038,
                        0.184062, 0.234778, 0.129535, 0.136813};
  for (int axis = 0; axis < 8; ++axis) {
    CHECK(f.s[axis] == Approx(values[axis]).margin(1e-6));
    CHECK(std::abs(f.u("like", axis)) == Approx(like[axis]).margin(1e-6));
  }
}

TEST_CASE("Word vectors are the scaled factors of the PPMI matrix") {
  const auto corpus = ss::make_corpus(random_sentences(300, 10, 40));
  const double power = GENERATE(0.0, 0.5);
  const bool add_contexts = GENERATE(false, true);
  const auto words = ss::word_vectors(corpus, {.dimensions = 6,
                                               .window = 2,
                                               .min_count = 1,
                                               .weights = ss::WindowWeights::flat,
                                               .smoothing = 0.5,
                                               .shift = 1.5,
                                               .power = power,
                                               .add_contexts = add_contexts,
                                               .tolerance = 0});
  const auto f = ss::svd(
      ss::ppmi(ss::cooccurrence(corpus, {.window = 2}), {.smoothing = 0.5, .shift = 1.5}), 6);
  const Eigen::MatrixXd expected = (f.u.values() + (add_contexts ? 1 : 0) * f.v.values()) *
                                   f.s.array().pow(power).matrix().asDiagonal();
  CHECK(words.labels() == f.u.row_labels());
  CHECK(words.values().cast<double>().isApprox(expected, 1e-2));
}

TEST_CASE("Words of one subject are near each other") {
  const auto words =
      ss::word_vectors(ss::read_corpus(project_file("data/corpus.txt"), ss::ProseTokenizer{}),
                       {.dimensions = 20, .min_count = 2});
  CHECK(words.dimensions() == 20);
  CHECK(words.odd_one_out({"cat", "dog", "piano", "puppy"}) == "piano");
  CHECK(words.odd_one_out({"rain", "doctor", "snow", "wind"}) == "doctor");
  CHECK(words.similarity("king", "queen") > words.similarity("king", "soup") + 0.5);
}

TEST_CASE("The default options suit the length of the text") {
  const auto corpus = ss::read_corpus(project_file("data/corpus.txt"), ss::ProseTokenizer{});
  const auto words = ss::word_vectors(corpus);
  CHECK(words.dimensions() == 21);
  CHECK(words.labels() == ss::build_vocabulary(corpus, {.min_count = 2}).words());
  CHECK(words.odd_one_out({"cat", "dog", "piano", "puppy"}) == "piano");
  CHECK(ss::word_vectors(ss::make_corpus({"a b c"})).size() == 3);
}

TEST_CASE("A word without neighbours is near no other") {
  const std::string text = as_lines(random_sentences(3000, 10, GENERATE(20, 600))) + "alone";
  const auto words = ss::word_vectors(ss::make_corpus({text}), {.dimensions = 30, .min_count = 1});
  CHECK(words.vector("alone").isZero(0));
}

TEST_CASE("Words that meet only each other are near their partners or nothing") {
  std::string text = file_bytes(project_file("data/corpus.txt"));
  for (int i = 0; i < 200; ++i) {
    const std::string pair = "left" + std::to_string(i) + " right" + std::to_string(i) + '\n';
    for (int times = 0; times < 2 + i % 5; ++times) text += pair;
  }
  const auto words = ss::word_vectors(ss::make_corpus({text}, ss::ProseTokenizer{}),
                                      {.dimensions = GENERATE(5, 40, 150)});
  for (int i = 0; i < 200; ++i) {
    for (const auto& [word, cosine] : words.nearest("left" + std::to_string(i), 2)) {
      REQUIRE((word == "right" + std::to_string(i) || cosine == 0));
    }
  }
}

TEST_CASE("Word vectors name what they cannot work with") {
  const auto corpus = ss::make_corpus({"a b"});
  CHECK_THROWS_WITH(ss::word_vectors(corpus, {.min_count = 2}), mentions("min_count, which is 2"));
  CHECK_THROWS_WITH(ss::word_vectors(ss::make_corpus({""})), mentions("no words"));
  CHECK_THROWS_WITH(ss::word_vectors(ss::make_corpus({"a", "b"}), {.min_count = 1}),
                    mentions("a sentence a line"));
  CHECK_THROWS_WITH(ss::word_vectors(corpus, {.min_count = 1, .shift = 9}), mentions("shift"));
  CHECK_THROWS_WITH(ss::word_vectors(corpus, {.dimensions = 0}), mentions("dimensions"));
  CHECK_THROWS_WITH(ss::word_vectors(corpus, {.power = 2}), mentions("power"));
}

TEST_CASE("Vectors from WordNet's glosses agree with people", "[.data]") {
  const auto men = ss::read_word_pairs(public_data("word-similarity/men-dev.txt"));
  const auto words = ss::word_vectors(
      ss::make_corpus({ss::read_wordnet(wordnet_folder()).glosses()}, ss::ProseTokenizer{}),
      {.dimensions = 100, .min_count = 10});
  CHECK(ss::evaluate_word_pairs(words, men).spearman > 0.6);
}

TEST_CASE("Word vectors in double agree with those in float") {
  const ss::Corpus corpus = ss::read_corpus(project_file("data/corpus.txt"));
  const ss::WordVectorOptions options{.dimensions = 8, .min_count = 2, .tolerance = 1e-5};
  const auto narrow = ss::word_vectors(corpus, options);
  CHECK(ss::word_vectors<double>(corpus, options)
            .values()
            .cast<float>()
            .isApprox(narrow.values(), 1e-3F));
}
