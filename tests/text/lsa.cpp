#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/line_reader.hpp>
#include <semspace/core/random.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/prose.hpp>

#include "support/test.hpp"

namespace {

using Library = std::vector<std::pair<int, std::string>>;

/// Document i draws on the 40 words of subject i % 3. The last shares no word with the others.
Library three_subjects(int documents) {
  ss::Random random(2);
  Library library;
  for (int i = 0; i < documents; ++i) {
    std::string text;
    for (int word = 0; word < 12; ++word) {
      text += "abc"[i % 3] + std::to_string(random.below(40)) + ' ';
    }
    library.emplace_back(i, text);
  }
  library.emplace_back(documents, "quokka");
  return library;
}

}  // namespace

TEST_CASE("LSA finds documents on the subject that lack the query's word") {
  const auto library = three_subjects(GENERATE(60, 1500));
  const auto index =
      ss::lsa_index(library, {.dimensions = 3, .keyword_weight = 0}, ss::ProseTokenizer{});
  const auto ranking = index.search("B7?", std::ssize(library) / 3);
  int lack_it = 0;
  for (const auto& [label, cosine] : ranking) {
    CHECK((label % 3 == 1 && cosine > 0.99));
    lack_it += library[label].second.find("b7 ") == std::string::npos ? 1 : 0;
  }
  CHECK(lack_it > std::ssize(ranking) / 2);

  for (int axis = 0; axis < 3; ++axis) {
    const auto terms = index.top_terms(axis, 5);
    for (const auto& [term, weight] : terms) {
      CHECK(term[0] == terms[0].label[0]);
      CHECK(weight == index.axes()(term, axis));
    }
  }
}

TEST_CASE("A term that truncation loses has no vector, and the keyword half finds it") {
  const auto library = three_subjects(GENERATE(60, 1500));
  const auto index = ss::lsa_index(library, {.dimensions = 3, .min_count = GENERATE(1, 2)});
  const int last = library.back().first;
  CHECK(index.documents().vector(last).isZero(0));
  CHECK(labels_of(index.search("quokka")) == std::vector{last});
  CHECK(ss::lsa_index(library, {.dimensions = 3, .keyword_weight = 0}).search("quokka").empty());
}

TEST_CASE("Documents that share no word with a real collection are near none of it") {
  Library library;
  for (ss::LineReader lines(project_file("data/corpus.txt")); lines.next();) {
    library.emplace_back(static_cast<int>(library.size()), lines.line());
  }
  const auto real = static_cast<int>(library.size());
  for (int i = 0; i < 200; ++i) {
    library.emplace_back(real + i, "left" + std::to_string(i) + " right" + std::to_string(i));
  }
  const auto index = ss::lsa_index(library, {.dimensions = GENERATE(10, 100)});
  for (int i = 0; i < 200; i += 7) {
    CHECK(labels_of(index.search("left" + std::to_string(i))) == std::vector{real + i});
    CHECK(index.documents().nearest(real + i, 1)[0].score == 0);
  }
}

TEST_CASE("The blend follows its formula, with any filter and limits") {
  const auto library = three_subjects(400);
  const auto index = ss::lsa_index(library, {.dimensions = 12});
  const std::string query = GENERATE("a1", "a1 b2 b2 quokka");
  Eigen::VectorXd keywords = Eigen::VectorXd::Zero(index.size());
  for (const auto& [label, score] : ss::keyword_index(library).search(query, 999)) {
    keywords[label] = score;
  }
  Eigen::MatrixXd units = index.documents().values().cast<double>();
  for (auto row : units.rowwise()) row.normalize();
  const auto blend = [&](const Eigen::VectorXd& vector) {
    const Eigen::VectorXd cosines = (units * vector).cwiseMax(0);
    ss::TopN all(index.size(), 1e-300);
    for (int i = 0; i < index.size(); ++i) {
      all.offer(i, 0.6 * keywords[i] / keywords.maxCoeff() + 0.4 * cosines[i] / cosines.maxCoeff());
    }
    return std::move(all).ranked();
  };
  const Eigen::VectorXd folded = index.fold(query).vector.cast<double>().normalized();
  auto first = blend(folded);
  first.resize(5);
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(12);
  for (const auto& [row, score] : first) sum += score * (folded + units.row(row).transpose());

  const ss::SearchOptions<int> options = GENERATE(
      ss::SearchOptions<int>{}, ss::SearchOptions<int>{.min_score = 0.2, .max_score = 0.35},
      ss::SearchOptions<int>{.filter = [](int label) { return label % 4 == 1; }});
  auto expected = blend(sum);
  std::erase_if(expected, [&](const auto& hit) {
    return hit.score < options.min_score || hit.score > options.max_score ||
           (options.filter && !options.filter(static_cast<int>(hit.label)));
  });
  const auto found = index.search(query, 60, options);
  REQUIRE(found.size() == std::min<std::size_t>(expected.size(), 60));
  for (std::size_t i = 0; i < found.size(); ++i) {
    CHECK(found[i].score == Approx(expected[i].score).margin(1e-5));
  }
  ss::SearchOptions<int> threaded = options;
  threaded.threads = 3;
  CHECK(index.search_each(std::vector(30, query), 60, threaded) == std::vector(30, found));
}

TEST_CASE("Edits reach both halves of an LSA index, and no copy of it") {
  const auto library = three_subjects(30);
  auto index = ss::lsa_index(library, {.dimensions = 3});
  const auto copy = index;
  index.add(100, "wombat");
  index.assign(4, "c1 c2 numbat");
  index.remove(index.labels()[0]);
  CHECK(labels_of(index.search("wombat")) == std::vector{100});
  const auto hits = index.search("numbat", 5);
  REQUIRE(hits.size() == 5);
  CHECK(hits[0].label == 4);
  CHECK(hits[1].label % 3 == 2);
  CHECK(index.search("a1 a2 a3", 99, {.filter = [](int label) { return label == 0; }}).empty());
  CHECK(index.keywords()->labels() == index.labels());
  CHECK(copy.search("wombat").empty());

  CHECK_THROWS_AS(index.remove(0), ss::UnknownLabel);
  while (index.size() > 0) index.remove(index.labels()[0]);
  CHECK(index.search("a1").empty());
  index.assign(7, "a1");
  CHECK(labels_of(index.search("a2")) == std::vector{7});
}

TEST_CASE("A document that is folded in again lands on its own vector") {
  const auto library = three_subjects(300);
  auto index = ss::lsa_index(library, {.dimensions = 20});
  const auto folded = index.add(1000, library[5].second + "never seen");
  CHECK(folded.vector.isApprox(index.documents().vector(5), 1e-3F));
  CHECK(folded.known_words == 12);
  CHECK(folded.unknown_words == 2);
  CHECK(index.documents().nearest(5, 1)[0].label == 1000);
  CHECK(index.search("never seen")[0].label == 1000);
  CHECK_THROWS_AS(index.add(5, "a1"), ss::InvalidArgument);
}

TEST_CASE("With every axis kept, LSA compares documents as their weights do") {
  const auto library = three_subjects(12);
  const auto index = ss::lsa_index(library, {.weighting = ss::TermWeighting::tf_idf});
  CHECK(index.dimensions() == 13);
  for (const auto& [label, cosine] :
       ss::keyword_index(library, {.weighting = ss::TermWeighting::tf_idf})
           .search(library[0].second)) {
    CHECK(index.documents().similarity(0, label) == Approx(cosine).margin(1e-5));
  }
}

TEST_CASE("LSA names what it cannot work with") {
  CHECK_THROWS_WITH(ss::lsa_index(Library{}), mentions("no words"));
  CHECK_THROWS_WITH(ss::lsa_index(Library{{1, "a"}}, {.min_count = 2}), mentions("min_count"));
  CHECK_THROWS_WITH(ss::lsa_index(Library{{1, "a"}}, {.dimensions = 0}), mentions("dimensions"));
  CHECK_THROWS_WITH(ss::lsa_index(Library{{1, "a"}}, {.keyword_weight = 2}),
                    mentions("keyword_weight"));
  const ss::LsaOptions no_weights{.weighting = ss::TermWeighting::log_entropy};
  CHECK(ss::lsa_index(Library{{1, "a"}, {2, "a"}}, no_weights).search("a").size() == 2);
}
