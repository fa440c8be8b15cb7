#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/reasoning/hold_out.hpp>
#include <semspace/reasoning/link_ranks.hpp>

#include "animals.hpp"

namespace {

/// Families in which marriage is mutual, and aunts and in-laws follow from paths. The first family
/// lacks one edge of each such kind.
ss::Network families() {
  ss::Network network;
  for (int i = 0; i < 15; ++i) {
    const auto add = [&](const std::string& a, const char* relation, const std::string& b) {
      network.add(a + std::to_string(i), relation, b + std::to_string(i));
    };
    add("child", "Mother", "mother");
    add("mother", "Sister", "aunt");
    add("aunt", "Spouse", "uncle");
    add("uncle", "Spouse", "aunt");
    add("father", "Spouse", "mother");
    add("uncle", "LivesIn", "town");
    if (i == 0) continue;
    add("mother", "Spouse", "father");
    add("child", "Aunt", "aunt");
    add("mother", "Visits", "town");
  }
  return network;
}

ss::Network random_network(int concepts, int edges) {
  ss::Random random(7);
  ss::Network network;
  const auto name = [&](int count) { return std::to_string(random.below(count)); };
  for (int i = 0; i < edges; ++i) {
    const std::string source = name(concepts);
    const std::string relation = name(3);
    const std::string target = name(concepts / 2);
    network.add(source, relation, target, random.uniform() - 0.1);
  }
  return network;
}

template <class Label>
double sum_of_parts(const ss::Explanation<Label>& why) {
  double sum = why.baseline;
  for (const auto& reason : why.reasons) sum += reason.score;
  return sum;
}

}  // namespace

TEST_CASE(
    "Reverse edges and paths of two and three edges find missing facts, and are the reasons") {
  const auto model = ss::link_predictor(families());
  const auto check = [&](const char* source, const char* relation, const char* target,
                         const char* reason) {
    CHECK(model.targets(source, relation).top(1).at(0).label == target);
    CHECK(model.sources(relation, target).top(1).at(0).label == source);
    CHECK(model.explain(source, relation, target).reasons.at(0).label == reason);
  };
  check("mother0", "Spouse", "father0", "edge: father0 Spouse mother0");
  check("child0", "Aunt", "aunt0", "path: child0 Mother mother0, mother0 Sister aunt0");
  CHECK(model.targets("mother0", "Visits").top(1).at(0).label == "town0");
  CHECK_THAT(model.explain("mother0", "Visits", "town0").reasons.at(0).label,
             mentions("path: mother0 Sister aunt0, ") && mentions(", uncle0 LivesIn town0"));
  CHECK(model.likely_facts("child0", 1).at(0).label == ss::Feature::right("Aunt", "aunt0"));
  const auto is_left = [](const ss::Feature& feature) { return feature.side == ss::Side::left; };
  CHECK(model.likely_facts("aunt0", 1, {.filter = is_left}).at(0).label ==
        ss::Feature::left("Aunt", "child0"));
}

TEST_CASE("Shared features find missing facts, exactly and by SVD") {
  const auto model = ss::link_predictor(animals(), {.max_exact = GENERATE(100, 0), .axes = 12});
  CHECK_THAT(
      labels_of(model.targets("bird0", "HasA").top(2)),
      Catch::Matchers::UnorderedEquals(std::vector<std::string>{"bird part0", "bird part5"}));
  CHECK_THAT(model.sources("HasA", "fish part0").top(1).at(0).label, mentions("fish"));
  CHECK(
      model.targets_each({{"fish3", "HasA"}, {"bird0", "HasA"}}) ==
      std::vector{model.targets("fish3", "HasA").top(10), model.targets("bird0", "HasA").top(10)});
  CHECK(model.sources_each({{"HasA", "fish part0"}}, 2).at(0) ==
        model.sources("HasA", "fish part0").top(2));
  CHECK(model.targets("bird1", "HasA").top(1000).size() == 80 - 9);  // nor what is stated false
}

TEST_CASE("A triple has one score, and its reasons add up to it") {
  const ss::Network network = random_network(30, 150);
  const auto model = ss::link_predictor(network, {.max_exact = GENERATE(100, 0), .axes = 8});
  ss::Random random(1);
  for (int i = 0; i < 20; ++i) {
    ss::Assertion fact = network.named(network.edges()[i]);
    if (i % 4 != 0) fact.target = network.concepts()[random.below(network.concepts().size())];
    const auto [source, relation, target, weight] = fact;
    const double score = model.score(source, relation, target);
    CHECK(model.targets(source, relation)(target) == score);
    CHECK(model.sources(relation, target)(source) == Approx(score).margin(2e-3));
    const auto why = model.explain(source, relation, target);
    CHECK(why.prediction == score);
    CHECK(sum_of_parts(why) == Approx(score));
    // The baseline is a part for each end, so nothing about the pair is hidden in it.
    const auto baseline = [&](auto a, auto b) {
      return model.explain(a, fact.relation, b).baseline;
    };
    if (std::set<std::string_view>{source, target, "0", "1"}.size() < 4) continue;
    CHECK(why.baseline + baseline("0", "1") ==
          Approx(baseline(source, "1") + baseline("0", target)).margin(2e-3));
  }
}

TEST_CASE("A stronger fact counts for more, and a negative one counts against") {
  const auto score_given = [](double weight) {
    ss::Network network = animals();
    for (int i = 1; i < 20; ++i)
      network.add("bird" + std::to_string(i), "CapableOf", "fly", weight);
    for (int i = 1; i < 20; ++i) network.add("fish" + std::to_string(i), "CapableOf", "swim");
    const auto model = ss::link_predictor(network);
    CHECK(model.explain("bird1", "CapableOf", "fly").reasons.size() > 1);
    CHECK((model.score("bird1", "CapableOf", "fly") > model.score("bird0", "CapableOf", "fly")) ==
          (weight > 0));
    return model.score("bird0", "CapableOf", "fly") - model.score("fish0", "CapableOf", "fly");
  };
  CHECK(score_given(1) > 0);
  CHECK(score_given(-1) < 0);

  ss::Network network = animals();
  network.add("strong", "HasA", "bird part1", 4);
  network.add("strong", "HasA", "fish part1", 0.1);
  const auto model = ss::link_predictor(network);
  CHECK(model.score("strong", "HasA", "bird part2") > model.score("strong", "HasA", "fish part2"));
}

TEST_CASE("Filtered ranks are what counting gives") {
  const auto [rest, test] = ss::hold_out(random_network(30, 200), {.share = 0.15});
  const auto [train, valid] = ss::hold_out(rest, {.share = 0.15, .seed = 2});
  const auto model = ss::link_predictor(train);
  using Triple = std::tuple<std::string_view, std::string_view, std::string_view>;
  const auto true_in = [](const ss::Network& network) {
    std::set<Triple> facts;
    for (const auto& edge : ss::detail::distinct_edges<float>(network)) {
      const auto [source, relation, target, weight] = network.named(edge);
      if (weight > 0) facts.emplace(source, relation, target);
    }
    return facts;
  };
  std::set<Triple> known = true_in(train);
  known.merge(true_in(valid));
  known.merge(true_in(test));
  std::vector<double> expected;
  for (const auto& [source, relation, target] : true_in(test)) {
    const auto targets = model.targets(source, relation);
    const auto sources = model.sources(relation, target);
    const auto above = [](double a, double b) { return a == b ? 0.5 : static_cast<double>(a > b); };
    double forward = 1;
    double backward = 1;
    for (const std::string& other : train.concepts()) {
      if (!known.contains({source, relation, other}))
        forward += above(targets(other), targets(target));
      if (!known.contains({other, relation, target}))
        backward += above(sources(other), sources(source));
    }
    expected.insert(expected.end(), {forward, backward});
  }
  std::ranges::sort(expected);
  CHECK(ss::evaluate_links(model, test, valid).ranks == expected);
  CHECK_THROWS_AS(ss::evaluate_links(model, {}), ss::InvalidArgument);
}

TEST_CASE("Ties share their mean rank, and an unknown concept scores 0") {
  ss::Network train;
  for (const char* leaf : {"a", "b", "c"}) train.add(leaf, "R", "hub");
  train.add("x", "S", "hub");
  ss::Network test;
  test.add("x", "R", "a");
  test.add("x", "R", "stranger");
  const auto found = ss::evaluate_links(ss::link_predictor(train), test);
  REQUIRE(found.ranks.size() == 4);
  CHECK(found.unknown == 1);
  CHECK(found.hits(5) == 0.5);
  CHECK(found.mean_reciprocal_rank == Approx((1 / found.ranks[0] + 1 / found.ranks[1]) / 4));

  std::vector<double> ranks;
  const std::vector answers{1};
  const std::vector true_sets{ss::detail::unit_row<float>(answers[0])};
  ss::detail::add_filtered_ranks<float>(Eigen::Vector4f(3, 2, 2, 1), answers, true_sets, ranks);
  CHECK(ranks == std::vector{2.5});
}

TEST_CASE("Odd networks give finite scores") {
  const int max_exact = GENERATE(100, 0);
  for (const double weight : {1.0, 0.0, -1.0, 1e308, 1e-320}) {
    ss::Network network;
    network.add("a", "R", "a", weight);
    CHECK(
        std::isfinite(ss::link_predictor(network, {.max_exact = max_exact}).score("a", "R", "a")));
    for (int repeat = 0; repeat < 2; ++repeat) network.add("a", "R", "b", weight);
    network.add("c", "S", "b");
    const auto model = ss::link_predictor(network, {.max_exact = max_exact});
    CHECK(std::isfinite(sum_of_parts(model.explain("c", "R", "a"))));
    CHECK(model.likely_facts("a", 100).size() == 4 * 3 - 3);
  }
}

TEST_CASE("A link predictor refuses bad input, stops when told, and survives a move") {
  CHECK_THROWS_WITH(ss::link_predictor({}), mentions("edge"));
  CHECK_THROWS_WITH(ss::link_predictor(families(), {.axes = 0}), mentions("axes"));
  const auto stop = [](const ss::Progress&) { return false; };
  CHECK_THROWS_AS(ss::link_predictor(families(), {.progress = stop}), ss::Stopped);
  auto model = ss::link_predictor(random_network(10, 10));
  CHECK_THROWS_WITH(model.targets("nobody", model.network().relations()[0]), mentions("nobody"));
  CHECK_THROWS_WITH(model.sources("Nothing", model.network().concepts()[0]), mentions("Nothing"));
  std::vector<ss::LinkPredictor<>> moved;
  std::move(&model, &model + 1, std::back_inserter(moved));
  CHECK(model.network() == moved[0].network());
}

TEST_CASE("A link predictor is the same on any number of threads") {
  const ss::Network network = random_network(30, 100);
  const auto one = ss::link_predictor(network, {.threads = 1});
  const auto three = ss::link_predictor(network, {.threads = 3});
  CHECK(one.likely_facts("1", 20, {.threads = 1}) == three.likely_facts("1", 20, {.threads = 3}));
}
