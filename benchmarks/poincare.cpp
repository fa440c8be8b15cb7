// Hierarchies and Poincaré embeddings. The "quality" and "answers" cases take the median of three
// seeds, and their counters matter, not their times. benchmarks/peers/poincare.py sets these
// variables:
//
//   SEMSPACE_CLOSURE    "write_closure" writes the nouns' closure to this file
//   SEMSPACE_HIERARCHY  "file/train" trains on this table
//   SEMSPACE_POINTS     "file/score" scores these points against that table

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/hyperlex.hpp>
#include <semspace/io/poincare_points.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/link_prediction.hpp>
#include <semspace/poincare/train.hpp>

#include "../tests/support/hierarchies.hpp"

namespace {

namespace ss = semspace;
using Counters = std::map<std::string, double>;

const ss::WordNet& wordnet() {
  static const auto database = ss::read_wordnet(SEMSPACE_WORDNET_DIR);
  return database;
}

const ss::Hierarchy<>& nouns() {
  static const auto hierarchy = wordnet().hierarchy(ss::PartOfSpeech::noun);
  return hierarchy;
}

const ss::PoincareEmbedding<>& noun_ball_of(std::uint64_t seed) {
  static std::map<std::uint64_t, ss::PoincareEmbedding<>> balls;
  if (!balls.contains(seed)) balls[seed] = ss::embed_poincare(nouns(), {.seed = seed});
  return balls[seed];
}

const ss::PoincareEmbedding<>& noun_ball() { return noun_ball_of(1); }

Counters counters_of(const ss::RankScores& scores) {
  return {{"mean_rank", scores.mean_rank}, {"map", scores.mean_average_precision}};
}

/// Times `work` on what `prepare` returns.
template <class Prepare, class Work>
auto* add(const std::string& name, Prepare prepare, Work work) {
  const auto body = [=](benchmark::State& state) {
    const auto& input = prepare();
    while (state.KeepRunning()) benchmark::DoNotOptimize(work(input));
  };
  return benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

/// Times one training run, and then scores it.
template <class Load>
void add_training(const std::string& name, Load load, const ss::PoincareOptions& options) {
  const auto body = [=](benchmark::State& state) {
    const auto& hierarchy = load();
    decltype(ss::embed_poincare(hierarchy)) ball;
    while (state.KeepRunning()) ball = ss::embed_poincare(hierarchy, options);
    for (const auto& [key, value] : counters_of(ss::evaluate_reconstruction(ball, hierarchy))) {
      state.counters[key] = value;
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Iterations(1)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

/// Reports the median of each figure that `measure(seed)` returns.
template <class Measure>
void add_figures(const std::string& name, const Measure& measure, std::uint64_t seeds = 3) {
  const auto body = [=](benchmark::State& state) {
    std::map<std::string, std::vector<double>> figures;
    while (state.KeepRunning()) {
      for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        for (const auto& [key, value] : measure(seed)) figures[key].push_back(value);
      }
    }
    for (auto& [key, values] : figures) {
      std::ranges::sort(values);
      state.counters[key] = values[values.size() / 2];
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->Iterations(1)->Unit(benchmark::kSecond);
}

template <class Load>
void add_reconstruction(const std::string& name, Load load, int dimensions) {
  add_figures("quality/" + name + "/d" + std::to_string(dimensions), [=](std::uint64_t seed) {
    const auto& hierarchy = load();
    const auto ball = ss::embed_poincare(hierarchy, {.dimensions = dimensions, .seed = seed});
    return counters_of(ss::evaluate_reconstruction(ball, hierarchy));
  });
}

Counters nouns_and_hyperlex(std::uint64_t seed) {
  const auto& ball = noun_ball_of(seed);
  Counters figures = counters_of(ss::evaluate_reconstruction(ball, nouns()));
  if (const char* folder = std::getenv("SEMSPACE_DATA_DIR")) {
    const auto pairs =
        ss::read_hyperlex(std::filesystem::path(folder) / "hyperlex/hyperlex-nouns.txt");
    const auto scores = ss::evaluate_entailment(ball, wordnet(), pairs);
    figures["hyperlex"] = scores.spearman;
    figures["hyperlex_pairs"] = static_cast<double>(scores.used);
  }
  return figures;
}

Counters link_prediction(std::uint64_t seed) {
  const auto split = ss::split_links(nouns(), {.seed = seed});
  const auto ball = ss::embed_poincare(split.training, {.seed = seed});
  return counters_of(ss::evaluate_link_prediction(ball, split));
}

/// Ten updates of 1% against retraining.
Counters ten_updates(std::uint64_t seed, bool keep_points) {
  using Clock = std::chrono::steady_clock;
  const ss::PoincareOptions options{.seed = seed, .keep_points = keep_points};
  auto hierarchy = numbered(nouns());
  ss::PoincareEmbedding<int> ball(hierarchy.labels(), noun_ball_of(seed).values());
  ss::Random random(seed);
  std::vector<std::chrono::duration<double>> costs;
  for (int round = 0; round < 10; ++round) {
    auto next = edited(hierarchy, random);
    const auto start = Clock::now();
    ball = ss::update_poincare(ball, hierarchy, next, options);
    costs.emplace_back(Clock::now() - start);
    hierarchy = std::move(next);
  }
  const auto start = Clock::now();
  const auto retrained = ss::embed_poincare(hierarchy, options);
  const auto full_cost = Clock::now() - start;

  Counters figures = counters_of(ss::evaluate_reconstruction(ball, hierarchy));
  for (const auto& [key, value] : counters_of(ss::evaluate_reconstruction(retrained, hierarchy))) {
    figures["retrained_" + key] = value;
  }
  figures["dearest_update"] = std::ranges::max(costs) / full_cost;
  return figures;
}

std::filesystem::path public_file(const char* name) {
  const char* folder = std::getenv("SEMSPACE_DATA_DIR");
  return std::filesystem::path(folder == nullptr ? "." : folder) / name;
}

ss::Hierarchy<> hpo() { return ss::read_hierarchy(public_file("ontology/hp.obo")); }

/// The MAP of a split's held-out edges by Σ 1 / log(degree) over common neighbours. Ties count
/// against.
double adamic_adar(const ss::LinkSplit<>& split) {
  const ss::Adjacency& graph = split.training.lists();
  double sum = 0;
  double nodes = 0;
  for (ss::Node u = 0; u < graph.nodes(); ++u) {
    const auto hidden = split.held_out.lists()[u];
    if (hidden.empty()) continue;
    std::vector<double> scores(graph.nodes());
    for (const ss::Node common : graph[u]) {
      for (const ss::Node v : graph[common]) scores[v] += 1 / std::log(graph[common].size() + 1e-9);
    }
    std::vector<double> wanted;
    wanted.reserve(hidden.size());
    for (const ss::Node v : hidden) wanted.push_back(std::exchange(scores[v], -1));
    for (const ss::Node v : graph[u]) scores[v] = -1;
    scores[u] = -1;
    std::ranges::sort(wanted, std::greater());
    for (double found = 0; const double score : wanted) {
      const auto ahead =
          std::ranges::count_if(scores, [&](double other) { return other >= score; });
      ++found;
      sum += found / (found + static_cast<double>(ahead)) / static_cast<double>(wanted.size());
    }
    ++nodes;
  }
  return sum / nodes;
}

Counters graph_links(const char* file, std::uint64_t seed) {
  const auto graph = ss::read_related_pairs(public_file(file)).undirected();
  const auto split = ss::split_links(graph, {.held_out = 0.1, .seed = seed});
  const auto ball = ss::embed_poincare(split.training, {.seed = seed});
  return {{"map", ss::evaluate_link_prediction(ball, split).mean_average_precision},
          {"training", ss::evaluate_reconstruction(ball, split.training).mean_average_precision},
          {"adamic_adar", adamic_adar(split)}};
}

void add_answers() {
  const auto add_questions = [](const std::string& name, auto load) {
    add_figures("answers/" + name, [=](std::uint64_t seed) {
      const auto tree = load();
      const auto scores = answer_scores(ss::embed_poincare(tree, {.seed = seed}), tree, 1000);
      return Counters{
          {"r_precision", scores.r_precision}, {"parent", scores.parent}, {"f1", scores.f1}};
    });
  };
  add_questions("Mammals", [] { return nouns().subtree("mammal.n.01"); });
  add_questions("HPO", hpo);
  add_figures("answers/grqc",
              [](std::uint64_t seed) { return graph_links("graphs/grqc.tsv", seed); });
  add_figures("answers/diseases",
              [](std::uint64_t seed) { return graph_links("graphs/diseases.txt", seed); });
  add_figures("answers/hidden_parents", [](std::uint64_t seed) {
    const auto split = ss::split_parents(hpo(), {.held_out = 0.1, .seed = seed});
    const auto ball = ss::embed_poincare(split.training, {.seed = seed});
    return counters_of(ss::evaluate_link_prediction(ball, split));
  });

  const auto add_without = [](const std::string& part, const ss::PoincareOptions& options) {
    const auto measure = [=](std::uint64_t) {
      const auto tree = hpo();
      return counters_of(ss::evaluate_reconstruction(ss::embed_poincare(tree, options), tree));
    };
    add_figures("answers/without/" + part, measure, 1);
  };
  add_without("nothing", {.epochs = 50});
  add_without("layout", {.epochs = 50, .start = ss::PoincareStart::random});
  add_without("mining", {.epochs = 50, .negatives = 32, .rivals = 0});
  add_without("preconditioning", {.epochs = 50, .steps = ss::PoincareSteps::plain});
}

void add_timings() {
  add_training("train/nouns", nouns, {});
  add_training("train/nouns_briefly", nouns, {.epochs = 10});
  add("evaluate", noun_ball,
      [](const auto& ball) { return ss::evaluate_reconstruction(ball, nouns()); });
  add("query/distance", noun_ball,
      [](const auto& ball) { return ball.distance("dog.n.01", "mammal.n.01"); });
  add("query/distances", noun_ball, [](const auto& ball) { return ball.distances("dog.n.01"); });
  add("query/nearest", noun_ball, [](const auto& ball) { return ball.nearest("dog.n.01", 10); });
  add("query/ancestors", noun_ball,
      [](const auto& ball) { return ball.likely_ancestors("dog.n.01", 10); });
  add("query/descendants", noun_ball,
      [](const auto& ball) { return ball.likely_descendants("dog.n.01", 10); });
}

void add_quality() {
  const auto mammals = [] { return nouns().subtree("mammal.n.01"); };
  const auto binary_tree = [] { return tree_of(16'383, [](int node) { return (node - 1) / 2; }); };
  add_figures("quality/nouns/d10", nouns_and_hyperlex);
  add_reconstruction("nouns", nouns, 5);
  add_figures("quality/link_prediction", link_prediction);
  add_figures("quality/ten_updates", [](std::uint64_t seed) { return ten_updates(seed, false); });
  add_figures("quality/keep_points", [](std::uint64_t seed) { return ten_updates(seed, true); });
  add_reconstruction("mammals", mammals, 5);
  add_reconstruction("mammals", mammals, 2);
  add_figures("quality/mammals/paper_recipe", [=](std::uint64_t seed) {
    const auto tree = mammals();
    const auto ball = ss::embed_poincare(tree, ss::paper_recipe({.dimensions = 5, .seed = seed}));
    return counters_of(ss::evaluate_reconstruction(ball, tree));
  });
  add_reconstruction("verbs", [] { return wordnet().hierarchy(ss::PartOfSpeech::verb); }, 5);
  add_reconstruction("binary_tree", binary_tree, 5);
  add_reconstruction("random_forest", [] { return random_forest(10'000, 100); }, 5);
}

void add_files() {
  if (const char* path = std::getenv("SEMSPACE_CLOSURE")) {
    add("write_closure", nouns, [=](const auto& tree) {
      ss::write_tsv(path, tree.closure());
      return path;
    })->Iterations(1);
  }
  const char* table = std::getenv("SEMSPACE_HIERARCHY");
  if (table == nullptr) return;
  const auto load = [=] { return ss::read_hierarchy(table); };
  add_training("file/train", load, {.dimensions = 5});
  if (const char* path = std::getenv("SEMSPACE_POINTS")) {
    const auto score = [=](std::uint64_t) {
      return counters_of(ss::evaluate_reconstruction(ss::read_poincare(path), load()));
    };
    add_figures("file/score", score, 1);
  }
}

[[maybe_unused]] const bool registered =
    (add_timings(), add_quality(), add_answers(), add_files(), true);

}  // namespace
