#include <cmath>
#include <string>

#include <semspace/matrix/category.hpp>
#include <semspace/matrix/select.hpp>
#include <semspace/reasoning/blend.hpp>
#include <semspace/reasoning/views.hpp>
#include <semspace/svd/svd.hpp>

#include "animals.hpp"
#include "matrix/cells.hpp"

TEST_CASE("A full SVD of centred entries reconstructs the original ones") {
  const auto a = animal_matrix();
  const auto [centered, shifts] = ss::center(a, {.damping = 1});
  const auto some = ss::select_rows(centered, {"fish3", "bird1", "bird0"});
  for (const bool pca : {false, true}) {
    const auto predictions = ss::reconstruct(ss::svd(some, 3, {.center = pca}), shifts);
    for (const auto [row, col, value] : ss::entries(some)) {
      REQUIRE(predictions(row, col) == Approx(a(row, col)));
    }
  }
  CHECK_THROWS_AS(ss::reconstruct(ss::svd(a, 1), ss::center(some).shifts), ss::UnknownLabel);
}

TEST_CASE("Spreading activation follows its formula") {
  const auto f = ss::svd(ss::association_matrix(animals()), 6);
  const Eigen::VectorXd scales = (f.s.array().sqrt() / 2).exp();
  const auto place = [&](const char* name) -> Eigen::VectorXd {
    return f.u.row(name).values().cwiseProduct(scales);
  };
  CHECK(ss::spreading_activation(f)("bird0", "bird1") ==
        Approx(place("bird0").normalized().dot(place("bird1").normalized())));
  CHECK(ss::spreading_activation(f, {.min_length = 100})("bird0", "bird1") ==
        Approx(place("bird0").dot(place("bird1")) / 1e4));

  auto huge = f;
  huge.s *= 1e9;  // exp(sqrt(s) / 2) is beyond a double
  CHECK(std::isfinite(ss::spreading_activation(huge)("bird0", "bird1")));
}

TEST_CASE("Spreading activation gives no weight to axes beyond the rank") {
  ss::Network network;
  for (const char* leaf : {"a", "b", "c"}) network.add("hub", "R", leaf);
  const auto f = ss::svd(ss::association_matrix(network), 4);
  CHECK(ss::spreading_activation(f)("a", "b") == Approx(1));
}

TEST_CASE("New predictions leave out what is known") {
  const auto a = animal_matrix();
  const auto predictions = ss::reconstruct(ss::svd(a, 4));
  const auto best = labels_of(ss::new_predictions(predictions, a, "bird0").top(2));
  CHECK_THAT(best,
             Catch::Matchers::UnorderedEquals(std::vector{has("bird part0"), has("bird part5")}));
  CHECK(ss::new_predictions(predictions, FeatureMatrix(), "bird0").top(3) ==
        predictions.row("bird0").top(3));
}

TEST_CASE("Categories and vectors multiply a view as they do its cells") {
  const auto view = ss::reconstruct(ss::svd(animal_matrix(), 4));
  const auto cells = view.to_dense();
  const ss::Mix<> birds{"bird0", "bird1", {"fish0", -0.5}};
  const ss::Mix<ss::Feature> parts{has("bird part0"), {has("fish part1"), 2}};
  CHECK((birds * view).to_dense().values().isApprox((birds * cells).values()));
  CHECK((view * parts).to_dense().values().isApprox((cells * parts).values()));
  const ss::Vector<> x({"unknown", "fish2"}, Eigen::Vector2d(1, 2));
  CHECK((x * view).to_dense().values().isApprox((x * cells).values()));
  CHECK((view * (x * cells)).to_dense().values().isApprox((cells * (x * cells)).values()));
  CHECK_THROWS_WITH(ss::Mix<>{"unknown"} * view, mentions("unknown"));
}

TEST_CASE("A blend scales each matrix by its largest singular value") {
  const auto a = animal_matrix();
  ss::Network network;
  network.add("bird0", "HasA", "bird part1", 3000);
  network.add("bird0", "HasA", "nest", 4000);
  const auto b = ss::concept_feature_matrix(network);
  const double in_a = a("bird0", has("bird part1"));

  const auto both = ss::blend({a, b});
  CHECK(both("bird0", has("nest")) == Approx(0.8));
  CHECK(both("bird0", has("bird part1")) == Approx(in_a / ss::svd(a, 1).s[0] + 0.6));
  CHECK(ss::blend({a, b, a}, {.weights = {1, 2, -3}})("bird0", has("bird part1")) ==
        Approx(6000 - 2 * in_a));
  CHECK(ss::blend({b, a * 0, FeatureMatrix()})("bird0", has("nest")) == Approx(0.8));
  CHECK(ss::blend({b})("bird0", has("nest")) == Approx(0.8));
  CHECK_THROWS_WITH(ss::blend({a, b}, {.weights = {1}}), mentions("2 weights"));
  CHECK_THROWS_WITH(ss::blend({a}, {.weights = {NAN}}), mentions("nan"));
  CHECK_THROWS_AS(ss::blend(std::vector<FeatureMatrix>()), ss::InvalidArgument);
}

TEST_CASE("A blend with too many entries is refused before any SVD or partial sum") {
  const int third = 800'000'000;
  CHECK_THROWS_WITH(
      ss::blend({hollow_matrix("a", third), hollow_matrix("b", third), hollow_matrix("c", third)}),
      mentions("2147483647") && mentions("2400000000"));
}
