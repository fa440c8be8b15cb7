#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/vsa/detail/column_scaler.hpp>
#include <semspace/vsa/detail/margin_training.hpp>
#include <semspace/vsa/detail/table_scores.hpp>
#include <semspace/vsa/projection_encoder.hpp>

namespace semspace {

struct TableClassifierOptions {
  int dimensions = 10'000;
  /// Of the kernel, where scaled rows lie about 1.4 apart. If unset, it is chosen on held-out rows.
  std::optional<double> width{};
  /// Passes over the rows. If unset, they go on while held-out rows gain from them.
  std::optional<int> epochs{};
  std::uint64_t seed = 0;
  /// 0 for every core. The model does not depend on it.
  int threads = 0;
  /// Counts epochs. Stopping keeps what has been learnt.
  ProgressCallback progress{};
};

namespace detail {

/// Encoded samples, of which those from `kept` on are held out.
struct SplitSamples {
  std::vector<EncodedSample> all;
  Index kept = 0;

  [[nodiscard]] std::span<const EncodedSample> training() const {
    return std::span(all).first(kept);
  }
  [[nodiscard]] std::span<const EncodedSample> held_out() const {
    return std::span(all).subspan(kept);
  }
};

/// A table's rows as scaled points, in random order.
struct TrainingSet {
  Points points;
  std::vector<Index> classes;
  Index class_count = 0;

  /// The first `count` points, times `weights`. Every `period`-th of each class is held out, so a
  /// rare class keeps all of its own.
  [[nodiscard]] SplitSamples encode(const ProjectionEncoder& encoder, const ScaledRow& weights,
                                    Index count, Index period, int threads) const {
    std::vector<Index> order;
    std::vector<Index> held_out;
    std::vector<Index> seen(class_count);
    for (Index i = 0; i < count; ++i)
      (++seen[classes[i]] % period == 0 ? held_out : order).push_back(i);
    SplitSamples samples{std::vector(count, EncodedSample{Hypervector(1), 0}), std::ssize(order)};
    order.insert(order.end(), held_out.begin(), held_out.end());
    parallel_shares(count, threads_for(count * encoder.dimensions() / 3, threads),
                    [&](Share share) {
                      for (Index i = share.begin; i < share.end; ++i)
                        samples.all[i] = {encode_point(encoder, points.col(order[i]) * weights),
                                          classes[order[i]]};
                    });
    return samples;
  }
};

struct KernelChoice {
  const ScaledRow* weights;
  double width;
};

/// McNemar's test: whether there are fewer mistakes on the same samples, by two standard errors.
inline bool has_clearly_fewer(std::span<const double> mistakes, std::span<const double> others) {
  double gain = 0;
  double squares = 0;
  for (Index i = 0; i < std::ssize(mistakes); ++i) {
    gain += others[i] - mistakes[i];
    squares += (others[i] - mistakes[i]) * (others[i] - mistakes[i]);
  }
  return gain > 2 * std::sqrt(squares);
}

/// Trains a small model with each kernel, on some of the rows in few dimensions. The first kernel
/// suits most tables, so another must be clearly better on held-out rows.
inline KernelChoice choose_kernel(const TrainingSet& set, const ColumnWeights& weights,
                                  const TableClassifierOptions& options) {
  constexpr double usual_width = 0.6;
  const double width = options.width.value_or(usual_width);
  std::vector<KernelChoice> kernels{{&weights.relevant, width}, {&weights.plain, width}};
  if (!options.width)
    kernels.insert(kernels.end(), {{&weights.relevant, width / 2}, {&weights.relevant, width * 2}});

  const Index rows = set.points.cols();
  const Index count = std::min(rows, std::clamp<Index>(rows / 4, 400, 20'000));
  const int dimensions = std::min(options.dimensions, 2048);
  std::vector<std::vector<double>> mistakes(kernels.size());
  parallel_tasks(std::ssize(kernels), threads_for(count * 10'000, options.threads), [&](Index k) {
    const ProjectionEncoder encoder(dimensions, static_cast<int>(set.points.rows()),
                                    {.width = kernels[k].width, .seed = options.seed});
    const SplitSamples samples = set.encode(encoder, *kernels[k].weights, count, 3, 1);
    MarginTrainer trainer(dimensions, set.class_count, Random(options.seed), 1);
    for (int epoch = 0; epoch < 2; ++epoch) trainer.run_epoch(samples.training());
    mistakes[k] = trainer.losses(samples.held_out());
    for (double& loss : mistakes[k]) loss = std::round(loss);
  });
  Index best = 0;
  for (Index k = 1; k < std::ssize(kernels); ++k)
    if (has_clearly_fewer(mistakes[k], mistakes[best])) best = k;
  return kernels[best];
}

struct TrainedPrototypes {
  std::vector<Bundle> prototypes;
  int epochs;
};

/// Runs epochs while they cut the loss on the held-out samples by a tenth, and then two on all
/// samples.
inline TrainedPrototypes train_prototypes(const SplitSamples& samples, Index classes,
                                          const TableClassifierOptions& options) {
  const int least_epochs = samples.held_out().size() < 50 ? 6 : 2;  // Too few to go by.
  MarginTrainer trainer(options.dimensions, classes, Random(options.seed), options.threads);
  std::optional<int> total = options.epochs;
  double least_loss = std::numeric_limits<double>::infinity();
  for (int epoch = 1;; ++epoch) {
    trainer.run_epoch(total ? samples.all : samples.training());
    if (!total) {
      const std::vector<double> losses = trainer.losses(samples.held_out());
      const double loss = std::accumulate(losses.begin(), losses.end(), 0.0);
      if (epoch >= least_epochs && loss >= 0.9 * least_loss) total = epoch + 2;
      least_loss = std::min(least_loss, loss);
    }
    const Progress progress{
        .stage = "retraining", .done = epoch, .total = total.value_or(epoch + 3)};
    if (!may_continue(options.progress, progress) || epoch == total)
      return {trainer.average(), epoch};
  }
}

}  // namespace detail
}  // namespace semspace
