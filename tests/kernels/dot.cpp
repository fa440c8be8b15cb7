#include <cmath>
#include <vector>

#include <semspace/kernels/dot.hpp>

#include "support/test.hpp"

TEMPLATE_TEST_CASE("Dot products of every length are exact on whole numbers", "", float, double) {
  for_each_instruction_set([] {
    std::vector<TestType> a;
    std::vector<double> b;
    double expected = 0;
    for (int size = 0; size < 80; ++size) {
      CHECK(ss::detail::dot_of(a.data(), b.data(), size) == expected);
      a.push_back(static_cast<TestType>(100'003 * (size % 7 - 3)));
      b.push_back(1'009 * (size % 5 + 1));
      expected += a.back() * b.back();
    }
  });
}

TEST_CASE("A norm is right at any scale") {
  for (const int exponent : {-1074, -600, 0, 600, 1020}) {
    const std::vector<double> sides{std::ldexp(3, exponent), 0, std::ldexp(-4, exponent)};
    CHECK(ss::detail::norm_of(sides.data(), 3) == std::ldexp(5, exponent));
  }
}
