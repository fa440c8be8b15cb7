// Times three jobs by default and with `threads = 1`, on idle cores and beside as many busy threads
// as there are cores.

#include <functional>
#include <stop_token>
#include <thread>
#include <vector>

#include <benchmark/benchmark.h>

#include <semspace/poincare/train.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/svd/svd.hpp>

#include "support/inputs.hpp"

namespace {
namespace ss = semspace;

void time_beside_load(benchmark::State& state, const std::function<void(int threads)>& job) {
  std::vector<std::jthread> load(state.range(0) * std::thread::hardware_concurrency());
  for (std::jthread& thread : load) {
    thread = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) benchmark::ClobberMemory();
    });
  }
  for ([[maybe_unused]] auto iteration : state) job(static_cast<int>(state.range(1)));
}

void svd(benchmark::State& state) {
  static const auto a = bench::sparse_matrix<float>(10'000, 20'000, 250'000);
  time_beside_load(state, [](int threads) { ss::svd(a, 100, {.threads = threads}); });
}

void nearest(benchmark::State& state) {
  static const ss::Embedding<std::string, float> vectors(bench::dense_matrix<float>(50'000, 100));
  time_beside_load(state, [](int threads) {
    benchmark::DoNotOptimize(vectors.nearest(bench::word(7), 10, {.threads = threads}));
  });
}

void embed_poincare(benchmark::State& state) {
  static const ss::Hierarchy<> tree(bench::hierarchy_pairs(3'000));
  time_beside_load(state, [](int threads) { ss::embed_poincare(tree, {.threads = threads}); });
}

void each_case(benchmark::internal::Benchmark* run) {
  run->ArgNames({"busy", "threads"})->ArgsProduct({{0, 1}, {1, 0}});
  run->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(svd)->Apply(each_case);
BENCHMARK(nearest)->Apply(each_case);
BENCHMARK(embed_poincare)->Apply(each_case);
}  // namespace
