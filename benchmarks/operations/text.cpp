// Small: 5,000 tokens. Large: 500,000, in 23,000 lines, each of which is also a document. Windows
// are 5 wide, word vectors and LSA have 32 dimensions, and a query has 6 words.

#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/text/evaluation.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/paragraphs.hpp>
#include <semspace/text/phrases.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/stem.hpp>
#include <semspace/text/text_encoder.hpp>
#include <semspace/text/word_vectors.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

struct Text {
  explicit Text(const bench::Timer& timer) : path(timer.file("text.txt")) {
    bench::write_corpus(path, timer.pick(5'000, 500'000));
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      documents.emplace_back(static_cast<int>(documents.size()), line);
    }
  }

  std::filesystem::path path;
  std::vector<std::pair<int, std::string>> documents;
};

constexpr int dimensions = 32;

void counting(const bench::Timer& timer) {
  const Text text(timer);
  const auto vocabulary_of = [&](const char* name, const ss::Corpus& corpus) {
    timer.time(name, [&] { return ss::build_vocabulary(corpus); });
  };
  const auto corpus = ss::read_corpus(text.path);
  vocabulary_of("`build_vocabulary` of a file", corpus);
  vocabulary_of("Of prose", ss::read_corpus(text.path, ss::ProseTokenizer{}));
  vocabulary_of("Of stems", ss::read_corpus(text.path, ss::StemmingTokenizer("english")));
  vocabulary_of("By paragraphs", ss::by_paragraphs(corpus));
  timer.time("`cooccurrence`", [&] { return ss::cooccurrence(corpus); });
  timer.time("`find_phrases`", [&] { return ss::find_phrases(corpus); });
  timer.time("`document_counts`", [&] { return ss::document_counts(text.documents); });

  const auto folder = timer.file("documents");
  std::filesystem::create_directories(folder);
  for (Index i = 0; i < std::ssize(text.documents) / 20; ++i) {
    std::ofstream(folder / std::to_string(i)) << text.documents[i].second;
  }
  timer.time("`read_documents`, a twentieth", [&] { return ss::read_documents(folder); });
}

void indexes(const bench::Timer& timer) {
  const Text text(timer);
  std::string query;
  for (const Index rank : {3, 40, 77, 300, 900, 2'000}) query += bench::word(rank) + ' ';
  timer.share_lines("query", std::vector{query});

  auto keywords = ss::keyword_index(text.documents);
  auto lsa = ss::lsa_index(text.documents, {.dimensions = dimensions});
  const auto pure = ss::lsa_index(text.documents, {.dimensions = dimensions, .keyword_weight = 0});
  lsa.documents().prepare_search();
  pure.documents().prepare_search();
  timer.share("lsa-axes", pure.axes().values());
  timer.share("lsa-documents", pure.documents().values());
  timer.time("`KeywordIndex::search`", [&] { return keywords.search(query); });
  timer.time("`LsaIndex::search`", [&] { return lsa.search(query); });
  timer.time("The same as pure LSA", [&] { return pure.search(query); });
  timer.time("`KeywordIndex::assign`", [&] { keywords.assign(0, query); });
  timer.time("`LsaIndex::assign`", [&] { return lsa.assign(0, query); });
}

template <ss::Real Scalar>
void weighting(const bench::Timer& timer) {
  const Text text(timer);
  const auto corpus = ss::read_corpus(text.path);
  const auto pairs = ss::cooccurrence(corpus).cast<Scalar>();
  const auto counts = ss::document_counts(text.documents).template cast<Scalar>();
  timer.share("pair-counts", pairs.values());
  timer.share("document-counts", counts.values());
  timer.time("`ppmi`", [&] { return ss::ppmi(pairs); });
  timer.time("`tf_idf`", [&] { return ss::tf_idf(counts); });
  timer.time("`log_entropy`", [&] { return ss::log_entropy(counts); });

  const auto learn = [&] {
    return ss::word_vectors<Scalar>(
        corpus, {.dimensions = dimensions, .window = 5, .min_count = 3, .subsample = 0});
  };
  timer.time("`word_vectors`", learn);

  // Test items are the words in turn.
  const auto words = learn();
  timer.share("word-vectors", words.values());
  const auto word = [&](Index i) { return words.labels()[i % words.size()]; };
  ss::AnalogySection section{"all"};
  for (Index i = 0; i < 500; ++i) {
    section.questions.push_back({word(i), word(i + 1), word(i + 2), word(i + 3)});
  }
  const std::vector sections{section};
  const ss::TextEncoder encoder(words, corpus);
  timer.time("`TextEncoder::embed`", [&] { return encoder.embed(text.documents); });
  timer.time("`evaluate_analogies`, 500", [&] { return ss::evaluate_analogies(words, sections); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(counting);
  sweep.run(indexes);
  sweep.run(weighting<float>, weighting<double>);
  return 0;
}
