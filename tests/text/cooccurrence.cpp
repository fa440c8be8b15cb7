#include <algorithm>
#include <ranges>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include <semspace/text/cooccurrence.hpp>
#include <semspace/text/read_corpus.hpp>

#include "support/test.hpp"
#include "text/oracle.hpp"

TEST_CASE("A word can be its own neighbour, and no window crosses a line's end") {
  const auto counts = ss::cooccurrence(ss::make_corpus({"x y x\nz", "w"}), {.window = 2});
  CHECK(cells_of(counts) == Cells{{{"x", "y"}, 2}, {{"y", "x"}, 2}, {{"x", "x"}, 2}});
  CHECK(counts.rows() == 4);
  CHECK(counts.row_labels().shares_with(counts.col_labels()));
}

TEST_CASE("Every kind of window agrees with counting pair by pair") {
  using enum ss::WindowWeights;
  using enum ss::WindowSide;
  const auto sentences = random_sentences(200, 14, 150);
  const ss::CooccurrenceOptions options{.window = GENERATE(1, 4, 30),
                                        .weights = GENERATE(flat, linear, harmonic),
                                        .side = GENERATE(both, left, right)};
  CHECK(holds_cells(ss::cooccurrence(ss::make_corpus(sentences), options),
                    slow_counts(sentences, options)));
}

TEST_CASE("Short rows of a large vocabulary are counted as well as long ones") {
  const auto sentences = random_sentences(3000, 14, 100'000);
  CHECK(holds_cells(ss::cooccurrence(ss::make_corpus(sentences), {.window = 2}),
                    slow_counts(sentences, {.window = 2})));
}

TEST_CASE("Counts are the same to the last bit on any number of threads") {
  const auto corpus = ss::make_corpus({as_lines(random_sentences(60'000, 30, 60))});
  const auto count = [&](int threads) {
    return cells_of(ss::cooccurrence(
        corpus, {.weights = ss::WindowWeights::harmonic, .subsample = 0.01, .threads = threads}));
  };
  CHECK(count(1) == count(GENERATE(2, 5)));
}

TEST_CASE("Windows reach across the chunks in which a corpus is counted") {
  ss::Random random(3);
  std::vector<int> text(3000);
  for (int& word : text) word = static_cast<int>(random.below(7)) - (random.below(5) == 0 ? 1 : 0);
  const auto count = [&](ss::Index chunk, std::size_t step) {
    ss::detail::WindowCounter counter(7, {.left = {1, 0.1}, .right = {3, 0.3, 0.7}}, 1, chunk);
    for (std::size_t at = 0; at < text.size(); at += step) {
      counter.append(std::span(text).subspan(at, step));
    }
    return Eigen::MatrixXd(std::move(counter).finish());
  };
  CHECK(count(1, GENERATE(1, 3, 100)) == count(10'000, 3000));
}

TEST_CASE("Words that are left out are removed before the windows are laid") {
  const auto corpus = ss::make_corpus({"a rare b", "a the b the"});
  const auto counts =
      ss::cooccurrence(corpus, {.window = 1, .min_count = 2, .stop_words = {"the"}});
  CHECK(cells_of(counts) == Cells{{{"a", "b"}, 2}, {{"b", "a"}, 2}});
}

TEST_CASE("One pair seen 20 million times has its exact count") {
  // A line of 2n - 1 alternating words has n (n - 1) such pairs. No float holds the odd total.
  std::string line = "a";
  for (int i = 1; i < 4473; ++i) line += " b a";
  CHECK(ss::cooccurrence(ss::make_corpus({line, "a b"}), {.window = 10'000})("a", "b") ==
        4473 * 4472 + 1);
}

TEST_CASE("A corpus that is one 100 MB line is streamed, and gives the same counts") {
  const std::string a(39, 'a');
  const std::string b(29, 'b');
  const std::string c(29, 'c');
  const std::string unit = a + ' ' + b + ' ' + c + ' ';
  constexpr double repeats = 1'000'000;
  std::string line;
  for (int i = 0; i < repeats; ++i) line += unit;
  const auto counts = ss::cooccurrence(ss::read_corpus([&] { return std::istringstream(line); }),
                                       {.window = 2, .side = ss::WindowSide::right, .threads = 3});
  CHECK(cells_of(counts) == Cells{{{a, b}, repeats},
                                  {{a, c}, repeats},
                                  {{b, c}, repeats},
                                  {{b, a}, repeats - 1},
                                  {{c, a}, repeats - 1},
                                  {{c, b}, repeats - 1}});
}

TEST_CASE("Subsampling keeps a frequent word with the stated probability, and rare ones always") {
  // "the" makes up half of the tokens, so it is kept with probability sqrt(0.02 / 0.5) = 0.2.
  std::vector<std::string> lines(20'000);
  for (int i = 0; auto& line : lines) line = "the w" + std::to_string(i++ % 100);
  lines.emplace_back("rare words");
  const auto corpus = ss::make_corpus(lines);
  const auto counts = ss::cooccurrence(corpus, {.subsample = 0.02});
  CHECK(counts.row("the").values().sum() == Approx(4000).margin(200));
  CHECK(counts("rare", "words") == 1);
  CHECK(cells_of(counts) != cells_of(ss::cooccurrence(corpus, {.subsample = 0.02, .seed = 2})));
}

TEST_CASE("A given vocabulary is shared, and may come from another corpus") {
  const auto vocabulary = ss::build_vocabulary(ss::make_corpus({"a b c"}));
  const auto corpus = ss::make_corpus({"a new b"});
  const auto counts = ss::cooccurrence(corpus, vocabulary, {.window = 1});
  CHECK(counts.row_labels().shares_with(vocabulary.words()));
  CHECK(cells_of(counts) == Cells{{{"a", "b"}, 1}, {{"b", "a"}, 1}});
  CHECK_THROWS_WITH(ss::cooccurrence(corpus, vocabulary, {.min_count = 2}), mentions("min_count"));
}

TEST_CASE("An empty corpus has an empty matrix") {
  CHECK(ss::cooccurrence(ss::make_corpus({"", " \n"})).rows() == 0);
}

TEST_CASE("Counting names the option that it cannot accept") {
  const auto corpus = ss::make_corpus({"a b"});
  CHECK_THROWS_WITH(ss::cooccurrence(corpus, {.window = 0}), mentions("window"));
  CHECK_THROWS_AS(ss::cooccurrence(corpus, {.window = ss::max_window + 1}), ss::LimitExceeded);
  CHECK_THROWS_WITH(ss::cooccurrence(corpus, {.min_count = -1}), mentions("min_count"));
  CHECK_THROWS_WITH(ss::cooccurrence(corpus, {.subsample = -1}), mentions("subsample"));
  CHECK_THROWS_WITH(ss::cooccurrence(corpus, {.threads = -1}), mentions("threads"));
}

TEST_CASE("Counting reports both of its passes, and can be stopped") {
  const auto corpus = ss::make_corpus({"a b"});
  std::vector<std::string> stages;
  const auto note = [&](const ss::Progress& progress) {
    stages.emplace_back(progress.stage);
    return progress.done == progress.total;
  };
  CHECK(ss::cooccurrence(corpus, {.progress = note}).rows() == 2);
  CHECK(stages == std::vector<std::string>{"vocabulary", "counting"});
  CHECK_THROWS_AS(ss::cooccurrence(corpus, {.progress = [](const auto&) { return false; }}),
                  ss::Stopped);
}

TEST_CASE("Counts past the limit are refused by name") {
  CHECK_NOTHROW(ss::detail::require_counts_fit(ss::max_entries));
  CHECK_THROWS_WITH(ss::detail::require_counts_fit(ss::max_entries + 1),
                    mentions("2147483647") && mentions("min_count"));
}
