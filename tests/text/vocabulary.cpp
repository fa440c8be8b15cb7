#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/random.hpp>
#include <semspace/text/vocabulary.hpp>

#include "support/test.hpp"
#include "text/oracle.hpp"

using Words = ss::LabelIndex<std::string>;

TEST_CASE("A vocabulary runs from frequent to rare, and can be cut three ways") {
  const auto corpus = ss::make_corpus({"d c b the", "c b the the a"});
  const auto all = ss::build_vocabulary(corpus);
  CHECK(all.words() == Words{"the", "b", "c", "a", "d"});
  CHECK(all.counts() == std::vector<std::int64_t>{3, 2, 2, 1, 1});
  CHECK_THROWS_AS(all.count("e"), ss::UnknownLabel);
  CHECK(ss::build_vocabulary(corpus, {.min_count = 2}).words() == Words{"the", "b", "c"});

  const auto cut = ss::build_vocabulary(corpus, {.max_words = 3, .stop_words = {"the", "unseen"}});
  CHECK(cut.words() == Words{"b", "c", "a"});
  CHECK(cut.corpus_tokens() == 9);
}

TEST_CASE("Stop words are spelt as the tokenizer spells them") {
  const auto lower = [](std::string_view line, const ss::TokenSink& emit) {
    ss::WhitespaceTokenizer{}(ss::detail::ascii_lowercase(line), emit);
  };
  const auto corpus = ss::make_corpus({"THE new York"}, lower);
  CHECK(ss::build_vocabulary(corpus, {.stop_words = {"The", "new york"}}).words() ==
        Words{"new", "york"});
}

TEST_CASE("Threads count every word") {
  const auto sentences = random_sentences(20'000, 20, 5000);
  std::map<std::string, std::int64_t> expected;
  for (const auto& sentence : sentences) {
    for (const auto& word : sentence) ++expected[word];
  }
  const auto vocabulary = ss::build_vocabulary(ss::make_corpus(sentences), {.threads = 3});
  std::map<std::string, std::int64_t> found;
  for (const auto& word : vocabulary.words()) found[word] = vocabulary.count(word);
  CHECK(found == expected);
}

TEST_CASE("A vocabulary checks its parts") {
  CHECK_THROWS_AS(ss::Vocabulary(Words{"a"}, {1, 2}, 3), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::Vocabulary(Words{"a"}, {-1}, 3), ss::InvalidArgument);
}

TEST_CASE("Words that differ in one byte, or only in length, are told apart") {
  std::vector<std::string> tokens{"none"};
  for (std::size_t size = 1; size <= 20; ++size) {
    for (std::size_t at = 0; at < size; ++at) {
      for (char c = 'b'; c <= 'z'; ++c) tokens.emplace_back(size, 'a')[at] = c;
    }
    tokens.emplace_back(size, '\0');
  }
  const auto vocabulary = ss::build_vocabulary(ss::make_corpus(Sentences{tokens, tokens}));
  CHECK(vocabulary.counts() == std::vector<std::int64_t>(tokens.size(), 2));
}

TEST_CASE("Long words and frequent words are merged, ordered and stopped as others are") {
  const std::string stem = "electroencephalo";
  std::vector<std::string> lines(3000, stem + "gram " + stem + "graph b a " + stem);
  lines.front() += ' ' + stem + "y b";
  lines.back() = stem + "x " + lines.back();
  const auto vocabulary =
      ss::build_vocabulary(ss::make_corpus(lines), {.stop_words = {stem, ""}, .threads = 3});
  CHECK(vocabulary.words() ==
        Words{"b", "a", stem + "gram", stem + "graph", stem + "x", stem + "y"});
  CHECK(vocabulary.counts() == std::vector<std::int64_t>{3001, 3000, 3000, 3000, 1, 1});
}

TEST_CASE("Equally frequent words are in the order of their bytes, however they begin") {
  ss::Random random(5);
  std::map<std::string, int> counts;
  std::vector<std::string> tokens(9000);
  for (std::string& token : tokens) {
    for (auto left = random.below(9); left >= 0; --left) token += "a\0\xe9"[random.below(3)];
    ++counts[token];
  }
  std::vector<std::string> expected;
  expected.reserve(counts.size());
  for (const auto& entry : counts) expected.push_back(entry.first);
  std::ranges::stable_sort(expected, {}, [&](const std::string& word) { return -counts[word]; });
  CHECK(ss::build_vocabulary(ss::make_corpus(std::vector<std::vector<std::string>>{tokens}))
            .words() == ss::LabelIndex<>(expected));
}
