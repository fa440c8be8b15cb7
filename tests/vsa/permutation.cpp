#include <algorithm>
#include <limits>
#include <numeric>

#include <semspace/vsa/permutation.hpp>
#include <semspace/vsa/similarity.hpp>

#include "vsa/support.hpp"

TEST_CASE("Rotation equals std::rotate for every number of steps, on every instruction set") {
  ss::Random random(1);
  for_each_instruction_set([&] {
    for (const int dimensions : awkward_dimensions) {
      const ss::Bundle sum = random_bundle(dimensions, 2, random);
      const ss::Hypervector signs = ss::sign(sum);
      Integers expected = sum.components();
      for (int steps = 0; steps <= dimensions; ++steps) {
        CAPTURE(dimensions, steps);
        REQUIRE(ss::rotate(sum, steps) == ss::Bundle(expected));
        REQUIRE(ss::rotate(ss::rotate(signs, steps), -steps - 3 * dimensions) == signs);
        std::ranges::rotate(expected, expected.end() - 1);
      }
    }
  });
}

TEST_CASE("Rotating into a vector, even itself, gives the same") {
  ss::Random random(2);
  ss::Bundle sum = random_bundle(1001, 50, random);
  ss::Bundle out(1001);
  ss::rotate_into(out, sum, 70);
  CHECK(out == ss::rotate(sum, 70));
  ss::rotate_into(sum, sum, 70);
  CHECK(sum == out);
}

TEST_CASE("A random permutation moves every component and respects the algebra") {
  ss::Random random(3);
  for (const int dimensions : awkward_dimensions) {
    CAPTURE(dimensions);
    const ss::Permutation permute(dimensions, 7);
    Integers positions(dimensions);
    std::iota(positions.begin(), positions.end(), 0);
    const Integers moved = permute(ss::Bundle(positions)).components();
    CHECK(std::ranges::is_permutation(moved, positions));
    for (int i = 0; i < dimensions && dimensions > 1; ++i) REQUIRE(moved[i] != i);

    const auto key = ss::Hypervector::random(dimensions, random);
    const ss::Bundle sum = random_bundle(dimensions, 100'000, random);
    CHECK(permute(key * sum + key) == permute(key) * permute(sum) + permute(key));
    CHECK(ss::dot(permute(key), permute(sum)) == ss::dot(key, sum));
    CHECK(permute.inverse(permute(sum)) == sum);
    CHECK(permute(key, 3) == permute(permute(permute(key))));
    CHECK(permute(key, dimensions) == key);
    constexpr auto least = std::numeric_limits<ss::Index>::min();
    CHECK(permute.inverse(permute(key, least), least) == key);
  }
}

TEST_CASE("Every instruction set permutes alike, by one step and by many") {
  ss::Random random(5);
  const ss::Permutation permute(1001, 7);
  const ss::Bundle sum = random_bundle(1001, 100'000, random);
  const ss::Bundle expected = permute(sum, 2);
  for_each_instruction_set([&] {
    CHECK(permute(permute(sum)) == expected);
    CHECK(permute.inverse(permute(sum, 3)) == expected);
  });
}

TEST_CASE("Permutations of different seeds do not commute") {
  ss::Random random(4);
  const auto vector = ss::Hypervector::random(10'000, random);
  const ss::Permutation first(10'000, 1);
  const ss::Permutation second(10'000, 2);
  CHECK(std::abs(ss::cosine(first(second(vector)), second(first(vector)))) < 0.05);
  CHECK(first(vector) == ss::Permutation(10'000, 1)(vector));
  CHECK_THROWS_AS(first(ss::Hypervector(10)), ss::InvalidArgument);
}
