// Small: 5,000 tokens. Large: 500,000, in 23,000 lines, each of which is also a document. Windows
// are 5 wide, word vectors and LSA have 32 dimensions, and a query has 6 words.

#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/text/evaluation.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/read_corpus.hpp>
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
      whole += line + '\n';
      documents.emplace_back(static_cast<int>(lines.size()), line);
      lines.push_back(line);
    }
    bytes = std::ssize(whole);
  }

  std::filesystem::path path;
  std::string whole;
  std::vector<std::string> lines;
  std::vector<std::pair<int, std::string>> documents;
  Index bytes = 0;
};

constexpr int dimensions = 32;

void counting(const bench::Timer& timer) {
  const Text text(timer);
  const Index bytes = text.bytes;
  std::vector<std::vector<std::string>> sentences;
  sentences.reserve(text.lines.size());
  for (const std::string& line : text.lines) sentences.push_back(ss::tokenize(line));
  timer.time("`tokenize` each line", bytes, [&] {
    for (const std::string& line : text.lines) benchmark::DoNotOptimize(ss::tokenize(line));
  });
  timer.time("The same as prose", bytes, [&] {
    for (const std::string& line : text.lines) {
      benchmark::DoNotOptimize(ss::tokenize(line, ss::ProseTokenizer{}));
    }
  });

  const auto vocabulary_of = [&](const char* name, const auto& open) {
    timer.time(name, bytes, [&] { return ss::build_vocabulary(open()); });
  };
  vocabulary_of("`build_vocabulary` of a file", [&] { return ss::read_corpus(text.path); });
  vocabulary_of("Of prose", [&] { return ss::read_corpus(text.path, ss::ProseTokenizer{}); });
  vocabulary_of("Of a stream", [&] { return ss::read_corpus(std::istringstream(text.whole)); });
  vocabulary_of("Of texts", [&] { return ss::make_corpus(std::span(text.lines)); });
  vocabulary_of("Of token lists", [&] { return ss::make_corpus(std::span(sentences)); });

  const auto corpus = ss::read_corpus(text.path);
  const auto vocabulary = ss::build_vocabulary(corpus);
  timer.time("`cooccurrence`", bytes, [&] { return ss::cooccurrence(corpus); });
  timer.time("The same over a given vocabulary", bytes,
             [&] { return ss::cooccurrence(corpus, vocabulary, {}); });
  timer.time("`document_counts`", bytes, [&] { return ss::document_counts(text.documents); });

  const auto folder = timer.file("documents");
  std::filesystem::create_directories(folder);
  for (Index i = 0; i < std::ssize(text.lines) / 20; ++i) {
    std::ofstream(folder / std::to_string(i)) << text.lines[i];
  }
  timer.time("`read_documents`, a twentieth", bytes / 20,
             [&] { return ss::read_documents(folder); });
}

void indexes(const bench::Timer& timer) {
  const Text text(timer);
  std::string query;
  for (const Index rank : {3, 40, 77, 300, 900, 2'000}) query += bench::word(rank) + ' ';
  timer.share_lines("query", std::vector{query});

  const auto keywords = ss::keyword_index(text.documents);
  const auto lsa = ss::lsa_index(text.documents, {.dimensions = dimensions});
  lsa.documents().prepare_search();
  timer.share("lsa-axes", lsa.axes().values());
  timer.share("lsa-documents", lsa.documents().values());
  const Index row = dimensions * Index{sizeof(float)};
  timer.time("`KeywordIndex::weigh`", std::ssize(query), [&] { return keywords.weigh(query); });
  timer.time("`KeywordIndex::search`", text.bytes / 20, [&] { return keywords.search(query); });
  timer.time("`LsaIndex::fold`", 6 * row, [&] { return lsa.fold(query); });
  timer.time("`LsaIndex::search`", row * lsa.documents().size(), [&] { return lsa.search(query); });
  timer.time("`LsaIndex::top_terms`", row * lsa.axes().rows(), [&] { return lsa.top_terms(1); });
  auto grown = lsa;
  timer.time("`LsaIndex::add`", 6 * row,
             [&] { return grown.add(static_cast<int>(grown.documents().size()), query); });
}

template <ss::Real Scalar>
void weighting(const bench::Timer& timer) {
  const Text text(timer);
  const auto corpus = ss::read_corpus(text.path);
  const auto pairs = ss::cooccurrence(corpus).cast<Scalar>();
  const auto counts = ss::document_counts(text.documents).template cast<Scalar>();
  timer.share("pair-counts", pairs.values());
  timer.share("document-counts", counts.values());
  const Index bytes = bench::bytes_of(counts);
  const auto fit = [&] { return ss::fit_term_weights(counts, ss::TermWeighting::tf_idf); };
  const auto weights = fit();
  timer.time("`ppmi`", bench::bytes_of(pairs), [&] { return ss::ppmi(pairs); });
  timer.time("`tf_idf`", bytes, [&] { return ss::tf_idf(counts); });
  timer.time("`log_entropy`", bytes, [&] { return ss::log_entropy(counts); });
  timer.time("`fit_term_weights`", bytes, fit);
  timer.time("`TermWeights::apply`", bytes, [&] { return weights.apply(counts); });

  const auto learn = [&] {
    return ss::word_vectors<Scalar>(
        corpus, {.dimensions = dimensions, .window = 5, .min_count = 3, .subsample = 0});
  };
  timer.time("`word_vectors`", text.bytes, learn);

  // Test items are the words in turn.
  const auto words = learn();
  timer.share("word-vectors", words.values());
  const auto word = [&](Index i) { return words.labels()[i % words.size()]; };
  std::vector<ss::WordPair> rated;
  ss::AnalogySection section{"all"};
  for (Index i = 0; i < 500; ++i) {
    rated.push_back({word(i), word(i + 1), static_cast<double>(i % 10)});
    section.questions.push_back({word(i), word(i + 1), word(i + 2), word(i + 3)});
  }
  const std::vector sections{section};
  timer.time("`evaluate_word_pairs`, 500", 1'000 * bench::bytes_of(words) / words.size(),
             [&] { return ss::evaluate_word_pairs(words, rated); });
  timer.time("`evaluate_analogies`, 500", bench::bytes_of(words),
             [&] { return ss::evaluate_analogies(words, sections); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(counting);
  sweep.run(indexes);
  sweep.run(weighting<float>, weighting<double>);
  return 0;
}
