// Exact search. SEMSPACE_VECTORS may name a word2vec or GloVe file, which adds the "file" cases.

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <semspace/core/random.hpp>
#include <semspace/io/vectors.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/space/embedding.hpp>

#include "support/process_memory.hpp"

namespace {

namespace ss = semspace;
using Words = ss::Embedding<std::string, float>;

constexpr ss::Index batch_size = 1000;

Words random_words(ss::Index size, ss::Index dimensions) {
  ss::Random random(1);
  ss::LabelIndex<std::string> labels;
  for (ss::Index i = 0; i < size; ++i) labels.add(std::to_string(i));
  ss::DenseValues<float> values(size, dimensions);
  for (float& value : values.reshaped<Eigen::RowMajor>())
    value = static_cast<float>(random.normal());
  return {std::move(labels), std::move(values)};
}

/// Queries are rows spread evenly over the embedding.
ss::Index query_row(const Words& words, ss::Index i) {
  return i % batch_size * words.size() / batch_size;
}

void one(benchmark::State& state, const Words& words) {
  for (ss::Index i = 0; state.KeepRunning(); ++i) {
    benchmark::DoNotOptimize(words.nearest(words.values().row(query_row(words, i))));
  }
}

void batch(benchmark::State& state, const Words& words) {
  ss::DenseValues<float> queries(batch_size, words.dimensions());
  for (int i = 0; i < batch_size; ++i) queries.row(i) = words.values().row(query_row(words, i));
  std::vector<ss::Ranking<>> answers;
  while (state.KeepRunning()) answers = words.nearest_each(queries);
  for (const auto& answer : answers) {  // lets the comparison check us against brute force
    for (const auto& entry : answer) state.counters["score_sum"] += entry.score;
  }
}

/// What an embedding that has been searched holds beside the vectors, as a share of them.
void memory(benchmark::State& state, const Words& words) {
  const double before = bench::process_bytes("VmRSS:");
  const Words again(words.matrix());
  again.prepare_search();
  one(state, again);
  const auto vectors = static_cast<double>(words.values().size() * sizeof(float));
  state.counters["extra"] = (bench::process_bytes("VmRSS:") - before) / vectors;
}

/// Runs `run` with the kernels that a CPU with nothing wider than `set` would use.
template <class Run>
auto limited_to(ss::detail::InstructionSet set, Run run) {
  return [=](benchmark::State& state, const Words& words) {
    auto& active = ss::detail::active_instruction_set();
    const auto widest = std::exchange(active, std::min(active, set));
    run(state, words);
    active = widest;
  };
}

/// Registers every case on vectors that are made when the first of them runs.
void register_cases(const std::string& data, const std::function<Words()>& make) {
  const auto words = std::make_shared<std::optional<Words>>();
  const auto add = [&](const std::string& name, auto run) {
    const auto timed = [=](benchmark::State& state) {
      if (!words->has_value()) words->emplace(make()).prepare_search();
      run(state, words->value());
    };
    benchmark::RegisterBenchmark((name + '/' + data).c_str(), timed)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  };
  add("one", one);
  add("batch", batch);
  add("memory", memory);
  using enum ss::detail::InstructionSet;
  add("one_avx2", limited_to(avx2, one));
  add("batch_avx2", limited_to(avx2, batch));
  add("one_baseline", limited_to(baseline, one));
  add("batch_baseline", limited_to(baseline, batch));
}

[[maybe_unused]] const bool registered = [] {
  register_cases("22000x100", [] { return random_words(22'000, 100); });
  register_cases("400000x300", [] { return random_words(400'000, 300); });
  if (const char* path = std::getenv("SEMSPACE_VECTORS")) {
    register_cases("file", [path] { return ss::read_vectors(path); });
  }
  return true;
}();

}  // namespace
