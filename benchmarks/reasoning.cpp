// From a network on disk to answers, and each kind of answer.

#include <string>

#include <benchmark/benchmark.h>

#include <semspace/io/network_table.hpp>
#include <semspace/network/filter.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/reasoning/agreement.hpp>
#include <semspace/reasoning/blend.hpp>
#include <semspace/reasoning/fit.hpp>
#include <semspace/reasoning/held_out_ranks.hpp>
#include <semspace/reasoning/hold_out.hpp>

#include "networks.hpp"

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

struct Inputs {
  ss::Network network = ss::read_network(network_path());
  ss::Split<ss::Network> split = ss::hold_out(network, {.share = 0.01});
  ss::SparseMatrix<std::string, ss::Feature> test = ss::concept_feature_matrix(split.test);
  ss::AnalogySpace<> space =
      ss::analogy_space(ss::concept_feature_matrix(split.train, {.cutoff = 5}));
  ss::Feature mammal = ss::Feature::right("IsA", "mammal");
};

const Inputs& inputs() {
  static const Inputs made;
  return made;
}

template <class Call>
void add(const char* name, Call call) {
  benchmark::RegisterBenchmark(name, [call](benchmark::State& state) {
    const Inputs& in = inputs();
    while (state.KeepRunning()) benchmark::DoNotOptimize(call(in));
  })->UseRealTime();
}

[[maybe_unused]] const bool registered = [] {
  using In = const Inputs&;
  add("read", [](In) { return ss::read_network(network_path()); });
  add("matrix/all", [](In in) { return ss::concept_feature_matrix(in.network); });
  add("matrix/cutoff", [](In in) { return ss::concept_feature_matrix(in.network, {.cutoff = 5}); });
  add("matrix/association", [](In in) { return ss::association_matrix(in.network); });
  add("matrix/pairs", [](In in) { return ss::pair_relation_matrix(in.network); });
  add("k_core", [](In in) { return ss::k_core(in.network, 5); });
  add("hold_out", [](In in) { return ss::hold_out(in.network); });
  add("blend", [](In in) { return ss::blend({in.space.known(), in.test}); });
  add("center", [](In in) { return ss::center(in.space.known()); });
  add("neighbours", [](In in) { return in.space.neighbours("dog").top(10); });
  add("predict", [](In in) { return in.space.predict("dog").top(10); });
  add("explain", [](In in) { return in.space.explain("dog", in.mammal); });
  add("new_concept", [](In in) { return in.space.new_concept({in.mammal}).predictions.top(10); });
  add("agreement", [](In in) { return ss::agreement(in.space.predictions(), in.space.known()); });
  add("rank_held_out",
      [](In in) { return ss::rank_held_out(in.space.predictions(), in.test, in.space.known()); });
  return true;
}();

}  // namespace
