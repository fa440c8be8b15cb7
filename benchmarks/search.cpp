// Exact search. SEMSPACE_VECTORS may name a word2vec or GloVe file, which adds the "file" cases.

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
#include <semspace/space/embedding.hpp>
#include <semspace/space/views.hpp>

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

const std::string& query_label(const Words& words, ss::Index i) {
  return words.labels()[query_row(words, i)];
}

/// Times `ask(0)`, `ask(1)` and so on.
template <class Ask>
void time_queries(benchmark::State& state, const Ask& ask) {
  ss::Index i = 0;
  while (state.KeepRunning()) benchmark::DoNotOptimize(ask(i++));
}

void one(benchmark::State& state, const Words& words) {
  time_queries(state,
               [&](auto i) { return words.nearest(words.values().row(query_row(words, i))); });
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

void construct(benchmark::State& state, const Words& words) {
  time_queries(state, [&](auto) { return Words(words.matrix()); });
}

void first(benchmark::State& state, const Words& words) {
  time_queries(state, [&](auto i) { return Words(words.matrix()).nearest(query_label(words, i)); });
}

void prepare(benchmark::State& state, const Words& words) {
  while (state.KeepRunning()) Words(words.matrix()).prepare_search();
}

void top_1000(benchmark::State& state, const Words& words) {
  time_queries(state, [&](auto i) { return words.nearest(query_label(words, i), 1000); });
}

void filtered(benchmark::State& state, const Words& words) {
  const Words::Options options{.filter = [](const auto& label) { return label.ends_with("00"); }};
  time_queries(state, [&](auto i) { return words.nearest(query_label(words, i), 10, options); });
}

void analogy_by_product(benchmark::State& state, const Words& words) {
  time_queries(state, [&](auto i) {
    return words.analogy(query_label(words, i), query_label(words, i + 1),
                         query_label(words, i + 2), 10, ss::AnalogyRule::multiplication);
  });
}

void rank(benchmark::State& state, const Words& words) {
  time_queries(
      state, [&](auto i) { return words.rank(query_label(words, i), query_label(words, i + 1)); });
}

void similarity(benchmark::State& state, const Words& words) {
  time_queries(state, [&](auto i) {
    return words.similarity(query_label(words, i), query_label(words, i + 1));
  });
}

void view_row(benchmark::State& state, const Words& words) {
  const auto view =
      ss::cosine_similarity(words.matrix(), Eigen::VectorXd::Ones(words.dimensions()));
  benchmark::DoNotOptimize(view.top_each({query_label(words, 0), query_label(words, 1)}, 1));
  time_queries(state, [&](auto i) { return view.row(query_label(words, i)).top(10); });
}

void add_one_by_one(benchmark::State& state, const Words& words) {
  time_queries(state, [&](auto) {
    Words grown;
    for (int i = 0; i < words.size(); ++i) grown.add(words.labels()[i], words.values().row(i));
    return grown;
  });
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
  add("construct", construct);
  add("construct_and_search", first);
  add("construct_and_prepare", prepare);
  add("top_1000", top_1000);
  add("filtered", filtered);
  add("analogy_by_product", analogy_by_product);
  add("rank", rank);
  add("similarity", similarity);
  add("view_row", view_row);
  add("add_one_by_one", add_one_by_one);
}

[[maybe_unused]] const bool registered = [] {
  register_cases("1000x50", [] { return random_words(1000, 50); });
  register_cases("22000x100", [] { return random_words(22'000, 100); });
  register_cases("400000x300", [] { return random_words(400'000, 300); });
  if (const char* path = std::getenv("SEMSPACE_VECTORS")) {
    register_cases("file", [path] { return ss::read_vectors(path); });
  }
  return true;
}();

}  // namespace
