#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/matrix/arithmetic.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/prose.hpp>

#include "support/test.hpp"

namespace {

using Notes = std::map<int, std::string>;

std::string random_note(ss::Random& random, int longest, int words) {
  std::string text;
  for (auto left = random.below(longest + 1); left > 0; --left) {
    text += " w" + std::to_string(random.below(random.below(words) + 1));
  }
  return text;
}

std::map<int, double> scores_by_label(const ss::Ranking<int>& ranking) {
  std::map<int, double> scores;
  for (const auto& [label, score] : ranking) scores[label] = score;
  return scores;
}

std::map<int, double> slow_bm25(const Notes& notes, const std::string& query) {
  std::map<int, std::vector<std::string>> tokens;
  const auto documents = static_cast<double>(notes.size());
  double mean = 0;
  for (const auto& [label, text] : notes) {
    mean += static_cast<double>((tokens[label] = ss::tokenize(text)).size()) / documents;
  }
  std::map<int, double> scores;
  for (const std::string& word : ss::tokenize(query)) {
    std::map<int, double> counts;
    for (const auto& [label, own] : tokens) {
      if (const auto n = std::ranges::count(own, word)) counts[label] = static_cast<double>(n);
    }
    const auto d = static_cast<double>(counts.size());
    for (const auto& [label, n] : counts) {
      const double length = static_cast<double>(tokens[label].size()) / mean;
      scores[label] += std::log(1 + (documents - d + 0.5) / (d + 0.5)) * 2.2 * n /
                       (n + 1.2 * (0.25 + 0.75 * length));
    }
  }
  return scores;
}

}  // namespace

TEST_CASE("Keyword scores are BM25's") {
  ss::Random random(3);
  Notes notes;
  for (int i = 0; i < 5000; ++i) notes[i] = random_note(random, 6, 60);
  notes[7] = notes[4999] = "rare w1";
  const auto index = ss::keyword_index(notes);
  for (const std::string query : {"rare", "w0 w5 w5 rare unknown", "unknown", ""}) {
    const auto found = scores_by_label(index.search(query, 5000));
    const auto expected = slow_bm25(notes, query);
    CHECK(std::ranges::equal(found, expected, [](const auto& a, const auto& b) {
      return a.first == b.first && std::abs(a.second - b.second) < 1e-10;
    }));
  }
  CHECK(labels_of(index.search("RARE!")) == std::vector{7, 4999});
}

TEST_CASE("The top few, which skip postings, are the start of the whole ranking") {
  ss::Random random(6);
  Notes notes;
  for (int i = 0; i < 9000; ++i) notes[i] = random_note(random, 3, 3) + random_note(random, 3, 300);
  auto index = ss::keyword_index(notes);
  for (int i = 0; i < 9000; i += 11) index.remove(i);
  for (int i = 0; i < 20; ++i) {
    const std::string query = "w0 w1" + random_note(random, 4, 300);
    auto expected = index.search(query, 9000);
    expected.resize(1 + i);
    CHECK(index.search(query, 1 + i) == expected);
  }
}

TEST_CASE("After any edits, keyword scores are those of an index built afresh") {
  using enum ss::TermWeighting;
  const auto options = GENERATE(
      ss::KeywordOptions{}, ss::KeywordOptions{.min_count = 4, .stop_words = {"W0"}},
      ss::KeywordOptions{.max_words = 9}, ss::KeywordOptions{.min_count = 2, .weighting = tf_idf},
      ss::KeywordOptions{.weighting = log_entropy});
  ss::Random random(9);
  Notes notes{{0, "w1 w2"}, {1, ""}};
  auto index = ss::keyword_index(notes, options);
  for (int step = 0; step < 300; ++step) {
    const auto label = static_cast<int>(random.below(20));
    const bool shrinking = step / 75 % 2 == 1;
    if (!notes.contains(label) && !shrinking) {
      index.add(label, notes[label] = random_note(random, 8, 30));
    } else if (!shrinking) {
      index.assign(label, notes[label] = random_note(random, 8, 30));
    } else if (notes.erase(label) > 0) {
      index.remove(label);
    }
    const std::string query = random_note(random, 5, 30);
    REQUIRE(index.size() == std::ssize(notes));
    const auto found = scores_by_label(index.search(query, 20));
    const auto afresh = scores_by_label(ss::keyword_index(notes, options).search(query, 20));
    const double tolerance = options.weighting == bm25 ? 0 : 1e-12;
    REQUIRE(std::ranges::equal(found, afresh, [&](const auto& a, const auto& b) {
      return a.first == b.first && std::abs(a.second - b.second) <= tolerance;
    }));
  }
}

TEST_CASE("A failed edit changes nothing, and no edit reaches a copy") {
  auto index = ss::keyword_index(std::map<std::string, std::string>{{"a", "x"}, {"b", "x y"}}, {},
                                 ss::ProseTokenizer{});
  const auto copy = index;
  const auto before = index.search("x y");
  CHECK_THROWS_WITH(index.add("a", "z"), mentions("\"a\" is already indexed"));
  CHECK_THROWS_WITH(index.assign("a", "z\xff"), mentions("UTF-8"));
  CHECK_THROWS_AS(index.remove("c"), ss::UnknownLabel);
  CHECK(index.search("x y") == before);

  index.assign(index.labels()[1], index.labels()[0]);
  index.remove(index.labels()[0]);
  CHECK(labels_of(index.search("a x")) == std::vector<std::string>{"b"});
  CHECK(copy.search("x y") == before);
}

TEST_CASE("A moved-from keyword index is empty, and can be filled again") {
  auto index = ss::keyword_index(Notes{{1, "x y z"}});
  const auto taken = std::move(index);
  // NOLINTBEGIN(bugprone-use-after-move)
  CHECK(index.search("x").empty());
  CHECK(index.weigh("x").unknown_words == 1);
  index.add(1, "x y z");
  CHECK(index.search("x") == taken.search("x"));
  // NOLINTEND(bugprone-use-after-move)
}

TEST_CASE("Keyword searches take a filter and limits, alone or as a batch on threads") {
  ss::Random random(4);
  Notes notes;
  for (int i = 0; i < 3000; ++i) notes[i] = random_note(random, 9, 40);
  const auto index = ss::keyword_index(notes);
  const ss::SearchOptions<int> options{
      .filter = [](int label) { return label % 3 == 0; }, .max_score = 3, .threads = 3};
  std::vector<std::string> queries(40);
  for (std::string& query : queries) query = random_note(random, 3, 40);
  const auto batch = index.search_each(queries, 5, options);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    auto expected = index.search(queries[i], 3000);
    std::erase_if(expected, [](const auto& hit) { return hit.label % 3 != 0 || hit.score > 3; });
    expected.resize(std::min<std::size_t>(expected.size(), 5));
    CHECK(batch[i] == expected);
  }
}

TEST_CASE("Chinese is found whether or not the documents and the query are segmented") {
  const Notes notes{{1, "读者 喜欢 图书馆"}, {2, "我们今天去公园散步"}};
  const auto index = ss::keyword_index(notes, {}, ss::ProseTokenizer{});
  CHECK(labels_of(index.search("图书馆")) == std::vector{1});
  CHECK(labels_of(index.search("公园 散步")) == std::vector{2});
  CHECK(labels_of(ss::keyword_index(notes).search("图书馆")) == std::vector{1});
}

TEST_CASE("A keyword index refuses what cannot be counts") {
  const auto counts = ss::document_counts(Notes{{1, "x"}});
  CHECK_THROWS_WITH(ss::KeywordIndex<int>(counts * 0.5), mentions("whole number"));
  CHECK_THROWS_WITH(ss::keyword_index(Notes{}, {.min_count = -1}), mentions("min_count"));
}
