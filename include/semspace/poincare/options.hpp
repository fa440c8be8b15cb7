#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/progress.hpp>

namespace semspace {

enum class PoincareStart : std::uint8_t {
  layout,  ///< Each node just outside its parents, with room for its descendants.
  random,  ///< Uniform in [-0.001, 0.001] on each axis.
};

/// The loss of a node u, summed over the nodes a that it is related to. n are its negatives.
enum class PoincareLoss : std::uint8_t {
  ranking,  ///< Σ_n log(1 + (cosh d(u, a) / cosh d(u, n))³) / 3: a smooth hinge.
  softmax,  ///< log(1 + Σ_n exp(d(u, a) - d(u, n))).
};

enum class PoincareSteps : std::uint8_t {
  /// Once an epoch, with momentum and a falling rate. Each point's radial and angular gradients
  /// are divided by their own estimates of curvature. A node's pairs share their negatives.
  adaptive,
  /// After each pair, along the Riemannian gradient at a constant rate, on one thread.
  plain,
};

struct PoincareOptions {
  int dimensions = 10;  ///< At least 2.
  int epochs = 0;       ///< 0 chooses from 100 to 400, more for a smaller input.
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 is every core. The result does not depend on it.
  /// Called after each epoch. If it returns false, the points so far are returned.
  ProgressCallback progress{};

  double rate = 0;     ///< 0 chooses dimensions - 1, but at most 4; for plain steps, 0.1.
  int burn_in = 0;     ///< How many of the epochs come first at a tenth of the rate.
  int negatives = 16;  ///< Drawn afresh in each epoch, for each node or pair.
  /// How many of its nearest negatives a node keeps for the next epoch, and searches round for
  /// nearer ones. With 0, negatives are uniform.
  int rivals = 16;
  PoincareStart start = PoincareStart::layout;
  PoincareLoss loss = PoincareLoss::ranking;
  PoincareSteps steps = PoincareSteps::adaptive;

  /// For `update_poincare`: points of unchanged nodes stay exactly where they are, whatever that
  /// costs in quality.
  bool keep_points = false;
  /// Makes one exception to `keep_points`: where a new or changed node has several parents, the
  /// ancestors that they do not share move to reach it.
  bool move_ancestors = false;

  /// For an undirected graph: also draws together unlinked nodes with many common neighbours.
  bool likely_pairs = true;
};

namespace detail {

inline constexpr double plain_rate = 0.1;

}  // namespace detail

/// `options` with the recipe of Nickel and Kiela (2017): a random start, a burn-in, uniform
/// negatives, a softmax and plain steps. Dimensions, epochs, seed, threads and callback are kept.
inline PoincareOptions paper_recipe(PoincareOptions options = {}) {
  options.rate = detail::plain_rate;
  options.burn_in = 20;
  options.negatives = 50;
  options.rivals = 0;
  options.start = PoincareStart::random;
  options.loss = PoincareLoss::softmax;
  options.steps = PoincareSteps::plain;
  options.likely_pairs = false;
  return options;
}

namespace detail {

/// The limit on `negatives` and on `rivals`. Their sum fits in ten bits.
inline constexpr int max_negatives = 500;

inline void validate(const PoincareOptions& options) {
  const auto require_between = [](std::string_view name, double value, double least, double most) {
    require_at_least(name, value, least);
    if (value <= most) return;
    throw InvalidArgument(std::string(name) + " must be at most " + number_text(most) +
                          ", but is " + number_text(value));
  };
  require_between("dimensions", options.dimensions, 2, 1 << 16);
  require_at_least("epochs", options.epochs, 0);
  require_at_least("threads", options.threads, 0);
  require_between("rate", options.rate, 0, 1e6);
  require_at_least("burn_in", options.burn_in, 0);
  require_between("negatives", options.negatives, 1, max_negatives);
  require_between("rivals", options.rivals, 0, max_negatives);
}

}  // namespace detail
}  // namespace semspace
