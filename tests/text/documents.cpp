#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <numbers>
#include <ranges>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/matrix/arithmetic.hpp>
#include <semspace/text/documents.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/term_weights.hpp>

#include "support/files.hpp"
#include "support/test.hpp"
#include "text/oracle.hpp"

namespace {

using Shelf = std::map<std::string, std::string>;

Shelf pet_shelf() {
  return {{"a", "the cat\nthe cat dog"}, {"b", "the the dog"}, {"c", "the the"}};
}

}  // namespace

TEST_CASE("A document is counted whole, however long or short") {
  const auto sentences = random_sentences(30'000, 8, 50);
  const Shelf shelf{{"empty", ""}, {"long", as_lines(sentences)}, {"short", "w1\n\nw1"}};
  Cells expected{{{"short", "w1"}, 2}};
  for (const auto& sentence : sentences) {
    for (const auto& word : sentence) ++expected[{"long", word}];
  }
  const auto counts = ss::document_counts(shelf, {.threads = 3});
  CHECK(counts.rows() == 3);
  CHECK(holds_cells(counts, expected));
}

TEST_CASE("Documents come in any range of labels and texts") {
  struct Note {
    int id;
    const char* text;
  };
  CHECK(ss::document_counts(std::vector<Note>{{7, "x x"}, {3, "y"}})(7, "x") == 2);

  std::istringstream once("x y");
  const auto doubled = [](const std::string& word) { return std::pair(word, word + ' ' + word); };
  CHECK(cells_of(ss::document_counts(std::views::istream<std::string>(once) |
                                     std::views::transform(doubled))) ==
        Cells{{{"x", "x"}, 2}, {{"y", "y"}, 2}});
  CHECK(ss::document_counts(Shelf{}).rows() == 0);
}

TEST_CASE("A bad document is named") {
  const std::vector<std::pair<std::string, std::string>> twice{{"a", "x"}, {"a", "y"}};
  CHECK_THROWS_WITH(ss::document_counts(twice), "document \"a\" is repeated");
  CHECK_THROWS_WITH(ss::document_counts(Shelf{{"menu", "tea\ncaf\xe9"}}, {}, ss::ProseTokenizer{}),
                    mentions("document \"menu\": line 2"));
}

TEST_CASE("A folder's files are documents") {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "old");
  std::ofstream(folder / "old/b.txt") << "\xef\xbb\xbfone\r\ntwo";
  std::ofstream(folder / "a.txt") << "";
  const auto documents = ss::read_documents(folder / "");
  CHECK(Shelf(documents.begin(), documents.end()) ==
        Shelf{{"a.txt", ""}, {"old/b.txt", "one\ntwo"}});

  std::ofstream(folder / "photo.png") << "PNG" << '\0';
  CHECK_THROWS_WITH(ss::read_documents(folder / ""), mentions("photo.png"));
  std::string skipped;
  CHECK(ss::read_documents(folder / "", [&](const auto& error) { skipped += error.what(); }) ==
        documents);
  CHECK_THAT(skipped, mentions("photo.png"));
}

TEST_CASE("Tf-idf follows its formula") {
  const auto weighted = ss::tf_idf(ss::document_counts(pet_shelf()));
  const double cat = 2 * (1 + std::log(4.0 / 2));
  const double dog = 1 + std::log(4.0 / 3);
  CHECK(weighted("a", "cat") == Approx(cat / std::hypot(2, cat, dog)));
  CHECK(weighted("b", "dog") == Approx(dog / std::hypot(2, dog)));
  CHECK(weighted("c", "the") == Approx(1));
}

TEST_CASE("Log-entropy follows its formula, and gives an evenly spread term no weight") {
  const auto weighted = ss::log_entropy(ss::document_counts(pet_shelf()));
  const double cat = std::log(3);
  const double dog = std::numbers::ln2 * (1 - std::numbers::ln2 / std::log(3));
  CHECK(weighted("a", "cat") == Approx(cat / std::hypot(cat, dog)));
  CHECK(weighted("b", "dog") == Approx(1));
  CHECK(weighted.row("c").values().isZero(0));
  CHECK(ss::log_entropy(ss::document_counts(Shelf{{"only", "word"}}))("only", "word") == 1);
}

TEST_CASE("BM25 weights follow their formula") {
  const auto counts = ss::document_counts(pet_shelf());
  const auto weighted = ss::fit_term_weights(counts, ss::TermWeighting::bm25).apply(counts);
  const double cat = std::log(1 + 2.5 / 1.5) * 2 / (2 + 0.3 + 0.9 * 1.5);
  const double dog = std::log(1 + 1.5 / 2.5) * 1 / (1 + 0.3 + 0.9 * 1.5);
  CHECK(weighted("a", "cat") / weighted("a", "dog") == Approx(cat / dog));
  CHECK(weighted.row("a").values().norm() == Approx(1));
}

TEST_CASE("New counts and new texts get the weights that were learned") {
  const auto counts = ss::document_counts(pet_shelf());
  const auto weights = ss::fit_term_weights(
      counts,
      GENERATE(ss::TermWeighting::tf_idf, ss::TermWeighting::log_entropy, ss::TermWeighting::bm25));
  const Eigen::VectorXd expected = weights.apply(counts).row("a").values();
  const std::string again = "dog emu cat the emu emu the cat";
  CHECK(
      weights.apply(ss::document_counts(Shelf{{"d", again}})).row("d").values().isApprox(expected));
  const auto text = weights.apply(ss::tokenize(again));
  CHECK(text.weights.toDense().isApprox(expected));
  CHECK(text.known_words == 5);
  CHECK(text.unknown_words == 3);
}

TEST_CASE("With tf-idf, keyword search ranks the documents that share a word by cosine") {
  const auto index = ss::keyword_index(pet_shelf(), {.weighting = ss::TermWeighting::tf_idf});
  const auto weighted = ss::tf_idf(ss::document_counts(pet_shelf()));
  const auto ranking = index.search("The dog, the EMU!");
  REQUIRE(labels_of(ranking) == std::vector<std::string>{"b", "c", "a"});
  for (const auto& [label, cosine] : ranking) {
    CHECK(cosine == Approx(weighted.row(label).values().dot(weighted.row("b").values())));
  }
  CHECK(labels_of(index.search("cat")) == std::vector<std::string>{"a"});
  CHECK(index.search("emu").empty());
  CHECK(index.search("dog", 0).empty());
  CHECK(index.weigh("emu dog").unknown_words == 1);
  CHECK_THROWS_AS(ss::KeywordIndex<>(index.weights(), {}), ss::InvalidArgument);
}

TEST_CASE("Keyword search over many documents is a product with the postings") {
  ss::Random random(8);
  std::vector<std::pair<int, std::string>> documents;
  for (int i = 0; i < 10'000; ++i) {
    std::string text = i == 5 || i == 9'999 ? "rare" : "";
    for (int word = 0; word < 4; ++word) text += " w" + std::to_string(random.below(30));
    documents.emplace_back(i, text);
  }
  const auto index = ss::keyword_index(documents, {.weighting = ss::TermWeighting::tf_idf});
  for (const std::string query : {"rare", "w1 w2 w2 rare", "unknown"}) {
    const Eigen::VectorXd cosines =
        index.postings().values().transpose() * Eigen::VectorXd(index.weigh(query).weights);
    const auto found = index.search(query, 10'000);
    REQUIRE(std::ssize(found) == (cosines.array() > 0).count());
    for (const auto& [label, score] : found) REQUIRE(score == Approx(cosines[label]));
  }
  CHECK_THROWS_WITH(ss::KeywordIndex<int>(index.weights(), index.postings() * -1.0),
                    mentions("not negative"));
}
