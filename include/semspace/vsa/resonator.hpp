#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/ambiguity.hpp>
#include <semspace/vsa/detail/dot_products.hpp>
#include <semspace/vsa/detail/slots.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/match.hpp>
#include <semspace/vsa/sign.hpp>

namespace semspace {

struct ResonatorOptions {
  /// Each round searches every codebook once.
  int max_rounds = 10'000;
  /// The chance that a random vector is given factors.
  double false_alarm = default_false_alarm;
  std::uint64_t seed = 0;
  /// Counts rounds. Stopping throws `Stopped`.
  ProgressCallback progress{};
};

template <LabelType Label = std::string>
struct Factorization {
  std::vector<Label> labels;  ///< One from each codebook, in their order.
  double score = 0;           ///< The cosine of their product with the input.
  int rounds = 0;
};

/// Finds the items, one from each codebook, whose product is a given vector, without trying every
/// combination: a resonator network.
///
/// Each factor's estimate is a superposition of its candidates. In turn, each is cleaned up against
/// the input with the other estimates unbound. Only the few best candidates are kept, and noise is
/// added to their scores, which breaks the cycles that trap the plain network.
template <LabelType Label = std::string>
class Resonator {
 public:
  /// Throws `InvalidArgument` without codebooks, if one is empty or of other dimensions, or if two
  /// share a vector, since binding commutes and their factors could then be swapped.
  explicit Resonator(std::vector<ItemMemory<Label>> codebooks) : codebooks_(std::move(codebooks)) {
    detail::require_at_least("the number of codebooks", std::ssize(codebooks_), 1);
    for (const ItemMemory<Label>& codebook : codebooks_) {
      detail::bits::require_same_dimensions(dimensions(), codebook.dimensions());
      detail::require_at_least("the size of a codebook", codebook.size(), 1);
      combinations_ *= static_cast<double>(codebook.size());
    }
    for (Index f = 1; f < size(); ++f) require_no_shared_vectors(f);
  }

  [[nodiscard]] int dimensions() const {
    if (codebooks_.empty()) detail::bits::throw_moved_from();
    return codebooks_.front().dimensions();
  }

  [[nodiscard]] const std::vector<ItemMemory<Label>>& codebooks() const noexcept {
    return codebooks_;
  }

  /// The factors of `product`, which may be noisy or one term of a bundle. Nothing if no
  /// combination was found that stands above chance. It runs on one thread.
  template <AnyHypervector Vector>
  [[nodiscard]] std::optional<Factorization<Label>> factorize(
      const Vector& product, const ResonatorOptions& options = {}) const {
    detail::bits::require_same_dimensions(dimensions(), product.dimensions());
    detail::require_at_least("max_rounds", options.max_rounds, 1);
    const double least_score =
        chance_level(combinations_, options.false_alarm) / std::sqrt(dimensions());
    Random random = detail::random_for(detail::RandomStream::resonator, options.seed);

    // `unbound` is the input with every estimate unbound.
    const Hypervector input = sign(product);
    Hypervector unbound = input;
    std::vector<Hypervector> estimates;
    for (Index f = 0; f < size(); ++f) unbound *= estimates.emplace_back(superpose_all(f));
    std::vector<Index> guess(size());
    for (int round = 1; round <= options.max_rounds; ++round) {
      detail::continue_or_throw(
          options.progress,
          {.stage = "factorizing", .done = round - 1, .total = options.max_rounds});
      for (Index f = 0; f < size(); ++f) {
        unbound *= estimates[f];
        const auto candidates = best_candidates(f, unbound, random);
        guess[f] = candidates.front().item;
        estimates[f] = sign(detail::weighted_sum(items(f), candidates));
        unbound *= estimates[f];
      }
      if (cosine(input, product_of(guess)) > least_score) return refine(product, guess, round);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Index size() const { return std::ssize(codebooks_); }
  [[nodiscard]] detail::bits::Rows items(Index f) const { return storage_of(codebooks_[f]).rows(); }

  void require_no_shared_vectors(Index f) const {
    const LabelIndex<Label>& labels = codebooks_[f].labels();
    const detail::RowSet own(items(f), detail::label_positions(labels, labels));
    for (Index earlier = 0; earlier < f; ++earlier) {
      for (Index item = 0; item < items(earlier).count; ++item) {
        const auto duplicate = own.find(items(earlier)[item]);
        if (!duplicate) continue;
        throw InvalidArgument("the vector of \"" + label_text(labels[*duplicate]) +
                              "\" is in two codebooks; give them different seeds");
      }
    }
  }

  [[nodiscard]] Hypervector superpose_all(Index f) const {
    std::vector<detail::WeightedItem> all(items(f).count);
    for (Index item = 0; item < items(f).count; ++item) all[item] = {item, 1};
    return sign(detail::weighted_sum(items(f), all));
  }

  /// Best first, weighted by their scores. The number kept and the noise (in deviations of an
  /// unrelated score) took the fewest rounds on random codebooks of 256 to 10,000 dimensions.
  [[nodiscard]] std::vector<detail::WeightedItem> best_candidates(Index f, const Hypervector& query,
                                                                  Random& random) const {
    constexpr double noise = 0.75;
    constexpr double top_weight = 15;
    const double spread = noise * std::sqrt(dimensions());
    TopN best(std::lround(1.2 * std::cbrt(dimensions())), /*floor=*/0);
    detail::bits::scan_one(query, items(f), [&](Index item, double product) {
      best.offer(item, product + spread * (2 * random.uniform() - 1));
    });
    const Ranking<Index> ranked = std::move(best).ranked();
    if (ranked.empty()) return {{random.below(items(f).count), 1}};
    std::vector<detail::WeightedItem> candidates;
    candidates.reserve(ranked.size());
    for (const auto& [item, score] : ranked) {
      const double share = (score + 1) / (ranked.front().score + 1);
      candidates.push_back({item, static_cast<unsigned>(std::lround(top_weight * share))});
    }
    return candidates;
  }

  [[nodiscard]] Hypervector product_of(const std::vector<Index>& guess) const {
    Hypervector product(dimensions());
    for (Index f = 0; f < size(); ++f) product *= detail::hypervector_at(items(f), guess[f]);
    return product;
  }

  /// Where items resemble each other, a neighbour of the answer also stands above chance. So
  /// each factor is replaced by the best given the others, until none changes.
  template <AnyHypervector Vector>
  [[nodiscard]] Factorization<Label> refine(const Vector& product, std::vector<Index> guess,
                                            int rounds) const {
    for (std::vector<Index> before; before != guess;) {
      before = guess;
      for (Index f = 0; f < size(); ++f) {
        const Hypervector others = product_of(guess) * detail::hypervector_at(items(f), guess[f]);
        const auto best = codebooks_[f].winner(product * others, {.threads = 1});
        guess[f] = codebooks_[f].labels().position(best.label);
      }
    }
    Factorization<Label> result{{}, cosine(product, product_of(guess)), rounds};
    for (Index f = 0; f < size(); ++f) result.labels.push_back(codebooks_[f].labels()[guess[f]]);
    return result;
  }

  std::vector<ItemMemory<Label>> codebooks_;
  double combinations_ = 1;
};

}  // namespace semspace
