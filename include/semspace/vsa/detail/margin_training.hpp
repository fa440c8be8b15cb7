#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/random.hpp>
#include <semspace/vsa/detail/prototypes.hpp>
#include <semspace/vsa/detail/table_scores.hpp>
#include <semspace/vsa/hypervector.hpp>

// Passive-aggressive training of class prototypes, with whole weights. A sample whose class does
// not lead its nearest rival by the margin is added to the one and taken from the other, as many
// times as make up the shortfall. A lead is measured in such corrections, so the margin suits any
// table.
namespace semspace::detail {

inline constexpr double training_margin = 6;
inline constexpr double max_correction = 6;  // which limits the harm of a wrong label

struct EncodedSample {
  Hypervector code;
  Index own;  ///< Its class.
};

/// How a sample's class stands against the nearest other.
struct Lead {
  Index rival;
  double corrections;  ///< Negative if it is behind, and infinite if there is no other class.
};

/// One correction raises one dot product by D, and lowers the other by as much.
inline double in_corrections(double own_product, double rival_product, int dimensions) {
  return (own_product - rival_product) / (2.0 * dimensions);
}

inline Lead lead_of(const Prototypes& prototypes, const EncodedSample& sample) {
  double own = 0;
  Scored<Index> rival{-1, -std::numeric_limits<double>::infinity()};
  score_point(prototypes, sample.code, [&](Index c, double product) {
    if (c == sample.own) {
      own = product;
    } else if (product > rival.score) {
      rival = {c, product};
    }
  });
  return {rival.label, in_corrections(own, rival.score, sample.code.dimensions())};
}

/// The prototypes may have changed since `lead` was found, so it is measured again.
inline void correct(Prototypes& prototypes, const EncodedSample& sample, Lead lead) {
  if (lead.corrections >= training_margin) return;
  const double own = dot(sample.code, prototypes.bundles()[sample.own]);
  const double rival = dot(sample.code, prototypes.bundles()[lead.rival]);
  const double shortfall = training_margin - in_corrections(own, rival, sample.code.dimensions());
  if (shortfall <= 0) return;
  const auto weight = static_cast<int>(std::min(std::ceil(shortfall), max_correction));
  prototypes.add(sample.own, sample.code, weight, own);
  prototypes.add(lead.rival, sample.code, -weight, rival);
}

/// Each component over `count`, rounded.
inline Bundle rounded_mean(const Bundle& sum, Index count) {
  std::vector<std::int64_t> values = sum.components();
  const double scale = 1 / static_cast<double>(count);
  for (std::int64_t& value : values) {
    const double mean = static_cast<double>(value) * scale;
    value = static_cast<std::int64_t>(mean + std::copysign(0.5, mean));
  }
  return Bundle(values);
}

/// The lead of each sample, on as many threads as repay their start.
template <std::invocable<Index> SampleAt>
std::vector<Lead> leads_of(const Prototypes& prototypes, Index count, const SampleAt& sample_at,
                           int threads) {
  std::vector<Lead> leads(count);
  parallel_shares(count, threads_for(count * prototypes.cost(), threads), [&](Share share) {
    for (Index i = share.begin; i < share.end; ++i) leads[i] = lead_of(prototypes, sample_at(i));
  });
  return leads;
}

/// Trains prototypes from zero, an epoch at a time. The threads do not change the result.
class MarginTrainer {
 public:
  MarginTrainer(int dimensions, Index classes, Random random, int threads)
      : prototypes_(std::vector(classes, Bundle(dimensions))), random_(random), threads_(threads) {}

  /// Finding the rivals is most of the work, so threads do that for a batch of samples at once.
  /// Batches start small, while the prototypes change quickly.
  void run_epoch(std::span<const EncodedSample> samples) {
    leads_.resize(samples.size());
    std::vector<Index> order;
    for (Index i = 0; i < std::ssize(samples); ++i) {
      // A sample that was far ahead sits out an epoch or more.
      if (leads_[i] < 1.25 * training_margin) order.push_back(i);
      leads_[i] -= training_margin / 4;
    }
    random_.shuffle(order);
    sums_ = prototypes_.bundles();
    snapshots_ = 1;
    const Index largest_batch = std::clamp<Index>(std::ssize(order) / 16, 1, 128);
    for (std::span<const Index> left = order; !left.empty();) {
      const Index size = std::min({1 + seen_ / 16, largest_batch, std::ssize(left)});
      const auto sample_at = [&](Index i) -> const EncodedSample& { return samples[left[i]]; };
      for (Index i = 0; const Lead& lead : leads_of(prototypes_, size, sample_at, threads_)) {
        correct(prototypes_, sample_at(i), lead);
        leads_[left[i++]] = lead.corrections;
      }
      left = left.subspan(size);
      seen_ += size;
      if (size == largest_batch || left.empty()) add_snapshot();
    }
  }

  /// The mean of the prototypes over the last epoch, which is free of the swings that each
  /// correction causes (as in the averaged perceptron).
  [[nodiscard]] std::vector<Bundle> average() const {
    std::vector<Bundle> means = sums_;
    for (Bundle& mean : means) mean = rounded_mean(mean, snapshots_);
    return means;
  }

  /// The ramp loss of each under the average: 1 if it is wrong by the margin, 1/2 on the boundary,
  /// and 0 if it is right by the margin. That is less noisy than counting mistakes.
  [[nodiscard]] std::vector<double> losses(std::span<const EncodedSample> samples) const {
    std::vector<double> result;
    result.reserve(samples.size());
    const auto sample_at = [&](Index i) -> const EncodedSample& { return samples[i]; };
    for (const Lead& lead :
         leads_of(Prototypes(average()), std::ssize(samples), sample_at, threads_))
      result.push_back(std::clamp((1 - lead.corrections / training_margin) / 2, 0.0, 1.0));
    return result;
  }

 private:
  void add_snapshot() {
    for (Index c = 0; c < prototypes_.size(); ++c) sums_[c] += prototypes_.bundles()[c];
    ++snapshots_;
  }

  Prototypes prototypes_;
  Random random_;
  int threads_;
  Index seen_ = 0;
  std::vector<double> leads_;  // Of each sample, when it was last seen.
  std::vector<Bundle> sums_;
  Index snapshots_ = 0;
};

}  // namespace semspace::detail
