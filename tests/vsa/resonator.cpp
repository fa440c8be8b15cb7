#include <semspace/vsa/level_encoder.hpp>
#include <semspace/vsa/resonator.hpp>

#include "vsa/support.hpp"

TEST_CASE("A resonator finds one product among millions") {
  const auto [factors, size] = GENERATE(std::pair(1, 50), std::pair(2, 900), std::pair(3, 150),
                                        std::pair(4, 40), std::pair(6, 8), std::pair(3, 1));
  ss::Random random(1);
  std::vector<ss::ItemMemory<int>> codebooks;
  codebooks.reserve(factors);
  for (int f = 0; f < factors; ++f) codebooks.push_back(numbered_memory(size, 1000, f));
  const ss::Resonator resonator(codebooks);
  for (int trial = 0; trial < 10; ++trial) {
    const std::vector<int> labels = random_symbols(factors, size, random);
    ss::Hypervector product(1000);
    for (int f = 0; f < factors; ++f) product *= codebooks[f][labels[f]];
    const auto found = resonator.factorize(product).value();
    REQUIRE(found.labels == labels);
    REQUIRE(found.score == 1);
  }
}

TEST_CASE("A resonator sees through noise, and gives a random vector no factors") {
  ss::Random random(2);
  const auto colours = numbered_memory(30, 4000, 1);
  const auto shapes = numbered_memory(30, 4000, 2);
  ss::ItemMemory<int> sizes(4000);  // Neighbours resemble each other.
  const ss::LevelEncoder levels(4000, {.high = 19, .levels = 20});
  for (int size = 0; size < 20; ++size) sizes.add(size, levels.encode(size));
  const ss::Resonator<int> resonator({colours, shapes, sizes});

  const auto noise = random_hypervectors(2, 4000, random);
  const auto found = resonator.factorize(colours[3] * shapes[7] * sizes[11] + ss::bundle(noise));
  CHECK(found.value().labels == std::vector{3, 7, 11});
  CHECK(found.value().score == Approx(0.577).margin(0.05));
  CHECK_FALSE(resonator.factorize(noise[0], {.max_rounds = 500}));

  CHECK_THROWS_AS(resonator.factorize(ss::Hypervector(10)), ss::InvalidArgument);
  CHECK_THROWS_WITH(ss::Resonator<int>({colours, ss::ItemMemory<int>(4000)}), mentions("codebook"));
  CHECK_THROWS_WITH(ss::Resonator<int>({colours, shapes, colours}), mentions("different seeds"));
}
