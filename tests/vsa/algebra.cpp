#include <algorithm>
#include <functional>
#include <limits>
#include <list>
#include <numeric>
#include <ranges>
#include <string>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/eigen.hpp>
#include <semspace/vsa/sign.hpp>
#include <semspace/vsa/similarity.hpp>

#include "vsa/support.hpp"

namespace {

template <class Operation>
Integers zipped(Integers a, const Integers& b, Operation operation) {
  std::ranges::transform(a, b, a.begin(), operation);
  return a;
}

/// Comparing bundles, not only components, also proves the padding and the top planes clean.
void check_against_integers(const auto& a, const auto& b) {
  const Integers x = integers_of(a);
  const Integers y = integers_of(b);
  REQUIRE(a + b == ss::Bundle(zipped(x, y, std::plus())));
  REQUIRE(a - b == ss::Bundle(zipped(x, y, std::minus())));
  REQUIRE(ss::Bundle(a * b) == ss::Bundle(zipped(x, y, std::multiplies())));
  REQUIRE(ss::Bundle(-a) == ss::Bundle(zipped(Integers(x.size()), x, std::minus())));
  REQUIRE((a - b).components() == zipped(x, y, std::minus()));
  const std::int64_t product = std::inner_product(x.begin(), x.end(), y.begin(), std::int64_t{0});
  REQUIRE(ss::dot(a, b) == static_cast<double>(product));
  for (const int weight : {0, -1, 2, 3, -37, 1000}) {
    const Integers weights(x.size(), weight);
    REQUIRE(weight * a == ss::Bundle(zipped(x, weights, std::multiplies())));
    REQUIRE(ss::Bundle(b).add(a, weight) == b + weight * a);
  }
}

}  // namespace

TEST_CASE("Every mix of operands agrees with plain integers, on every instruction set") {
  ss::Random random(1);
  for_each_instruction_set([&] {
    for (const int dimensions : awkward_dimensions) {
      for (const int bound : {0, 1, 4, 100, 70'000}) {
        CAPTURE(dimensions, bound);
        const auto signs = random_hypervectors(2, dimensions, random);
        const ss::Bundle sum = random_bundle(dimensions, bound, random);
        check_against_integers(signs[0], signs[1]);
        check_against_integers(signs[0], sum);
        check_against_integers(sum, signs[1]);
        check_against_integers(sum, random_bundle(dimensions, 300, random));
        check_against_integers(sum, sum);
      }
    }
  });
}

TEST_CASE("Binding and bundling form a commutative ring in which signs are their own inverses") {
  ss::Random random(2);
  for (const int dimensions : awkward_dimensions) {
    const auto key = ss::Hypervector::random(dimensions, random);
    const ss::Bundle a = random_bundle(dimensions, 9, random);
    const ss::Bundle b = random_bundle(dimensions, 200, random);
    const ss::Bundle c = random_bundle(dimensions, 2, random);
    CHECK(a + b == b + a);
    CHECK(a * b == b * a);
    CHECK((a + b) + c == a + (b + c));
    CHECK((a * b) * c == a * (b * c));
    CHECK(a * (b + c) == a * b + a * c);
    CHECK(key * (b + c) == key * b + key * c);
    CHECK((a + -a).is_zero());
    CHECK(key * key == ss::Hypervector(dimensions));
    CHECK(key * (key * a) == a);
    CHECK(ss::dot(key * a, key * b) == ss::dot(a, b));
    CHECK(ss::sign(5 * key) == key);
  }
}

TEST_CASE("An operand may be the target itself") {
  ss::Random random(3);
  const ss::Bundle original = random_bundle(700, 100, random);
  ss::Bundle sum = original;
  CHECK((sum += sum) == 2 * original);
  CHECK(sum.add(sum, 6) == 14 * original);
  CHECK((sum *= sum) == 196 * original * original);
  CHECK(sum.add(sum, -1).is_zero());
  std::vector terms{original, 2 * original, 4 * original};
  CHECK(terms[1].add_all(terms) == 9 * original);
}

TEST_CASE("Bundling a range equals adding one by one") {
  ss::Random random(4);
  for_each_instruction_set([&] {
    for (const int count : {1, 2, 8, 9, 16, 31, 240, 241, 500}) {
      for (const int dimensions : {10, 1001}) {
        const auto vectors = random_hypervectors(count, dimensions, random);
        ss::Bundle expected(dimensions);
        for (const auto& vector : vectors) expected += vector;
        REQUIRE(ss::bundle(vectors) == expected);
        REQUIRE(ss::bundle(std::list(vectors.begin(), vectors.end())) == expected);
        const auto negate = [](const ss::Hypervector& vector) { return -vector; };
        REQUIRE(ss::bundle(vectors | std::views::transform(negate)) == -expected);
      }
    }
  });
  CHECK_THROWS_WITH(ss::bundle(std::vector<ss::Hypervector>()), mentions("no vectors"));
}

TEST_CASE("One vector bundled many times stays exact, and so does a product of two such") {
  ss::Random random(5);
  const int times = GENERATE(300, 70'000);
  const auto vector = ss::Hypervector::random(1001, random);
  const ss::Bundle sum = ss::bundle(std::vector(times, vector), {.threads = 3});
  CHECK(sum == times * vector);
  CHECK(sum[1000] == times * vector[1000]);
  CHECK(ss::cosine(sum, sum) == 1);
  CHECK(ss::cosine(sum, vector) == 1);
  CHECK((sum * sum).components() == Integers(1001, std::int64_t{times} * times));
  CHECK(ss::cosine(sum * sum, sum * sum) == 1);
}

TEST_CASE("A result beyond 64 bits is an error that changes nothing") {
  const ss::Bundle large(Integers{std::int64_t{1} << 40, -3});
  ss::Bundle sum = large;
  CHECK_THROWS_AS(sum *= large, ss::LimitExceeded);
  CHECK_THROWS_WITH(sum.add(large, (1 << 30) + 1), mentions("overflow"));
  CHECK_THROWS_AS(sum *= std::numeric_limits<std::uint64_t>::max(), ss::LimitExceeded);
  CHECK(sum == large);
  const Integers extremes{std::numeric_limits<std::int64_t>::min(),
                          std::numeric_limits<std::int64_t>::max()};
  CHECK(ss::Bundle(extremes).components() == extremes);
  CHECK_THROWS_AS(-ss::Bundle(extremes), ss::LimitExceeded);
}

TEST_CASE("A product that just fits 64 bits is exact") {
  constexpr auto least = std::numeric_limits<std::int64_t>::min();
  constexpr auto greatest = std::numeric_limits<std::int64_t>::max();
  const ss::Bundle signs(Integers{1, 0, -1});
  CHECK((signs * greatest).components() == Integers{greatest, 0, -greatest});
  CHECK((ss::Bundle(Integers{1, 0}) * least).components() == Integers{least, 0});
  CHECK((ss::Bundle(Integers{least, least, greatest}) * signs).components() ==
        Integers{least, 0, -greatest});
  CHECK_THROWS_AS(signs * least, ss::LimitExceeded);
}

TEST_CASE("Huge components that cancel leave the exact dot product") {
  constexpr std::int64_t huge = std::int64_t{1} << 60;
  CHECK(ss::dot(ss::Bundle(Integers{huge, -1}), ss::Bundle(Integers{0, 1})) == -1);
  CHECK(ss::dot(ss::Bundle(Integers{huge, huge, 3}), ss::Bundle(Integers{huge, -huge, -5})) == -15);
  CHECK(ss::squared_norm(ss::Bundle(Integers(1024, -8 * huge))) == 0x1p136);
  ss::ItemMemory<int> ones(3);
  ones.add(0, ss::Hypervector(3));
  for (int shift = 1; shift < 63; ++shift) {
    const ss::Bundle sum(Integers{std::int64_t{1} << shift, -(std::int64_t{1} << shift), -1});
    REQUIRE(ss::dot(sum, ones[0]) == -1);
    REQUIRE(ss::dot(sum, ss::Bundle(Integers{7, 7, 7})) == -7);
    REQUIRE(ones.winner(sum).score == ss::cosine(sum, ones[0]));
  }
}

TEST_CASE("Counts of more than 16 bits do not wrap") {
  const ss::Hypervector ones(200'001);
  for_each_instruction_set([&] { CHECK(ss::dot(3 * -ones, ss::Bundle(-ones)) == 600'003); });
}

TEST_CASE("Ties are broken repeatably, without bias and without making strangers alike") {
  ss::Random random(6);
  const auto v = random_hypervectors(4, 100'000, random);
  const ss::Hypervector ones(100'000);
  const ss::Hypervector tied = ss::sign(v[0] + -v[0]);
  CHECK(tied == ss::sign(v[0] - v[0]));
  CHECK(std::abs(ss::cosine(tied, ones)) < 0.012);
  CHECK(std::abs(ss::cosine(tied, v[0])) < 0.012);
  CHECK(ss::cosine(ss::sign(v[0] + v[1]), v[0]) == Approx(0.5).margin(0.012));
  CHECK(std::abs(ss::cosine(ss::sign(v[0] + v[1]), ss::sign(v[2] + v[3]))) < 0.012);
  CHECK(ss::dot(ss::sign(ss::Bundle(10)), ss::sign(ss::Bundle(10))) == 10);

  const ss::Bundle sum = random_bundle(1001, 3, random);
  const ss::Hypervector signs = ss::sign(sum);
  for (int i = 0; i < 1001; ++i) REQUIRE(signs[i] * sum[i] >= 0);
}

TEST_CASE("The cosine with a zero bundle is 0") {
  CHECK(ss::cosine(ss::Bundle(10), ss::Hypervector(10)) == 0);
  CHECK(ss::cosine(ss::Bundle(10), ss::Bundle(10)) == 0);
}

TEST_CASE("Unlike or impossible dimensions are errors") {
  const ss::Hypervector ten(10);
  const ss::Hypervector eleven(11);
  CHECK_THROWS_WITH(ten * eleven, mentions("10 and 11"));
  CHECK_THROWS_AS(ten + eleven, ss::InvalidArgument);
  CHECK_THROWS_AS(ss::Bundle(10) * eleven, ss::InvalidArgument);
  CHECK_THROWS_AS(ss::Bundle(10) * ss::Bundle(11), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::cosine(ten, ss::Bundle(11)), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::bundle({ten, eleven}), ss::InvalidArgument);
  std::vector mixed(500, ten);
  mixed.back() = eleven;
  ss::Bundle sum(10);
  CHECK_THROWS_AS(sum.add_all(mixed), ss::InvalidArgument);
  CHECK(sum.is_zero());
  CHECK_THROWS_WITH(ss::Hypervector(0), mentions("not 0"));
  CHECK_THROWS_WITH(ss::Bundle(1 << 30), mentions("16777216"));
  CHECK_THROWS_WITH(ten[10], mentions("no component 10"));
}

TEST_CASE("Words and Eigen vectors convert both ways, and bad ones are refused") {
  ss::Random random(7);
  const auto vector = ss::Hypervector::random(1001, random);
  const ss::Bundle sum = random_bundle(1001, 1000, random);
  CHECK(ss::Hypervector(1001, vector.words()) == vector);
  CHECK(ss::to_hypervector(ss::to_eigen<float>(vector)) == vector);
  CHECK(ss::to_bundle(2 * ss::to_eigen<int>(sum).transpose()) == 2 * sum);
  CHECK(ss::to_eigen(sum).dot(ss::to_eigen(vector)) == ss::dot(sum, vector));

  CHECK_THROWS_WITH(ss::Hypervector(10, std::vector<std::uint64_t>{1024}), mentions("past"));
  CHECK_THROWS_WITH(ss::Hypervector(65, std::vector<std::uint64_t>{1}), mentions("2 words"));
  CHECK_THROWS_WITH(ss::to_hypervector(Eigen::Vector2d(1, 0)), mentions("component 1 is 0"));
  CHECK_THROWS_WITH(ss::to_bundle(Eigen::Vector2d(1, 0.5)), mentions("0.5"));
  CHECK_THROWS_WITH(ss::to_bundle(Eigen::Vector2d(1, NAN)), mentions("nan"));
  CHECK_THROWS_AS(ss::to_eigen<std::int8_t>(sum), ss::InvalidArgument);
}

TEST_CASE("Eigen vectors of any scalar hold each component, on every instruction set") {
  ss::Random random(8);
  for_each_instruction_set([&] {
    for (const int dimensions : awkward_dimensions) {
      for (const ss::Index bound : {0L, 100L, (1L << 31) - 1, 1L << 52}) {
        CAPTURE(dimensions, bound);
        const ss::Bundle sum = random_bundle(dimensions, bound, random);
        REQUIRE(std::ranges::equal(ss::to_eigen<std::int64_t>(sum), integers_of(sum)));
        REQUIRE(ss::to_bundle(ss::to_eigen(sum)) == sum);
      }
      const auto signs = ss::Hypervector::random(dimensions, random);
      Eigen::VectorXf values = ss::to_eigen<float>(signs);
      REQUIRE(ss::to_hypervector(values) == signs);
      values[dimensions - 1] = 8'388'607.5F;
      const std::string last = "component " + std::to_string(dimensions - 1) + " is";
      REQUIRE_THROWS_WITH(ss::to_hypervector(values), mentions(last));
      REQUIRE_THROWS_WITH(ss::to_bundle(values), mentions(last));
    }
  });
  using Limits = std::numeric_limits<std::int64_t>;
  CHECK(ss::to_bundle(Eigen::Vector2<std::int64_t>(Limits::min(), Limits::max())) ==
        ss::Bundle(Integers{Limits::min(), Limits::max()}));
  CHECK_THROWS_AS(ss::to_bundle(Eigen::Vector2d(1, 0x1p63)), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::to_hypervector(Eigen::Vector2<std::uint8_t>(1, 255)), ss::InvalidArgument);
}
