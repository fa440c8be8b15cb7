#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <vector>

#include <semspace/core/random.hpp>

#include "support/test.hpp"

TEST_CASE("Seeds and streams repeat, and differ from each other") {
  CHECK(ss::Random(1, 2)() == ss::Random(1, 2)());
  CHECK(ss::Random(1, 2)() != ss::Random(2, 1)());
  CHECK(ss::Random(1, 2)() != ss::Random(1, 3)());
}

TEST_CASE("Normal numbers follow the bell curve, far into both tails") {
  ss::Random random(3);
  std::vector<double> drawn(2'000'000);
  for (double& x : drawn) x = random.normal();
  for (int quarter = -17; quarter <= 17; ++quarter) {
    const double limit = quarter / 4.0;
    const double share = std::erfc(-limit / std::numbers::sqrt2) / 2;
    const auto below = std::ranges::count_if(drawn, [&](double x) { return x < limit; });
    CHECK(below == Approx(2e6 * share).margin(4 * std::sqrt(2e6 * share * (1 - share))));
  }
}

TEST_CASE("A shuffle gives every order equally often") {
  ss::Random random(4);
  std::map<std::vector<int>, int> seen;
  for (int i = 0; i < 60'000; ++i) {
    std::vector<int> items{1, 2, 3};
    random.shuffle(items);
    ++seen[items];
  }
  CHECK(seen.size() == 6);
  for (const auto& [order, count] : seen) CHECK(count == Approx(10'000).margin(400));
}
