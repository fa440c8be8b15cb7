#include <array>
#include <cmath>
#include <limits>

#include <semspace/vsa/channel_encoder.hpp>
#include <semspace/vsa/level_encoder.hpp>
#include <semspace/vsa/ngram_encoder.hpp>

#include "vsa/support.hpp"

TEST_CASE("N-grams equal their definition, on every instruction set") {
  ss::Random random(1);
  const auto memory = numbered_memory(5, 1001);
  for_each_instruction_set([&] {
    for (const int n : {1, 3, 16}) {
      const ss::NgramEncoder encoder(memory, n);
      for (const int length : {0, 2, 3, 16, 122, 400}) {
        const std::vector<int> symbols = random_symbols(length, 5, random);
        ss::Bundle expected(1001);
        for (int first = 0; first + n <= length; ++first) {
          ss::Hypervector gram(1001);
          for (int i = 0; i < n; ++i) gram = ss::rotate(gram) * memory[symbols[first + i]];
          expected += gram;
        }
        REQUIRE(encoder.encode(symbols) == expected);
      }
    }
  });
  CHECK_THROWS_WITH(ss::NgramEncoder(memory, 0), mentions("at least 1"));
  CHECK_THROWS_WITH(ss::NgramEncoder(memory, 17), mentions("at most 16"));
  CHECK_THROWS_AS(ss::NgramEncoder(memory, 2).encode({1, 5}), ss::UnknownLabel);
}

TEST_CASE("The cosine of two levels falls in proportion to their distance") {
  const ss::LevelEncoder encoder(10'000, {.low = -10, .high = 40, .levels = 51});
  for (const double value : {-10.0, -9.0, 15.0, 40.0}) {
    CHECK(ss::cosine(encoder.encode(-10), encoder.encode(value)) == Approx(1 - (value + 10) / 50));
    CHECK(encoder.decode(encoder.encode(value + 0.3)) == Approx(value));
  }
  CHECK(encoder.encode(-1e300) == encoder.encode(-10));
  CHECK(encoder.encode(std::numeric_limits<double>::infinity()) == encoder.encode(40));
  CHECK_THROWS_WITH(encoder.encode(NAN), mentions("nan"));
}

TEST_CASE("Circular levels wrap round") {
  const ss::LevelEncoder hours(2400, {.high = 24, .levels = 24, .circular = true});
  CHECK(hours.encode(24) == hours.encode(0));
  CHECK(hours.encode(23.9) == hours.encode(0));
  CHECK(hours.encode(-49) == hours.encode(23));
  for (int hour = 0; hour < 24; ++hour) {
    CHECK(ss::cosine(hours.encode(hour), hours.encode(hour + 3)) == Approx(0.75));
    CHECK(ss::cosine(hours.encode(hour), hours.encode(hour + 12)) == 0);
  }
  CHECK_THROWS_AS(hours.encode(std::numeric_limits<double>::infinity()), ss::InvalidArgument);
}

TEST_CASE("Impossible levels are refused") {
  CHECK_THROWS_WITH(ss::LevelEncoder(1000, {.low = 1, .high = 1}), mentions("high - low"));
  CHECK_THROWS_WITH(ss::LevelEncoder(1000, {.levels = 1}), mentions("levels"));
  CHECK_THROWS_WITH(ss::LevelEncoder(10), mentions("levels"));
}

TEST_CASE("Channels form one record that keeps them apart") {
  const ss::ChannelEncoder weather(
      {ss::LevelEncoder(10'000, {.low = -50, .high = 50}),
       ss::LevelEncoder(10'000, {.high = 360, .levels = 72, .circular = true})});
  CHECK(weather.decode(weather.encode({21, 355})) == std::vector<double>{21, 355});
  CHECK(ss::cosine(weather.encode({21, 355}), weather.encode({22, 5})) > 0.95);
  CHECK_THROWS_WITH(weather.encode({21}), mentions("expected 2 values"));

  ss::Random random(2);
  const ss::ChannelEncoder pixels(40, ss::LevelEncoder(10'000, {.high = 16, .levels = 17}));
  const std::vector<int> image = random_symbols(40, 17, random);
  CHECK(std::ranges::equal(pixels.decode(pixels.encode(image)), image));
  CHECK_THROWS_AS(ss::ChannelEncoder(-1, ss::LevelEncoder(1000)), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::ChannelEncoder({ss::LevelEncoder(1000), ss::LevelEncoder(999)}),
                  ss::InvalidArgument);
}

TEST_CASE("A value past an end that was not given is refused") {
  const ss::LevelEncoder unit(1000);
  CHECK(unit.level(1) == 100);
  CHECK_THROWS_WITH(unit.encode(16), mentions("16 is outside the range 0 to 1"));
  CHECK_THROWS_AS(ss::ChannelEncoder(2, unit).encode({0.5, -0.1}), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::LevelEncoder(1000, {.circular = true}).encode(90), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::LevelEncoder(1000, {.high = 9}).encode(-1), ss::InvalidArgument);
  CHECK(ss::LevelEncoder(1000, {.high = 9}).level(10) == 100);
  CHECK(ss::LevelEncoder(1000, {.low = 0, .high = 1}).level(-1) == 0);
}
