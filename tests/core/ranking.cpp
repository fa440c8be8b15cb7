#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include <semspace/core/correlation.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/ranking.hpp>

#include "support/test.hpp"

TEST_CASE("TopN is a stable sort cut short, in any order of offers") {
  ss::Random random(2);
  ss::Ranking<ss::Index> all;
  for (ss::Index i = 0; i < 200; ++i) all.push_back({i, static_cast<double>(random.below(9))});
  auto sorted = all;
  std::ranges::stable_sort(sorted, std::greater{}, &ss::Scored<ss::Index>::score);
  random.shuffle(all);

  for (const ss::Index n : {0, 1, 30, 50, 200, 1'000'000'000}) {
    ss::TopN even(n);
    ss::TopN odd(n);
    for (const auto& [position, score] : all)
      (position % 2 == 0 ? even : odd).offer(position, score);
    even.offer(200, std::nan(""));
    odd.merge(even);
    const ss::Ranking<ss::Index> expected(sorted.begin(),
                                          sorted.begin() + std::min<ss::Index>(n, 200));
    const auto ranked = std::move(odd).ranked();
    CHECK(ranked == expected);
  }
  CHECK_THROWS_WITH(ss::TopN(-1), mentions("-1"));
}

TEST_CASE("A long ranking orders scores of every size and sign, however close") {
  const std::vector<double> scales{0.0, -0.0, 1, -1, 1e-310, -1e300, HUGE_VAL, -HUGE_VAL};
  ss::Random random(5);
  ss::Ranking<ss::Index> all;
  for (ss::Index i = 0; i < 5'000; ++i) {
    const double near_one = 1 + std::ldexp(random.uniform(), -static_cast<int>(random.below(60)));
    all.push_back({i, scales[random.below(8)] * near_one});
  }
  auto sorted = all;
  std::ranges::stable_sort(sorted, std::greater{}, &ss::Scored<ss::Index>::score);
  random.shuffle(all);
  ss::TopN top(4'900);
  for (const auto& [position, score] : all) top.offer(position, score);
  sorted.resize(4'900);
  const auto ranked = std::move(top).ranked();
  CHECK(ranked == sorted);
}

TEST_CASE("Spearman's correlation shares ranks among ties") {
  const std::vector<double> a{1, 2, 3, 4, 5};
  const std::vector<double> b{5, 6, 7, 8, 7};
  CHECK(ss::average_ranks(b) == std::vector<double>{1, 2, 3.5, 5, 3.5});
  CHECK(ss::spearman(a, b) == Approx(8 / std::sqrt(10 * 9.5)));
  CHECK(ss::spearman(a, std::vector<double>{9, 4, 1, 0, -8}) == Approx(-1));
  CHECK(ss::spearman(a, std::vector<double>(5, 1)) == 0);
  CHECK_THROWS_AS(ss::spearman(a, std::vector<double>(4)), ss::InvalidArgument);
  CHECK_THROWS_WITH(ss::spearman(a, std::vector<double>(5, std::nan(""))), mentions("NaN"));
}
