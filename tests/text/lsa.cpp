#include <cmath>
#include <string>
#include <utility>
#include <vector>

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
  const auto index = ss::lsa_index(library, {.dimensions = 3}, ss::ProseTokenizer{});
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

TEST_CASE("A term that truncation loses matches nothing, and keywords still find it") {
  const auto library = three_subjects(GENERATE(60, 1500));
  const auto index = ss::lsa_index(library, {.dimensions = 3});
  const int last = library.back().first;
  CHECK(index.search("quokka").empty());
  CHECK(index.documents().vector(last).isZero(0));
  CHECK(labels_of(ss::keyword_index(library).search("quokka")) == std::vector{last});
}

TEST_CASE("A document that is folded in again lands on its own vector") {
  const auto library = three_subjects(300);
  auto index = ss::lsa_index(library, {.dimensions = 20});
  const auto folded = index.add(1000, library[5].second + "never seen");
  CHECK(folded.vector.isApprox(index.documents().vector(5), 1e-3F));
  CHECK(folded.known_words == 12);
  CHECK(folded.unknown_words == 2);
  CHECK(index.documents().nearest(5, 1)[0].label == 1000);
  CHECK(index.search("never seen").empty());
  CHECK_THROWS_AS(index.add(5, "a1"), ss::InvalidArgument);
}

TEST_CASE("With every axis kept, LSA compares documents as their weights do") {
  const auto library = three_subjects(12);
  const auto index = ss::lsa_index(library, {.weighting = ss::TermWeighting::tf_idf});
  CHECK(index.dimensions() == 13);
  for (const auto& [label, cosine] : ss::keyword_index(library).search(library[0].second)) {
    CHECK(index.documents().similarity(0, label) == Approx(cosine).margin(1e-5));
  }
}

TEST_CASE("LSA names what it cannot work with") {
  CHECK_THROWS_WITH(ss::lsa_index(Library{}), mentions("no words"));
  CHECK_THROWS_WITH(ss::lsa_index(Library{{1, "a"}}, {.min_count = 2}), mentions("min_count"));
  CHECK_THROWS_WITH(ss::lsa_index(Library{{1, "a"}}, {.dimensions = 0}), mentions("dimensions"));
  CHECK(ss::lsa_index(Library{{1, "a"}, {2, "a"}}).search("a").empty());
}
