#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <semspace/io/save/text.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/stem.hpp>

#include "io/saving.hpp"
#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("Vocabularies and document indexes are saved whole") {
  check_saving("vocabulary", ss::Vocabulary({"tea", "cafe"}, {5'000'000'000, 1}, 6'000'000'000),
               [](const auto& v) { return std::tuple(v.words(), v.counts(), v.corpus_tokens()); });

  const ss::LabelIndex<> terms{"tea", "cafe"};
  const ss::TermWeights weights(ss::TermWeighting::log_entropy, {terms, Eigen::Vector2d(0.5, 1)});
  const ss::ProseTokenizer prose{.strip_accents = true, .first_edition = true};
  const auto answer = [](const auto& index) { return index.search("Tea, tea++! Café?"); };
  const ss::DenseValues<float> square = ss::DenseValues<float>::Identity(2, 2);
  const ss::SparseValues<double> postings = square.cast<double>().sparseView();

  const ss::KeywordIndex<int> keywords(weights, {terms, {7, 8}, postings}, {.as_written = true});
  check_saving("keyword_index", keywords,
               [](const auto& index) { return index.search("tea cafe Tea"); });

  const ss::LsaIndex<int, ss::ProseTokenizer> lsa(weights, {terms, square}, {{7, 8}, square},
                                                  prose);
  check_saving("lsa_index", lsa, answer);
  CHECK_THROWS_WITH(ss::load<ss::LsaIndex<int>>(text_input(saved_bytes(lsa))),
                    mentions("with ProseTokenizer"));
}

TEST_CASE("An index from the first release has no counts to edit, but LSA still folds in") {
  auto keywords =
      ss::load<ss::KeywordIndex<int>>(project_file("tests/io/saved/keyword_index.semspace"));
  CHECK_THROWS_WITH(keywords.add(9, "tea"), mentions("build it again"));
  auto lsa = ss::load<ss::LsaIndex<int, ss::ProseTokenizer>>(
      project_file("tests/io/saved/lsa_index.semspace"));
  lsa.remove(7);
  lsa.add(9, "tea");
  CHECK(lsa.search("tea", 1) == ss::Ranking<int>{{9, 1}});
}

TEST_CASE("Edited indexes are saved with their counts, options and tokenizers") {
  const std::map<int, std::string> notes{
      {1, "The green teas"}, {2, "tea, tea and cakes"}, {3, "x"}};
  const auto answer = [](auto index) {
    index.add(9, "The green tea cakes");
    return labels_of(index.search("The TEA cakes"));
  };
  const ss::PhraseTokenizer tokenizer(ss::LabelIndex<>{"green_tea"},
                                      ss::StemmingTokenizer("english"));
  auto keywords = ss::keyword_index(notes, {.min_count = 2, .stop_words = {"the"}}, tokenizer);
  keywords.remove(3);
  check_saving("bm25_index", keywords, answer);

  // Made from parts, so that the file does not depend on the SVD's rounding.
  const auto counts = ss::document_counts(notes);
  const auto weights = ss::fit_term_weights(counts, ss::TermWeighting::bm25);
  const ss::LsaIndex<int> latent(
      weights, {weights.terms(), ss::DenseValues<float>::Identity(counts.cols(), 2)},
      {counts.row_labels(), ss::DenseValues<float>::Identity(3, 2)});
  check_saving("blended_index", ss::LsaIndex<int>(latent, ss::keyword_index(notes), 0.6), answer);
}

TEST_CASE(
    "An index that splits on white space also loads as the default type, among other models") {
  const auto index = ss::keyword_index(std::map<int, std::string>{{1, "Tea!"}, {2, "tea"}}, {},
                                       ss::WhitespaceTokenizer{});
  const std::string bytes = saved_bytes(std::tuple(index, index.labels()));
  const auto both =
      ss::load<std::tuple<ss::KeywordIndex<int>, ss::LabelIndex<int>>>(text_input(bytes));
  CHECK(labels_of(std::get<0>(both).search("Tea!")) == std::vector{1});
}
