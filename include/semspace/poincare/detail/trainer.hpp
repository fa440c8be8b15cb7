#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/poincare/detail/active_set.hpp>
#include <semspace/poincare/detail/layout.hpp>
#include <semspace/poincare/detail/negatives.hpp>
#include <semspace/poincare/detail/optimizer.hpp>
#include <semspace/poincare/detail/post.hpp>
#include <semspace/poincare/detail/training_graph.hpp>
#include <semspace/poincare/detail/visit.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace::detail {

/// Riemannian SGD. An epoch draws one set of negatives for each sample, which is a node with all
/// of its pairs, or a single pair if steps are plain. It works in batches:
///
/// 1. Threads share out the samples, and post each gradient to the thread that owns its point.
/// 2. Each thread adds up its post.
/// 3. The points move: after each batch with plain steps, after the last with adaptive ones.
///
/// No memory is written in a phase in which another thread reads it. Each sum is taken in the
/// order of the samples, so the result is the same for any number of threads.
class Trainer {
 public:
  /// `options.epochs` must be settled.
  Trainer(const TrainingGraph& graph, TrainingPoints& points, const ActiveSet& active,
          const PoincareOptions& options)
      : graph_(graph),
        points_(points),
        active_(active),
        options_(options),
        negatives_(graph, options),
        optimizer_(points) {
    choose_samples();
    // An adaptive batch only bounds the post. A plain one is also how stale a gradient may be.
    const Index samples = std::max<Index>(std::ssize(samples_), 1);
    const Index springs_each = pairs_ / samples + negatives_.most();
    batch_ = adaptive() ? std::max<Index>(400'000 / springs_each, 64)
                        : std::clamp<Index>(pairs_ / 512, 1, 512);
    threads_ = threads_for(std::min(batch_, samples) * springs_each * 5, options.threads);
    workers_.resize(threads_, {.visit = {}, .seen = std::vector<Negatives::Seen>(graph.size())});
    post_ = Post(threads_);
  }

  /// Looks for rivals without moving, so that a good embedding is not disturbed by first steps
  /// that know of no near negatives.
  void scout() {
    constexpr int passes = 6;
    for (int pass = 1; pass <= passes && options_.rivals > 0; ++pass) run_epoch(-pass, 0);
  }

  void train() {
    for (int epoch = 0; epoch < options_.epochs; ++epoch) {
      double rate = options_.rate;
      if (epoch < options_.burn_in) rate /= 10;
      if (adaptive()) rate *= 1 - static_cast<double>(epoch) / options_.epochs;
      const double loss = run_epoch(epoch, rate);
      const Progress progress{"poincare", epoch + 1, options_.epochs, loss, rate};
      if (!may_continue(options_.progress, progress)) return;
    }
  }

 private:
  struct Sample {
    Node node;
    Node first;  // A stretch of the node's related list.
    Node count;
  };
  struct alignas(128) Worker {
    Visit visit;
    std::vector<Negatives::Seen> seen;
    double loss = 0;
  };

  [[nodiscard]] bool adaptive() const { return options_.steps == PoincareSteps::adaptive; }

  void choose_samples() {
    for (Node node = 0; node < graph_.size(); ++node) {
      if (active_.moves(node)) movable_.push_back(node);
      if (active_.votes[node] == 0) continue;
      const auto pairs = static_cast<Node>(graph_.related[node].size());
      const Node count = adaptive() ? pairs : 1;
      for (Node first = 0; first < pairs; first += count) samples_.push_back({node, first, count});
      pairs_ += pairs;
    }
  }

  // Returns the mean loss of a pair, if anyone will read it. Nothing moves at a rate of 0.
  double run_epoch(int epoch, double rate) {
    const std::uint64_t seed = combine_hashes(options_.seed, static_cast<std::uint64_t>(epoch));
    if (!adaptive()) Random(seed).shuffle(samples_);
    const bool ranking = options_.loss == PoincareLoss::ranking;
    const double step = rate / (ranking ? RankingLoss::sharpness : SoftmaxLoss::sharpness);

    for (std::span<const Sample> left = samples_; !left.empty();) {
      const auto batch = left.first(std::min(batch_, std::ssize(left)));
      left = left.subspan(batch.size());
      parallel_shares(std::ssize(batch), threads_, [&](Share share) {
        dispatch([&]<class Isa>(Isa) {
          for (const Sample sample : batch.subspan(share.begin, share.size())) {
            meet<Isa>(workers_[share.part], sample, seed);
            if (rate > 0 && ranking) learn<Isa, RankingLoss>(share.part);
            if (rate > 0 && !ranking) learn<Isa, SoftmaxLoss>(share.part);
          }
        });
      });
      add_up_post();
      if (!adaptive()) take_plain_steps(step);
      post_.clear();
    }
    if (adaptive() && rate > 0) take_adaptive_steps(step);
    negatives_.finish_epoch();

    double loss = 0;
    for (Worker& worker : workers_) loss += std::exchange(worker.loss, 0);
    return loss / static_cast<double>(std::max<Index>(pairs_, 1));
  }

  // Draws the negatives, and measures the distance to them and to the related nodes.
  template <class Isa>
  [[gnu::always_inline]] void meet(Worker& worker, Sample sample, std::uint64_t seed) {
    Visit& visit = worker.visit;
    const auto [node, first, count] = sample;
    visit.begin(node, graph_.related[node].subspan(first, count), negatives_.most());
    negatives_.draw(visit, Random(seed, Index{first} << 32 | node), worker.seen);
    const RowMath<Isa> math{points_.rows.width()};
    const double* const x = points_.rows[node];
    const double half_gap = points_.gaps[node] / 2;
    for (Index i = 0; i < visit.size; ++i) {
      const Node other = visit.others[i];
      const double squared = math.squared_distance(x, points_.rows[other]);
      visit.squared[i] = squared;
      visit.cosh[i] = 1 + squared / (half_gap * points_.gaps[other]);
    }
    if (first == 0) negatives_.remember<Isa>(visit);
  }

  template <class Isa, class Loss>
  [[gnu::always_inline]] void learn(int thread) {
    constexpr double negligible_weight = 1e-4;
    Visit& visit = workers_[thread].visit;
    Loss::template differentiate<Isa>(visit);
    if (options_.progress) workers_[thread].loss += Loss::value(visit);

    const Node node = visit.node;
    const double quarter_gap = points_.gaps[node] / 4;
    const bool moves = active_.moves(node);
    const auto votes = static_cast<float>(active_.votes[node]);
    for (Index i = 0; i < visit.size; ++i) {
      if (visit.weight[i] < negligible_weight) continue;
      const Node other = visit.others[i];
      const Spring spring{node, other, visit.slope[i] / (quarter_gap * points_.gaps[other]),
                          static_cast<float>(visit.squared[i]),
                          static_cast<float>(visit.weight[i])};
      if (moves && adaptive()) {
        optimizer_.add<Isa>(spring);  // No other thread has a sample of this node.
      } else if (moves) {
        post_.send(thread, spring);
      }
      if (!active_.moves(other)) continue;
      post_.send(thread,
                 {other, node, votes * spring.stiffness, spring.squared, votes * spring.weight});
    }
  }

  void add_up_post() {
    parallel_tasks(threads_, threads_, [&](Index owner) {
      dispatch([&]<class Isa>(Isa) {
        for (int sender = 0; sender < threads_; ++sender) {
          for (const Spring& spring : post_.between(sender, owner)) optimizer_.add<Isa>(spring);
        }
      });
    });
  }

  void take_plain_steps(double step) {
    parallel_tasks(threads_, threads_, [&](Index owner) {
      dispatch([&]<class Isa>(Isa) {
        for (int sender = 0; sender < threads_; ++sender) {
          for (const Spring& spring : post_.between(sender, owner)) {
            optimizer_.plain_step<Isa>(spring.target, step);
          }
        }
      });
    });
  }

  void take_adaptive_steps(double step) {
    parallel_shares(std::ssize(movable_), threads_, [&](Share share) {
      dispatch([&]<class Isa>(Isa) {
        for (Index i = share.begin; i < share.end; ++i) {
          optimizer_.adaptive_step<Isa>(movable_[i], step);
        }
      });
    });
  }

  const TrainingGraph& graph_;
  TrainingPoints& points_;
  const ActiveSet& active_;
  const PoincareOptions& options_;
  std::vector<Node> movable_;
  std::vector<Sample> samples_;
  Index pairs_ = 0;
  Index batch_ = 1;
  int threads_ = 1;
  Negatives negatives_;
  Optimizer optimizer_;
  std::vector<Worker> workers_;
  Post post_{1};
};

}  // namespace semspace::detail
