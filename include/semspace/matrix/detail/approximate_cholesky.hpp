#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>

namespace semspace::detail {

/// A sparse factor of a graph's Laplacian, by Kyng and Sachdeva's approximate Gaussian elimination.
/// As a preconditioner it needs some tens of passes whatever the shape of the graph.
class ApproximateCholesky {
 public:
  struct Edge {
    int from;
    int to;
    double weight;
  };

  /// Node `nodes` is the ground, whose potential is 0. O(edges log nodes).
  ApproximateCholesky(int nodes, std::span<const Edge> edges)
      : turn_(static_cast<std::size_t>(nodes) + 1), later_(static_cast<std::size_t>(nodes)) {
    // Nodes with few edges go first. Ties are broken at random, which bounds the work.
    std::vector<int> degrees(turn_.size());
    for (const Edge& edge : edges) {
      ++degrees[edge.from];
      ++degrees[edge.to];
    }
    Random random(1);
    std::vector<int> order(later_.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    for (int turn = 0; turn < nodes; ++turn) turn_[order[turn]] = turn;  // breaks the ties
    std::ranges::sort(order, {}, [&](int node) { return std::pair(degrees[node], turn_[node]); });
    for (int turn = 0; turn < nodes; ++turn) turn_[order[turn]] = turn;
    turn_[nodes] = nodes;

    for (const Edge& edge : edges) join(turn_[edge.from], turn_[edge.to], edge.weight);
    for (std::vector<Link>& pending : later_) {
      std::vector<Link> links = std::move(pending);
      const double total = eliminate(links, random);
      for (const Link& link : links) shares_.push_back({link.to, link.weight / total});
      steps_.push_back({shares_.size(), total > 0 ? 1 / total : 0});
    }
    later_.clear();
    later_.shrink_to_fit();
  }

  /// Turns currents into potentials, at the first nodes. No current enters at the others.
  void solve(std::span<double> at_nodes) const {
    std::vector<double> x(turn_.size());
    for (std::size_t node = 0; node < at_nodes.size(); ++node) x[turn_[node]] = at_nodes[node];
    for (std::size_t turn = 0; turn < steps_.size(); ++turn) {
      const double current = x[turn];
      for (const Link& share : shares_of(turn)) x[share.to] += share.weight * current;
    }
    x.back() = 0;
    for (std::size_t turn = steps_.size(); turn-- > 0;) {
      double potential = x[turn] * steps_[turn].resistance;
      for (const Link& share : shares_of(turn)) potential += share.weight * x[share.to];
      x[turn] = potential;
    }
    for (std::size_t node = 0; node < at_nodes.size(); ++node) at_nodes[node] = x[turn_[node]];
  }

 private:
  struct Link {
    int to;
    double weight;
  };

  /// The elimination of one node.
  struct Step {
    std::size_t shares_end;
    double resistance;
  };

  [[nodiscard]] std::span<const Link> shares_of(std::size_t turn) const {
    const std::size_t begin = turn == 0 ? 0 : steps_[turn - 1].shares_end;
    return {shares_.data() + begin, steps_[turn].shares_end - begin};
  }

  void join(int a, int b, double weight) {
    if (weight > 0) later_[std::min(a, b)].push_back({std::max(a, b), weight});
  }

  /// Exact elimination would join every two neighbours. This joins each to one heavier neighbour,
  /// drawn so that the expected weights are the same. Returns the node's total weight.
  double eliminate(std::vector<Link>& links, Random& random) {
    std::ranges::sort(links, {}, &Link::to);
    std::size_t size = 0;
    for (const Link link : links) {
      if (size > 0 && links[size - 1].to == link.to) {
        links[size - 1].weight += link.weight;
      } else {
        links[size++] = link;
      }
    }
    links.resize(size);
    std::ranges::sort(links, {}, &Link::weight);

    double total = 0;
    std::vector<double> running;
    running.reserve(size);
    for (const Link& link : links) running.push_back(total += link.weight);
    for (std::size_t i = 0; i + 1 < size; ++i) {
      const double rest = total - running[i];
      const auto drawn = std::upper_bound(running.begin() + i + 1, running.end() - 1,
                                          running[i] + rest * random.uniform());
      join(links[i].to, links[drawn - running.begin()].to, links[i].weight * rest / total);
    }
    return total;
  }

  std::vector<int> turn_;                 // of each node
  std::vector<std::vector<Link>> later_;  // by turn: the links to nodes that go later
  std::vector<Step> steps_;
  std::vector<Link> shares_;  // of each node's weight that its last links had
};

}  // namespace semspace::detail
