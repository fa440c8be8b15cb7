#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// An edge by name, such as (baseball, IsA, sport). It views the names that its network holds.
struct Assertion {
  std::string_view source;
  std::string_view relation;
  std::string_view target;
  double weight = 1;

  friend bool operator==(const Assertion&, const Assertion&) = default;
};

/// Concepts joined by directed edges, each with a relation and a weight. A negative weight says
/// that the statement is false. An edge may be repeated; matrices add up its weights.
class Network {
 public:
  /// An edge by position in `concepts()` and `relations()`.
  struct Edge {
    int source;
    int relation;
    int target;
    double weight = 1;

    friend bool operator==(const Edge&, const Edge&) = default;
  };

  Network() = default;

  /// Throws `InvalidArgument` on a position that has no label, or a weight that is not finite.
  Network(LabelIndex<> concepts, LabelIndex<> relations, std::vector<Edge> edges)
      : concepts_(std::move(concepts)), relations_(std::move(relations)), edges_(std::move(edges)) {
    const auto within = [](int position, Index size) { return position >= 0 && position < size; };
    const Index concept_count = concepts_.size();
    const Index relation_count = relations_.size();
    for (const Edge& edge : edges_) {
      if (!within(edge.source, concept_count) || !within(edge.target, concept_count) ||
          !within(edge.relation, relation_count) || !std::isfinite(edge.weight)) {
        require_finite(named(edge));  // one of the two throws
      }
    }
  }

  /// Amortised O(1). Throws `InvalidArgument` if `weight` is not finite.
  void add(std::string_view source, std::string_view relation, std::string_view target,
           double weight = 1) {
    require_finite({source, relation, target, weight});
    const auto known_source = concepts_.find(source);
    const auto known_relation = relations_.find(relation);
    if (known_source && known_relation) {
      push(*known_source, *known_relation, target, weight);
    } else {
      // The names may be views of our own labels, which move when one is added.
      const std::string relation_copy(relation);
      const std::string target_copy(target);
      const Index added = concepts_.add(source);
      push(added, relations_.add(relation_copy), target_copy, weight);
    }
  }

  void reserve(Index edges) {
    detail::require_at_least("the number of edges", edges, 0);
    edges_.reserve(static_cast<std::size_t>(edges));
  }

  /// In order of first mention.
  [[nodiscard]] const LabelIndex<>& concepts() const noexcept { return concepts_; }
  [[nodiscard]] const LabelIndex<>& relations() const noexcept { return relations_; }

  [[nodiscard]] Index edge_count() const noexcept { return std::ssize(edges_); }

  /// In the order in which they were added.
  [[nodiscard]] const std::vector<Edge>& edges() const noexcept { return edges_; }

  /// Valid until the network changes or ends.
  [[nodiscard]] Assertion named(const Edge& edge) const {
    return {concepts_[edge.source], relations_[edge.relation], concepts_[edge.target], edge.weight};
  }

  friend bool operator==(const Network&, const Network&) = default;

 private:
  void push(Index source, Index relation, std::string_view target, double weight) {
    edges_.push_back({static_cast<int>(source), static_cast<int>(relation),
                      static_cast<int>(concepts_.add(target)), weight});
  }

  static void require_finite(const Assertion& edge) {
    if (std::isfinite(edge.weight)) return;
    throw InvalidArgument("the weight of (" + std::string(edge.source) + ", " +
                          std::string(edge.relation) + ", " + std::string(edge.target) +
                          ") is not finite");
  }

  LabelIndex<> concepts_;
  LabelIndex<> relations_;
  std::vector<Edge> edges_;
};

}  // namespace semspace
