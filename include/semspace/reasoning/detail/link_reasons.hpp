#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/reasoning/detail/link_model.hpp>
#include <semspace/reasoning/explain.hpp>

namespace semspace::detail {

/// Takes a triple's score apart. Each signal is a sum of terms, and its curve's value is shared
/// among them in proportion.
template <Real Scalar>
class LinkReasons {
 public:
  /// `model` and `query` must outlive it.
  LinkReasons(const LinkModel<Scalar>& model, const LinkQuery& query, int target)
      : model_(&model), scorer_(model.scorer({&query, 1})), target_(target) {
    score_ = scorer_.scores(0)[target];
    add_features(query.node, {inverse_role(query.role), target}, 0);
    add_features(target, query, 1);
    add_paths(query);
    if (const Scalar* strength = graph().answers(query).find(target)) {
      reasons_["stated: " + edge_text(query, target)] += stated_weight * *strength;
    }
  }

  [[nodiscard]] Explanation<> explanation() const {
    Explanation<> result{.prediction = score_, .baseline = score_};
    for (const auto& [text, contribution] : reasons_) {
      if (contribution != 0) result.reasons.push_back({text, contribution});
      result.baseline -= contribution;
    }
    std::ranges::sort(result.reasons, [](const auto& a, const auto& b) {
      return a.score != b.score ? a.score > b.score : a.label < b.label;
    });
    return result;
  }

 private:
  [[nodiscard]] const RoleGraph<Scalar>& graph() const { return *model_->evidence.graph; }

  [[nodiscard]] double ratio(int signal) const {
    return curve_ratio(scorer_.weights(), signal, scorer_.signal(signal, target_));
  }

  /// A known edge, from its source to its target.
  [[nodiscard]] std::string edge_text(LinkQuery from, int to) const {
    const Network& network = model_->network;
    const bool forward = is_forward(from.role);
    return (*graph().answers(from).find(to) < 0 ? "not " : "") +
           network.concepts()[forward ? from.node : to] + ' ' +
           network.relations()[relation_of(from.role)] + ' ' +
           network.concepts()[forward ? to : from.node];
  }

  /// Why `node`, the source (end 0) or the target (end 1), should be an answer to `feature`.
  void add_features(int node, LinkQuery feature, int end) {
    const int group = graph().find(feature);
    add_terms(node, model_->evidence.features.terms(node, group), Signal::source_ridge + end);
    add_terms(node, FeatureRules<Scalar>(graph()).terms(node, group), Signal::source_rules + end);
  }

  void add_terms(int node, const Ranking<int>& terms, int signal) {
    // The terms of a truncated SVD miss their signal by its residual, which is shared by size.
    double missing = scorer_.signal(signal, target_);
    double size = 0;
    for (const auto& term : terms) {
      missing -= term.score;
      size += std::abs(term.score);
    }
    if (size == 0) return;
    for (const auto& [group, term] : terms) {
      reasons_["feature: " + edge_text({graph().role(group), graph().owner(group)}, node)] +=
          ratio(signal) * (term + missing * std::abs(term) / size);
    }
  }

  void add_paths(LinkQuery query) {
    const auto add = [&](const Path& path, const PathRule& rule) {
      if (path.end() != target_) return;
      std::string text = path.length == 1 ? "edge: " : "path: ";
      for (int i = 0; i < path.length; ++i) {
        if (i > 0) text += ", ";
        text += edge_text({path.roles[i], path.nodes[i]}, path.nodes[i + 1]);
      }
      path_signals(path, rule,
                   [&](int signal, double term) { reasons_[text] += ratio(signal) * term; });
    };
    model_->evidence.paths.apply(model_->evidence.rules, query, add);
  }

  const LinkModel<Scalar>* model_;
  LinkScorer<Scalar> scorer_;
  int target_;
  double score_ = 0;
  std::map<std::string, double> reasons_;
};

}  // namespace semspace::detail
