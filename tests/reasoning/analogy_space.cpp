#include <algorithm>
#include <cmath>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/select.hpp>
#include <semspace/reasoning/fit.hpp>

#include "animals.hpp"

TEST_CASE("The default recipe is normalize_all, then the SVD") {
  const auto a = animal_matrix();
  const auto space = ss::analogy_space(a, {.axes = 4});
  const auto f = ss::svd(ss::normalize_all(a), 4);
  CHECK(space.predict("bird0").top(3) ==
        ss::new_predictions(ss::reconstruct(f), a, "bird0").top(3));
  const auto neighbours = labels_of(space.neighbours("fish0").top(29));
  CHECK(std::ranges::all_of(neighbours, [](const auto& name) { return name.starts_with("fish"); }));
  CHECK(std::ranges::count(neighbours, "fish0") == 0);
}

TEST_CASE(
    "Under any recipe, a concept described anew gets its own answers and they are explained") {
  const auto a = animal_matrix();
  ss::Mix<ss::Feature> features{has("wheel")};
  for (const auto [row, col, value] : ss::entries(ss::select_rows(a, {"bird1"}))) {
    features.emplace_back(col, value);
  }
  for (const ss::Recipe recipe :
       {ss::Recipe{.axes = 5}, ss::Recipe{.axes = 5, .weight_power = 0, .axis_power = 2},
        ss::Recipe{.axes = 500, .weight_power = 0.5, .normalize = false, .axis_power = 3}}) {
    const auto space = ss::analogy_space(a, recipe);
    const auto twin = space.new_concept(features);
    CHECK(twin.skipped == 1);
    CHECK(labels_of(twin.predictions.top(2)) == labels_of(space.predict("bird1").top(2)));
    const double score = space.predictions()("bird1", has("bird part4"));
    CHECK(twin.predictions(has("bird part4")) == Approx(score));
    CHECK(twin.neighbours("bird2") == Approx(space.neighbours("bird1")("bird2")));

    double total = 0;
    for (const auto& reason : space.explain("bird1", has("bird part4")).reasons) {
      total += reason.score;
    }
    CHECK(total == Approx(score));
  }
}

TEST_CASE("A few features place a new concept") {
  const auto f = ss::svd(animal_matrix(), 4);
  const auto trout = ss::new_concept(f, {has("fish part0"), has("fish part3")});
  CHECK(trout.predictions.top(1).at(0).label.other.starts_with("fish part"));
  CHECK(trout.neighbours.top(1).at(0).label.starts_with("fish"));
  CHECK(ss::cosine_similarity(f).row_for(trout.coordinates)("fish7") > 0.99);
  CHECK_THROWS_WITH(ss::new_concept(f, {has("wheel")}), mentions("HasA/wheel"));
  CHECK_THROWS_AS(ss::new_concept(f, {}), ss::InvalidArgument);
}

TEST_CASE("A recipe is checked, and keeps the sign of a weight") {
  const auto a = animal_matrix();
  CHECK(ss::prepare(a * 4, {.weight_power = 0.5, .normalize = false})("bird1", has("fish part1")) ==
        -2);
  CHECK_THROWS_WITH(ss::analogy_space(a, {.axes = 0}), mentions("axes"));
  CHECK_THROWS_WITH(ss::analogy_space(a, {.weight_power = -1}), mentions("weight_power"));
  CHECK_THROWS_WITH(ss::analogy_space(a, {.axis_power = NAN}), mentions("axis_power"));
  CHECK_THROWS_WITH(ss::analogy_space(a * NAN, {.weight_power = 0}), mentions("finite"));
  CHECK_THROWS_WITH(ss::AnalogySpace<>(a, {}, ss::svd(ss::select_rows(a, {"bird0"}), 1)),
                    mentions("labels"));
}
