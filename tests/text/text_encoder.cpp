#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/correlation.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/simple_tokenizer.hpp>
#include <semspace/text/text_encoder.hpp>
#include <semspace/text/word_vectors.hpp>

#include "support/test.hpp"

TEST_CASE("A text's vector follows the formula of SIF") {
  const ss::LabelIndex<> labels{"the", "cat", "emu", "void"};
  const ss::DenseValues<double> values =
      GENERATE(1e-310, 1.0, 1e300) *
      Eigen::Matrix<double, 4, 3>{{2, 0, 0}, {0, 3, 4}, {0, 0, 1}, {0, 0, 0}};
  const ss::TextEncoder encoder(ss::Embedding<std::string, double>(labels, values),
                                ss::Vocabulary({"cat", "the"}, {1, 99}, 1000),
                                ss::SimpleTokenizer{});
  const Eigen::Vector3d the = 0.01 * Eigen::Vector3d(1, 0, 0);
  const Eigen::Vector3d cat = 0.5 * Eigen::Vector3d(0, 0.6, 0.8);
  const Eigen::Vector3d common = (99 * the + cat).normalized();
  const Eigen::Vector3d sum = the + 2 * cat + Eigen::Vector3d(0, 0, 1);
  CHECK(encoder.vector("The cat, emu, CAT, void and yak")
            .isApprox((sum - sum.dot(common) * common).normalized(), 1e-9));
  CHECK(encoder.vector("void yak").isZero(0));
  CHECK(encoder.unknown_words("void yak") == 1);
  CHECK(encoder.similarity("yak", "cat") == 0);
}

TEST_CASE("Texts on one subject are near, though they share only function words") {
  const auto corpus = ss::read_corpus(project_file("data/corpus.txt"), ss::SimpleTokenizer{});
  const auto words = ss::word_vectors(corpus);
  const std::map<std::string, std::string> texts{
      {"pets", "The puppy and the cat"}, {"weather", "The rain and the snow"}, {"none", ""}};
  for (const auto& encoder :
       {ss::TextEncoder(words, corpus), ss::TextEncoder(words, ss::SimpleTokenizer{})}) {
    const auto vectors = encoder.embed(texts, 2);
    CHECK(vectors.nearest(encoder.vector("the dog"), 1)[0].label == "pets");
    CHECK(vectors.nearest(encoder.vector("the wind"), 1)[0].label == "weather");
    CHECK(encoder.similarity("a cat", "A CAT!") == Approx(1));
  }
  std::vector<std::string> sorted(words.labels().begin(), words.labels().end());
  std::ranges::sort(sorted);
  CHECK_THROWS_WITH(ss::TextEncoder(words.select(ss::LabelIndex<>(sorted)), ss::SimpleTokenizer{}),
                    mentions("order of frequency"));
}

TEST_CASE("SIF agrees with people far better than the plain mean does", "[.data]") {
  const ss::SimpleTokenizer tokenizer;
  const auto file = public_data("sentence-similarity/stsb-test.tsv");
  const char* path = std::getenv("SEMSPACE_CORPUS");
  const auto corpus =
      path != nullptr ? ss::read_corpus(path, tokenizer)
                      : ss::make_corpus({ss::read_wordnet(wordnet_folder()).glosses()}, tokenizer);
  const auto words = ss::word_vectors(corpus);
  const ss::TextEncoder encoder(words, corpus);
  const auto plain_mean = [&](std::string_view text) -> Eigen::VectorXf {
    Eigen::VectorXf sum = Eigen::VectorXf::Zero(words.dimensions());
    for (const std::string& word : ss::tokenize(text, tokenizer)) {
      if (words.contains(word)) sum += words.vector(word);
    }
    return sum.normalized();
  };
  std::vector<double> given;
  std::vector<double> plain;
  std::vector<double> weighted;
  for (ss::LineReader lines(file); lines.next();) {
    std::string_view rest = lines.line();
    const std::string_view a = ss::detail::take_until(rest, '\t');
    const std::string_view b = ss::detail::take_until(rest, '\t');
    given.push_back(std::stod(std::string(rest)));
    plain.push_back(plain_mean(a).dot(plain_mean(b)));
    weighted.push_back(encoder.similarity(a, b));
  }
  WARN("plain mean " << ss::spearman(given, plain) << ", SIF " << ss::spearman(given, weighted));
  CHECK(ss::spearman(given, weighted) > ss::spearman(given, plain) + 0.15);
}
