#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/poincare/detail/gradient.hpp>
#include <semspace/poincare/detail/loss.hpp>
#include <semspace/poincare/detail/step.hpp>
#include <semspace/poincare/geometry.hpp>

#include "support/test.hpp"

namespace {

// Node 0, with three positives and eleven negatives, at distances that all matter.
struct SmallProblem {
  static constexpr ss::Node nodes = 15;

  SmallProblem(int dimensions, double gap, bool is_ranking, std::vector<double> pair_weights)
      : points(nodes, dimensions), ranking(is_ranking), weights(std::move(pair_weights)) {
    ss::Random random(4);
    for (ss::Node node = 0; node < nodes; ++node) {
      for (double& value : points.rows[node]) value = random.normal();
      points.set_gap(node, 0.5);
      points.rows[node][0] += 1;
      points.set_gap(node, gap * (1 + random.uniform()));
    }
  }

  double loss() {
    for (ss::Node node = 0; node < nodes; ++node) {
      points.gaps[node] = ss::detail::gap_of(points.rows[node]);
    }
    sample.reset(0, std::vector<ss::Node>{1, 2, 3}, weights, nodes);
    for (ss::Node negative = 4; negative < nodes; ++negative)
      sample.others[sample.size++] = negative;
    sample.measure(points);
    const double value =
        (ranking ? ss::detail::ranking_loss : ss::detail::softmax_loss)(sample, true);
    return value + ss::detail::add_weight_order_loss(sample, true);
  }

  ss::detail::Gradient gradient() {
    loss();
    ss::detail::Gradient result(points);
    std::vector<ss::detail::GradientTerm> buffer;
    result.add_at(0, ss::detail::gradient_terms(sample, points, buffer), points);
    for (const auto& term : ss::detail::gradient_terms(sample, points, buffer)) {
      result.add(std::vector{term.at_source()}, points);
    }
    return result;
  }

  ss::detail::TrainingPoints points;
  bool ranking;
  std::vector<double> weights;
  ss::detail::Sample sample;
};

}  // namespace

TEST_CASE("the gradient of each loss is its central difference in every coordinate") {
  const int dimensions = GENERATE(3, 10);
  const double gap = GENERATE(0.4, 1e-4);
  const auto weights = GENERATE(std::vector<double>{}, std::vector<double>{1, 5, -2});
  SmallProblem problem(dimensions, gap, GENERATE(true, false), weights);
  for_each_instruction_set([&] {
    const auto gradient = problem.gradient();
    for (ss::Node node = 0; node < SmallProblem::nodes; ++node) {
      for (int axis = 0; axis < dimensions; ++axis) {
        double& value = problem.points.rows[node][axis];
        const double original = value;
        const auto loss_at = [&](double changed) {
          value = changed;
          return problem.loss();
        };
        const double step = 1e-4 * gap;
        const double expected = (loss_at(original + step) - loss_at(original - step)) / (2 * step);
        loss_at(original);
        REQUIRE(gradient.euclidean(problem.points, node, axis) ==
                Approx(expected).epsilon(1e-5).margin(1e-6 / gap));
      }
    }
  });
}

TEST_CASE("a small step of either kind lowers the loss") {
  SmallProblem problem(5, GENERATE(0.4, 1e-4), GENERATE(true, false), {});
  const bool plain = GENERATE(true, false);
  const double before = problem.loss();
  auto gradient = problem.gradient();
  ss::detail::PreconditionedStep preconditioned_step(problem.points);
  for (ss::Node node = 0; node < SmallProblem::nodes; ++node) {
    if (plain) ss::detail::plain_step(problem.points, gradient, node, 0.01);
    if (!plain) preconditioned_step(problem.points, gradient, node, 0.01);
  }
  CHECK(problem.loss() < before);
}
