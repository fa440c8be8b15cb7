#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/reasoning/detail/path_rules.hpp>
#include <semspace/reasoning/detail/reported_tasks.hpp>
#include <semspace/reasoning/detail/role_graph.hpp>
#include <semspace/reasoning/options.hpp>

// Finds path rules by counting a sample of the paths, whose size is bounded.

namespace semspace::detail {

/// The largest limit for `PathFinder`, among the powers of 2, at which the end of a random edge
/// has at most 10,000 paths of three edges on average.
template <Real Scalar>
double affordable_path_limit(const RoleGraph<Scalar>& graph) {
  const double affordable = 10'000.0 * 2 * static_cast<double>(graph.edge_count());
  std::array<double, 64> paths{};  // by the bits in the product of the inner degrees
  for (int node = 0; node < graph.node_count(); ++node) {
    double arrivals = 0;
    for (const int group : graph.features(node).cols) arrivals += graph.degree(graph.owner(group));
    for (const int group : graph.features(node).cols) {
      const auto next = static_cast<std::uint64_t>(graph.degree(graph.owner(group)));
      paths[std::bit_width(next * graph.degree(node) - 1)] += arrivals * static_cast<double>(next);
    }
  }
  int bits = 0;
  for (double total = paths[0]; bits < 62 && total + paths[bits + 1] <= affordable;) {
    total += paths[++bits];
  }
  return std::ldexp(1.0, bits);
}

inline PathType reversed(PathType type) {
  const auto end = std::ranges::find(type, no_role);
  std::reverse(type.begin(), end);
  std::transform(type.begin(), end, type.begin(), inverse_role);
  return type;
}

/// Counts, for one relation, how often each type of path joins what the relation joins. Paths start
/// only at nodes that have the relation, since of the others nothing is known either way.
template <Real Scalar>
class RuleCounter {
 public:
  RuleCounter(const RoleGraph<Scalar>& graph, const PathFinder<Scalar>& finder, int relation,
              std::uint64_t seed)
      : graph_(&graph), finder_(&finder), head_(forward_role(relation)), random_(seed, relation) {}

  /// Counts from random nodes at each end of the relation, until it has seen `budget` paths at
  /// each.
  void count(Index budget) {
    for (const int role : {head_, inverse_role(head_)}) {
      std::vector<int> groups = graph_->groups_of_role(role);
      random_.shuffle(groups);
      steps_left_ = budget;
      backwards_ = role != head_;
      for (const int group : groups) {
        if (steps_left_ <= 0) break;
        answers_ = graph_->members(group);
        walk({.nodes = {graph_->owner(group)}}, 1);
      }
    }
  }

  /// The best-supported rules, for both roles of the relation.
  [[nodiscard]] std::vector<PathRule> rules() const {
    constexpr std::size_t most_rules = 2000;
    constexpr double unseen_misses = 5;  // so that a few hits make no certain rule
    std::vector<PathRule> found;
    for (const auto& [body, tally] : tallies_) {
      // A single edge that never comes with the relation is evidence too.
      const bool single = body[1] == no_role;
      if (tally.paths == 0 || (single ? body[0] == head_ : tally.sampled_hits < 2)) continue;
      // One hit is taken off, since of very many types of path some hit by chance.
      const double hits = tally.hits * (1 - 1.0 / std::max(tally.sampled_hits, 1));
      found.push_back({head_, body, hits / (tally.paths - tally.hits + unseen_misses), tally.paths,
                       tally.weight / tally.paths});
    }
    std::ranges::sort(found, {}, [](const PathRule& rule) {
      const double confidence = rule.odds / (1 + rule.odds);
      return std::tuple(rule.body[1] != no_role, -confidence * std::sqrt(rule.paths), rule.body);
    });
    found.resize(std::min(found.size(), most_rules));
    found.reserve(2 * found.size());
    for (std::size_t i = 0, count = found.size(); i < count; ++i) {
      PathRule mirror = found[i];
      mirror.head = inverse_role(head_);
      mirror.body = reversed(mirror.body);
      found.push_back(mirror);
    }
    return found;
  }

 private:
  struct Tally {
    double paths = 0;
    double hits = 0;
    double weight = 0;
    int sampled_hits = 0;
  };

  struct Hash {
    std::size_t operator()(const PathType& type) const noexcept {
      return mix_bits((type[0] * std::uint64_t{1'000'003} + type[1]) * 1'000'003 + type[2]);
    }
  };

  /// Of a large group only a few members are followed, each of which stands for `stride` of them.
  void walk(const Path& path, double multiplicity) {
    constexpr Index most_members = 16;
    const int last = graph_->first_group(path.end() + 1);
    for (int group = graph_->first_group(path.end()); group < last; ++group) {
      const Index stride = (graph_->members(group).size() - 1) / most_members + 1;
      const double times = multiplicity * static_cast<double>(stride);
      Tally* tally = nullptr;
      finder_->extend(path, group, random_.below(stride), stride, [&](const Path& longer) {
        if (tally == nullptr) tally = &tallies_[backwards_ ? reversed(longer.roles) : longer.roles];
        --steps_left_;
        tally->paths += times;
        tally->weight += times * longer.weight;
        if (const Scalar* strength = answers_.find(longer.end());
            strength != nullptr && *strength > 0) {
          tally->hits += times;
          ++tally->sampled_hits;
        }
        if (finder_->may_extend(longer) && steps_left_ > -most_overrun) walk(longer, times);
      });
    }
  }

  static constexpr Index most_overrun = 20'000;  // steps, to finish the last node

  const RoleGraph<Scalar>* graph_;
  const PathFinder<Scalar>* finder_;
  int head_;
  Random random_;
  Index steps_left_ = 0;
  bool backwards_ = false;
  SparseRow<Scalar> answers_;
  std::unordered_map<PathType, Tally, Hash> tallies_;
};

/// The rules for every role, sorted by head and body.
template <Real Scalar>
std::vector<PathRule> mine_rules(const RoleGraph<Scalar>& graph, const PathFinder<Scalar>& finder,
                                 const PredictorOptions& options) {
  const int relations = graph.role_count() / 2;
  const Index budget = 100 * std::clamp<Index>(graph.edge_count(), 20'000, 500'000) / relations + 1;
  std::vector<std::vector<PathRule>> found(relations);
  reported_tasks("path rules", relations, options, [&](Index relation) {
    RuleCounter<Scalar> counter(graph, finder, static_cast<int>(relation), options.seed);
    counter.count(budget);
    found[relation] = counter.rules();
    std::ranges::sort(found[relation], {}, &PathRule::key);
  });
  std::vector<PathRule> rules;
  for (const auto& some : found) rules.insert(rules.end(), some.begin(), some.end());
  return rules;
}

}  // namespace semspace::detail
