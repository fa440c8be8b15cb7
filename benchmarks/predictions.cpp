// Missing facts and recommendations: the time to fit, with the quality as counters. The public data
// sets are in SEMSPACE_DATA_DIR. SEMSPACE_EXCHANGE is a folder that is shared with the peers'
// script.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <utility>

#include <benchmark/benchmark.h>

#include <semspace/io/matrix_table.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/io/ratings_table.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/reasoning/agreement.hpp>
#include <semspace/reasoning/hold_out.hpp>
#include <semspace/reasoning/link_ranks.hpp>
#include <semspace/reasoning/recommender_scores.hpp>

#include "support/inputs.hpp"
#include "support/process_memory.hpp"

namespace {

namespace ss = semspace;

/// The folder that a variable names. Without it the benchmark is skipped.
std::optional<std::filesystem::path> folder_in(const char* variable, benchmark::State& state) {
  if (const char* folder = std::getenv(variable)) return folder;
  state.SkipWithError((std::string(variable) + " is not set").c_str());
  return std::nullopt;
}

template <class Fit>
auto timed(benchmark::State& state, const Fit& fit) {
  std::optional<decltype(fit())> model;
  while (state.KeepRunning()) model = fit();
  return *model;
}

void report(benchmark::State& state, const ss::LinkRanks& ranks) {
  state.counters["mrr"] = ranks.mean_reciprocal_rank;
  state.counters["hits1"] = ranks.hits(1);
  state.counters["hits10"] = ranks.hits(10);
}

/// Every concept's score for both queries of each test edge, for an evaluator that is not ours.
void write_scores(const ss::LinkPredictor<>& model, const ss::Network& test,
                  const std::filesystem::path& folder) {
  std::ofstream names(folder / "concepts.txt");
  for (const std::string& name : model.network().concepts()) names << name << '\n';
  std::ofstream out(folder / "scores.f32", std::ios::binary);
  for (const auto& edge : test.edges()) {
    const auto [source, relation, target, weight] = test.named(edge);
    for (const auto& query : {model.targets(source, relation), model.sources(relation, target)}) {
      const auto scores = query.to_dense().cast<float>();
      out.write(reinterpret_cast<const char*>(scores.values().data()), 4 * scores.size());
    }
  }
}

void links(benchmark::State& state, const std::string& name) {
  const auto data = folder_in("SEMSPACE_DATA_DIR", state);
  if (!data) return;
  const auto part = [&](const char* file) {
    return ss::read_network(*data / "knowledge-graphs" / name / file);
  };
  const ss::Network train = part("train.txt");
  const auto model = timed(state, [&] { return ss::link_predictor(train); });
  report(state, ss::evaluate_links(model, part("test.txt"), part("valid.txt")));
  const char* exchange = std::getenv("SEMSPACE_EXCHANGE");
  if (exchange != nullptr && name == "codex-s") write_scores(model, part("test.txt"), exchange);
}

void conceptnet_links(benchmark::State& state) {
  const auto data = folder_in("SEMSPACE_DATA_DIR", state);
  if (!data) return;
  const auto split = ss::hold_out(ss::read_network(*data / "conceptnet4/en.tsv"), {.share = 0.014});
  report(state, ss::evaluate_links(timed(state, [&] { return ss::link_predictor(split.train); }),
                                   split.test));
}

/// On the ratings that the matrix at cutoff 5 has cells for, as for `AnalogySpace`.
void conceptnet_agreement(benchmark::State& state) {
  const auto data = folder_in("SEMSPACE_DATA_DIR", state);
  if (!data) return;
  const ss::Network network = ss::read_network(*data / "conceptnet4/en.tsv");
  const auto model = timed(state, [&] { return ss::link_predictor(network); });
  const auto ratings = ss::read_ratings(*data / "conceptnet4/ratings.tsv");
  const auto cells = ss::concept_feature_matrix(network, {.cutoff = 5});
  ss::SparseMatrixBuilder<std::string, ss::Feature> scores(cells.row_labels(), cells.col_labels());
  for (const auto [subject, feature, rating] : ss::entries(ratings)) {
    if (!cells.row_labels().contains(subject) || !cells.col_labels().contains(feature)) continue;
    scores.add(subject, feature,
               feature.side == ss::Side::right
                   ? model.score(subject, feature.relation, feature.other)
                   : model.score(feature.other, feature.relation, subject));
  }
  const auto agreed = ss::agreement(std::move(scores).build(), ratings);
  state.counters["agreement"] = agreed.share;
  state.counters["rated"] = static_cast<double>(agreed.rated);
}

/// Twenty edges a concept over 240 relations, with hubs and topics, much as in FB15k-237.
void made_up_links(benchmark::State& state) {
  const ss::Index concepts = state.range(0) / 20;
  ss::Random random(1);
  ss::Network network;
  for (ss::Index i = 0; i < state.range(0); ++i) {
    const ss::Index source = bench::zipf(random, concepts, static_cast<double>(concepts) / 50);
    const ss::Index relation = bench::zipf(random, 240, 5);
    const ss::Index target = bench::topical(random, concepts, (source % 30 + relation) % 300, 3);
    network.add(std::to_string(source), std::to_string(relation), std::to_string(target));
  }
  timed(state, [&] { return ss::link_predictor(network); });
  state.counters["peak_mb"] = bench::process_bytes("VmHWM:") / 1e6;
}

/// Every concept has an edge to each of two hubs, and one to a random other.
void hub_links(benchmark::State& state) {
  ss::Random random(1);
  ss::Network network;
  for (ss::Index i = 0; i < state.range(0); ++i) {
    network.add(std::to_string(i), "IsA", "thing");
    network.add("world", "HasA", std::to_string(i));
    network.add(std::to_string(i), "Knows", std::to_string(random.below(state.range(0))));
  }
  timed(state, [&] { return ss::link_predictor(network); });
}

/// A hundred ratings a user, by so many users of so many items.
void made_up_ratings(benchmark::State& state) {
  ss::Random random(1);
  ss::SparseMatrixBuilder<int> builder;
  for (int user = 0; user < state.range(0); ++user) {
    for (int i = 0; i < 100; ++i) {
      const auto item = static_cast<int>(bench::topical(random, state.range(1), user % 50, 30));
      builder.add(user, item,
                  static_cast<double>(1 + item % 2 + user * item % 3 + random.below(2)));
    }
  }
  const auto ratings = std::move(builder).build();
  timed(state, [&] { return ss::recommender(ratings); });
}

/// Fits to the script's split, and writes each user's list for the script's evaluator.
void movielens(benchmark::State& state) {
  const auto folder = folder_in("SEMSPACE_EXCHANGE", state);
  if (!folder) return;
  const auto train = ss::read_matrix_table<int>(*folder / "train.csv");
  const auto model = timed(state, [&] { return ss::recommender(train); });
  const auto scores = ss::evaluate_recommender(
      model, ss::read_matrix_table<int>(*folder / "test.csv"), {.min_rating = 4});
  state.counters["ndcg"] = scores.ndcg;
  state.counters["rmse"] = scores.rmse;
  std::ofstream lists(*folder / "lists.txt");
  for (const int user : train.row_labels()) {
    lists << user;
    for (const auto& film : model.recommend(user)) lists << ' ' << film.label;
    lists << '\n';
  }
}

BENCHMARK_CAPTURE(links, umls, "umls")->Iterations(1)->UseRealTime();
BENCHMARK_CAPTURE(links, codex_s, "codex-s")->Iterations(1)->UseRealTime();
BENCHMARK_CAPTURE(links, codex_m, "codex-m")->Iterations(1)->UseRealTime();
BENCHMARK_CAPTURE(links, wn18rr, "wn18rr")->Iterations(1)->UseRealTime();
BENCHMARK(conceptnet_links)->Name("links/conceptnet")->Iterations(1)->UseRealTime();
BENCHMARK(conceptnet_agreement)->Iterations(1)->UseRealTime();
BENCHMARK(made_up_links)->Arg(300'000)->Arg(3'000'000)->Iterations(1)->UseRealTime();
BENCHMARK(hub_links)->Arg(20'000)->Iterations(1)->UseRealTime();
BENCHMARK(made_up_ratings)
    ->Args({6000, 4000})
    ->Args({50'000, 20'000})
    ->Iterations(1)
    ->UseRealTime();
BENCHMARK(movielens)->Iterations(1)->UseRealTime();

}  // namespace
