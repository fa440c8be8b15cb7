// From text to word vectors, and indexing documents. The text is the file in SEMSPACE_CORPUS, or
// else WordNet's glosses. benchmarks/peers/words.py runs the same work in gensim and scikit-learn.

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <semspace/io/analogies.hpp>
#include <semspace/io/word_pairs.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/text/evaluation.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/word_vectors.hpp>

#include "support/process_memory.hpp"

namespace ss = semspace;

namespace {

ss::Corpus corpus() {
  if (const char* path = std::getenv("SEMSPACE_CORPUS")) return ss::read_corpus(path);
  static const std::string glosses = ss::read_wordnet(SEMSPACE_WORDNET_DIR).glosses();
  return ss::make_corpus(std::vector<std::string_view>{glosses});
}

/// The corpus's first lines, each as a document.
std::vector<std::pair<int, std::string>> documents(ss::Index count) {
  std::string text;
  corpus().read([&](const ss::Passage& passage) { text += passage.text; });
  std::vector<std::pair<int, std::string>> lines;
  for (std::string_view rest = text; !rest.empty() && std::ssize(lines) < count;) {
    lines.emplace_back(static_cast<int>(lines.size()), ss::detail::take_until(rest, '\n'));
  }
  return lines;
}

template <class Work>
void repeat(benchmark::State& state, const Work& work) {
  for ([[maybe_unused]] auto iteration : state) {
    auto result = work();
    benchmark::DoNotOptimize(result);
  }
}

void long_job(benchmark::internal::Benchmark* job) {
  job->UseRealTime()->Unit(benchmark::kMillisecond);
}

void counts(benchmark::State& state) {
  const ss::Corpus text = corpus();
  repeat(state, [&] { return ss::cooccurrence(text, {.window = 5, .min_count = 10}); });
}
BENCHMARK(counts)->Apply(long_job);

void report_quality(benchmark::State& state, const ss::Embedding<>& words) {
  const char* data = std::getenv("SEMSPACE_DATA_DIR");
  if (data == nullptr) return;
  const auto folder = std::filesystem::path(data) / "word-similarity";
  const auto agreement = [&](const char* file) {
    return ss::evaluate_word_pairs(words, ss::read_word_pairs(folder / file)).spearman;
  };
  const auto questions = ss::read_analogies(folder / "questions-words.txt");
  state.counters["wordsim"] = agreement("wordsim353.tsv");
  state.counters["men"] = agreement("men-dev.txt");
  state.counters["analogies"] = ss::evaluate_analogies(words, questions).total.accuracy();
}

void vectors(benchmark::State& state) {
  const ss::Corpus text = corpus();
  ss::Embedding<> words;
  for ([[maybe_unused]] auto iteration : state) {
    words = ss::word_vectors(text);
  }
  state.counters["process_peak_mb"] = bench::process_bytes("VmHWM:") / 1e6;
  report_quality(state, words);
}
BENCHMARK(vectors)->Iterations(1)->Apply(long_job);

void keyword_index(benchmark::State& state) {
  const auto texts = documents(state.range(0));
  const ss::KeywordOptions options{.weighting = ss::TermWeighting::tf_idf};
  repeat(state, [&] { return ss::keyword_index(texts, options); });
}
BENCHMARK(keyword_index)->Arg(100)->Arg(50'000)->Apply(long_job);

void lsa_index(benchmark::State& state) {
  const auto texts = documents(state.range(0));
  const ss::LsaOptions options{
      .dimensions = 100, .weighting = ss::TermWeighting::tf_idf, .keyword_weight = 0};
  repeat(state, [&] { return ss::lsa_index(texts, options); });
}
BENCHMARK(lsa_index)->Arg(500)->Arg(50'000)->Apply(long_job);

}  // namespace
