#include <algorithm>
#include <functional>

#include <semspace/matrix/normalize.hpp>
#include <semspace/reasoning/explain.hpp>
#include <semspace/reasoning/views.hpp>
#include <semspace/svd/svd.hpp>

#include "animals.hpp"

namespace {

double total_of(const ss::Explanation<ss::Feature>& why) {
  double total = why.baseline;
  for (const auto& reason : why.reasons) total += reason.score;
  return total;
}

}  // namespace

TEST_CASE("The reasons are the known features, and add up to the prediction") {
  const auto a = animal_matrix();
  for (const int k : {1, 4, 1000}) {
    const auto f = ss::svd(a, k);
    const auto why = ss::explain(f, a, "bird1", has("bird part4"));
    CHECK(why.prediction == ss::reconstruct(f)("bird1", has("bird part4")));
    CHECK(why.baseline == 0);
    CHECK(total_of(why) == Approx(why.prediction).margin(1e-9));
    CHECK(why.reasons.size() == 9);
    CHECK(std::ranges::is_sorted(why.reasons, std::greater(), &ss::Scored<ss::Feature>::score));
  }
  const auto against = ss::explain(ss::svd(a, 4), a, "bird1", has("fish part2")).reasons.back();
  CHECK(against.label == has("fish part1"));
  CHECK(against.score < -0.05);
}

TEST_CASE("Shifts and column means go into the baseline") {
  const auto [centered, shifts] = ss::center(animal_matrix());
  for (const bool pca : {false, true}) {
    const auto f = ss::svd(centered, 5, {.center = pca});
    const auto why =
        ss::explain(ss::reconstruct(f, shifts), f, centered, "fish0", has("fish part0"));
    CHECK(why.baseline > 1);
    CHECK(total_of(why) == Approx(why.prediction).margin(1e-9));
  }
}

TEST_CASE("Explaining works in float") {
  const auto a = animal_matrix().cast<float>();
  const auto f = ss::svd(a, 7);
  for (const auto& row : a.row_labels()) {
    const auto why = ss::explain(f, a, row, has("bird part4"));
    REQUIRE(total_of(why) == Approx(why.prediction).margin(1e-3));
  }
}

TEST_CASE("Explaining refuses a matrix or a view that is not the SVD's") {
  const auto a = animal_matrix();
  const auto f = ss::svd(ss::normalize_all(a), 4);
  CHECK_THROWS_WITH(ss::explain(f, a, "bird0", has("bird part0")), mentions("normalising"));
  CHECK_THROWS_WITH(ss::explain(ss::reconstruct(f), ss::svd(a, 4), a, "bird0", has("bird part0")),
                    mentions("view"));
  CHECK_THROWS_WITH(ss::explain(f, a, "bird0", has("wheel")), mentions("HasA/wheel"));
}
