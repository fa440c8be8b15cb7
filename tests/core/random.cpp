#include <map>
#include <vector>

#include <semspace/core/random.hpp>

#include "support/test.hpp"

TEST_CASE("Seeds and streams repeat, and differ from each other") {
  CHECK(ss::Random(1, 2)() == ss::Random(1, 2)());
  CHECK(ss::Random(1, 2)() != ss::Random(2, 1)());
  CHECK(ss::Random(1, 2)() != ss::Random(1, 3)());
}

TEST_CASE("Normal numbers have mean 0 and variance 1") {
  ss::Random random(3);
  constexpr int count = 100'000;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < count; ++i) {
    const double x = random.normal();
    sum += x;
    squares += x * x;
  }
  CHECK(sum / count == Approx(0).margin(0.01));
  CHECK(squares / count == Approx(1).margin(0.02));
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
