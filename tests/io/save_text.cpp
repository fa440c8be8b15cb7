#include <string>
#include <tuple>

#include <semspace/io/save/text.hpp>
#include <semspace/text/prose.hpp>

#include "io/saving.hpp"
#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("Vocabularies and document indexes are saved whole") {
  check_saving("vocabulary", ss::Vocabulary({"tea", "cafe"}, {5'000'000'000, 1}, 6'000'000'000),
               [](const auto& v) { return std::tuple(v.words(), v.counts(), v.corpus_tokens()); });

  const ss::LabelIndex<> terms{"tea", "cafe"};
  const ss::TermWeights weights(ss::TermWeighting::log_entropy, {terms, Eigen::Vector2d(0.5, 1)});
  const ss::ProseTokenizer prose{.strip_accents = true};
  const auto answer = [](const auto& index) { return index.search("Tea, tea! Café?"); };
  const ss::DenseValues<float> square = ss::DenseValues<float>::Identity(2, 2);
  const ss::SparseValues<double> postings = square.cast<double>().sparseView();

  const ss::KeywordIndex<int> keywords(weights, {terms, {7, 8}, postings});
  check_saving("keyword_index", keywords,
               [](const auto& index) { return index.search("tea cafe"); });

  const ss::LsaIndex<int, ss::ProseTokenizer> lsa(weights, {terms, square}, {{7, 8}, square},
                                                  prose);
  check_saving("lsa_index", lsa, answer);
  CHECK_THROWS_WITH(ss::load<ss::LsaIndex<int>>(text_input(saved_bytes(lsa))),
                    mentions("with ProseTokenizer"));
}
