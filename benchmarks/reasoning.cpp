// From a network on disk to a first answer.

#include <benchmark/benchmark.h>

#include <semspace/io/network_table.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/space/views.hpp>
#include <semspace/svd/svd.hpp>

#include "support/networks.hpp"

namespace {

namespace ss = semspace;

template <ss::Real Scalar>
void first_answer(benchmark::State& state) {
  const auto cutoff = static_cast<int>(state.range(0));
  while (state.KeepRunning()) {
    const auto network = ss::read_network(network_path());
    const auto a = ss::concept_feature_matrix<Scalar>(network, {.cutoff = cutoff});
    const auto f = ss::svd(ss::normalize_all(a), 100);
    state.counters["tenth_score"] = ss::similarity(f).row("dog").top(10).back().score;
  }
}

BENCHMARK(first_answer<float>)->Name("first_answer/float")->Arg(0)->Arg(5)->UseRealTime();
BENCHMARK(first_answer<double>)->Name("first_answer/double")->Arg(0)->Arg(5)->UseRealTime();

}  // namespace
