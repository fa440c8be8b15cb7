#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/reasoning/detail/link_evidence.hpp>
#include <semspace/reasoning/detail/reported_tasks.hpp>
#include <semspace/reasoning/detail/softmax_fit.hpp>
#include <semspace/reasoning/options.hpp>

namespace semspace::detail {

/// Learns the curves' weights from edges that the evidence has not seen.
template <Real Scalar>
class CurveFitter {
 public:
  explicit CurveFitter(PredictorOptions options) : options_(std::move(options)) {}

  /// Makes an example of each query of `held_out`.
  void add_examples(const LinkEvidence<Scalar>& evidence, const RoleGraph<Scalar>& held_out,
                    Random& random) {
    std::vector<LinkQuery> queries = queries_of(held_out);
    if (examples_.empty()) {
      // Wrong candidates are sampled by their scores, so a first few queries improve those.
      const Index few = std::min<Index>(std::ssize(queries), 500);
      random.shuffle(queries);
      std::sort(queries.begin(), queries.begin() + few);
      std::sort(queries.begin() + few, queries.end());
      sample(evidence, held_out, std::span(queries).first(few));
      fit_shared();
      queries.erase(queries.begin(), queries.begin() + few);
    }
    sample(evidence, held_out, queries);
  }

  /// A row for each relation: its weights, which are drawn towards those that fit all relations,
  /// and last an offset that makes its scores about the log of a probability.
  [[nodiscard]] DenseValues<Scalar> fit(Index relations) {
    fit_shared();
    std::vector<std::vector<const RankingExample<Scalar>*>> by_relation(relations);
    for (const auto& example : examples_) by_relation[example.relation].push_back(&example);
    DenseValues<Scalar> table(relations, weight_count + 1);
    const Scalar shared_offset = offset(shared_sample(), shared_, 0);
    reported_tasks("link weights", relations, options_, [&](Index relation) {
      const auto weights = fit_softmax<Scalar>(by_relation[relation], shared_, shared_, 2);
      table.row(relation) << weights, offset(by_relation[relation], weights, shared_offset);
    });
    return table;
  }

 private:
  static Scalar offset(Examples<Scalar> examples, const CurveWeights<Scalar>& weights,
                       Scalar fallback) {
    double answers = 0;
    for (const auto* example : examples) answers += example->answers;
    if (answers == 0) return fallback;
    return static_cast<Scalar>(-SoftmaxLoss<Scalar>(examples, weights).log_partition / answers);
  }

  /// A few thousand examples settle the shared weights.
  [[nodiscard]] std::vector<const RankingExample<Scalar>*> shared_sample() const {
    std::vector<const RankingExample<Scalar>*> some;
    const std::size_t stride = examples_.size() / 4000 + 1;
    for (std::size_t i = 0; i < examples_.size(); i += stride) some.push_back(&examples_[i]);
    return some;
  }

  void fit_shared() {
    shared_ = fit_softmax<Scalar>(shared_sample(), shared_, prior_weights<Scalar>(), 1);
  }

  void sample(const LinkEvidence<Scalar>& evidence, const RoleGraph<Scalar>& held_out,
              std::span<const LinkQuery> queries) {
    const Index first = std::ssize(examples_);
    examples_.resize(first + queries.size());
    const auto batches = batches_of(queries);
    reported_tasks("held-out edges", std::ssize(batches), options_, [&](Index task) {
      LinkScorer<Scalar> scorer(evidence, shared_, 0, batches[task]);
      Index at = first + (batches[task].data() - queries.data());
      for (Index i = 0; const LinkQuery& query : batches[task]) {
        const auto answers = held_out.answers(query).cols;
        Eigen::ArrayX<Scalar> chances =
            sampling_chances(scorer.scores(i++), evidence.graph->answers(query).cols, answers);
        examples_[at] = draw(scorer, chances, answers, Random(options_.seed, at));
        examples_[at++].relation = relation_of(query.role);
      }
    });
  }

  /// The chance of each wrong candidate to be in the example. Likely ones are favoured, but none is
  /// ruled out, or the weights would be fitted to the strongest rivals alone.
  static Eigen::ArrayX<Scalar> sampling_chances(Eigen::ArrayX<Scalar> scores,
                                                std::span<const int> known,
                                                std::span<const int> answers) {
    constexpr Scalar by_score = 64;
    constexpr Scalar uniformly = 12;
    const auto clear = [&](Scalar value) {
      for (const auto true_ones : {known, answers}) {
        for (const int node : true_ones) scores[node] = value;
      }
    };
    clear(scores.minCoeff());
    scores = (Scalar(0.7) * (scores - scores.maxCoeff())).max(-60).exp();
    scores = by_score / scores.sum() * scores + uniformly / static_cast<Scalar>(scores.size());
    clear(0);
    return scores.min(1);
  }

  static RankingExample<Scalar> draw(const LinkScorer<Scalar>& scorer,
                                     const Eigen::ArrayX<Scalar>& chances,
                                     std::span<const int> answers, Random random) {
    std::vector<int> chosen(answers.begin(), answers.end());
    double total = random.uniform();  // systematic sampling
    for (int node = 0; node < chances.size(); ++node) {
      total += chances[node];
      if (total < 1) continue;
      total -= 1;
      chosen.push_back(node);
    }
    RankingExample<Scalar> example{.answers = static_cast<int>(answers.size())};
    example.signals.resize(Signal::count, std::ssize(chosen));
    example.multiplicities.resize(std::ssize(chosen));
    for (Index i = 0; const int node : chosen) {
      for (int signal = 0; signal < Signal::count; ++signal) {
        example.signals(signal, i) = scorer.signal(signal, node);
      }
      example.multiplicities[i] = i < example.answers ? 1 : 1 / chances[node];
      ++i;
    }
    return example;
  }

  PredictorOptions options_;
  CurveWeights<Scalar> shared_ = prior_weights<Scalar>();
  std::vector<RankingExample<Scalar>> examples_;
};

}  // namespace semspace::detail
