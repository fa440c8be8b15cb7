#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/poincare/detail/active_set.hpp>
#include <semspace/poincare/detail/gradient.hpp>
#include <semspace/poincare/detail/gradient_buffers.hpp>
#include <semspace/poincare/detail/loss.hpp>
#include <semspace/poincare/detail/negatives.hpp>
#include <semspace/poincare/detail/points.hpp>
#include <semspace/poincare/detail/sample.hpp>
#include <semspace/poincare/detail/step.hpp>
#include <semspace/poincare/detail/training_graph.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace::detail {

/// The training loop: draw a sample (negatives.hpp), take the slopes of its loss (loss.hpp), add
/// them to the gradient (gradient.hpp), and move the points (step.hpp).
///
/// No memory is written in a phase in which another thread reads it, and each sum is taken in the
/// order of the samples, so the result is the same for any number of threads.
template <class = void>
class Trainer {
 public:
  /// `options.epochs` and `options.rate` must be settled. The arguments must outlive it.
  Trainer(const TrainingGraph& graph, TrainingPoints& points, const ActiveSet& active,
          const PoincareOptions& options)
      : graph_(graph),
        points_(points),
        active_(active),
        options_(options),
        negatives_(graph, options.negatives, options.rivals),
        gradient_(points),
        preconditioned_step_(points) {
    for (Node node = 0; node < graph.size(); ++node) {
      if (active.moves(node)) moving_.push_back(node);
      if (active.sample_weights[node] == 0 || graph.related[node].empty()) continue;
      sampled_.push_back(node);
      pairs_ += std::ssize(graph.related[node]);
    }
    const Index samples = std::max<Index>(std::ssize(sampled_), 1);
    const Index terms_each = pairs_ / samples + negatives_.most();
    batch_ = std::max<Index>(400'000 / terms_each, 64);  // which bounds the buffers
    threads_ = threads_for(std::min(batch_, samples) * terms_each * 5, options.threads);
    workers_.resize(threads_, {.seen = std::vector<NegativeSampler::Seen>(graph.size())});
    buffers_ = GradientBuffers(threads_);
  }

  [[nodiscard]] const NegativeSampler& negatives() const noexcept { return negatives_; }

  /// Looks for rivals without moving, so that a good embedding is not disturbed by first steps
  /// that know of no near negatives.
  void find_rivals() {
    constexpr int passes = 6;
    for (int pass = 1; pass <= passes && options_.rivals > 0; ++pass) {
      parallel_shares(std::ssize(sampled_), threads_, [&](Share share) {
        for (const Node node : std::span(sampled_).subspan(share.begin, share.size())) {
          draw_sample(workers_[share.part], node, seed_of(-pass));
        }
      });
      negatives_.finish_epoch();
    }
  }

  void train() {
    const bool plain = options_.steps == PoincareSteps::plain;
    for (int epoch = 0; epoch < options_.epochs; ++epoch) {
      double rate = options_.rate;
      if (epoch < options_.burn_in) rate *= 0.1;
      if (!plain) rate *= 1 - static_cast<double>(epoch) / options_.epochs;
      negatives_.set_burn_in(epoch < options_.burn_in);
      plain ? stochastic_epoch(rate, seed_of(epoch)) : full_batch_epoch(rate, seed_of(epoch));
      negatives_.finish_epoch();

      double loss = 0;
      for (Worker& worker : workers_) loss += std::exchange(worker.loss, 0);
      loss /= static_cast<double>(std::max<Index>(pairs_, 1));
      const Progress progress{"poincare", epoch + 1, options_.epochs, loss, rate};
      if (!may_continue(options_.progress, progress)) return;
    }
  }

 private:
  struct alignas(128) Worker {
    std::vector<NegativeSampler::Seen> seen{};
    Sample sample{};
    std::vector<GradientTerm> terms{};
    double loss = 0;
  };

  // Sums the gradient of every node's sample, and then moves every point.
  void full_batch_epoch(double rate, std::uint64_t seed) {
    for (Index first = 0; first < std::ssize(sampled_); first += batch_) {
      parallel_shares(std::min(batch_, std::ssize(sampled_) - first), threads_, [&](Share share) {
        for (const Node node : std::span(sampled_).subspan(first + share.begin, share.size())) {
          add_gradient_of(node, share.part, seed);
        }
      });
      buffers_.flush(gradient_, points_);
    }
    if (options_.loss == PoincareLoss::ranking) rate /= ranking_exponent;
    parallel_shares(std::ssize(moving_), threads_, [&](Share share) {
      for (const Node node : std::span(moving_).subspan(share.begin, share.size())) {
        preconditioned_step_(points_, gradient_, node, rate);
      }
    });
  }

  void add_gradient_of(Node node, int thread, std::uint64_t seed) {
    Worker& worker = workers_[thread];
    draw_sample(worker, node, seed);
    differentiate(worker);
    const auto terms = gradient_terms(worker.sample, points_, worker.terms);
    // No other thread has a sample of this node.
    if (active_.moves(node)) gradient_.add_at(node, terms, points_);
    const auto weight = static_cast<float>(active_.sample_weights[node]);
    for (const GradientTerm& term : terms) {
      if (active_.moves(term.source)) buffers_.push(thread, term.at_source(weight));
    }
  }

  // Riemannian SGD: a step for each pair, in random order.
  void stochastic_epoch(double rate, std::uint64_t seed) {
    std::vector<Arc> pairs;  // each a node, and a place in its list
    pairs.reserve(pairs_);
    for (const Node node : sampled_) {
      for (Node i = 0; i < std::ssize(graph_.related[node]); ++i) pairs.push_back({node, i});
    }
    Random random(seed);
    random.shuffle(pairs);
    Worker& worker = workers_[0];
    for (const auto [node, first] : pairs) {
      // With weights, the next pair comes too, so that the two are put in order.
      draw_sample(worker, node, random(), first, graph_.weights.empty() ? 1 : 2);
      differentiate(worker);
      const auto terms = gradient_terms(worker.sample, points_, worker.terms);
      if (active_.moves(node)) gradient_.add_at(node, terms, points_);
      for (const GradientTerm& term : terms) {
        if (!active_.moves(term.source)) continue;
        gradient_.add(std::array{term.at_source()}, points_);
        plain_step(points_, gradient_, term.source, rate);
      }
      if (active_.moves(node)) plain_step(points_, gradient_, node, rate);
    }
  }

  // The positives are up to `most` of the node's pairs, from the `first`.
  void draw_sample(Worker& worker, Node node, std::uint64_t seed, Index first = 0,
                   Index most = std::numeric_limits<Index>::max()) {
    const auto related = graph_.related[node];
    const auto weights = graph_.weights_of(node);
    const Index count = std::min(most, std::ssize(related) - first);
    worker.sample.reset(node, related.subspan(first, count),
                        weights.empty() ? weights : weights.subspan(first, count),
                        negatives_.most());
    negatives_.draw(worker.sample, Random(seed, node), worker.seen);
    worker.sample.measure(points_);
    negatives_.keep_nearest(worker.sample);
  }

  void differentiate(Worker& worker) const {
    const bool reported = static_cast<bool>(options_.progress);
    worker.loss += options_.loss == PoincareLoss::ranking ? ranking_loss(worker.sample, reported)
                                                          : softmax_loss(worker.sample, reported);
    worker.loss += add_weight_order_loss(worker.sample, reported);
  }

  [[nodiscard]] std::uint64_t seed_of(int epoch) const {
    return combine_hashes(options_.seed, static_cast<std::uint64_t>(epoch));
  }

  const TrainingGraph& graph_;
  TrainingPoints& points_;
  const ActiveSet& active_;
  const PoincareOptions& options_;
  std::vector<Node> moving_;
  std::vector<Node> sampled_;
  Index pairs_ = 0;
  Index batch_ = 1;
  int threads_ = 1;
  NegativeSampler negatives_;
  Gradient gradient_;
  PreconditionedStep preconditioned_step_;
  std::vector<Worker> workers_;
  GradientBuffers buffers_{1};
};

}  // namespace semspace::detail
