#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <random>
#include <string>

#include <semspace/io/detail/take_number.hpp>

#include "support/test.hpp"

namespace {

// With room after the word, so that the fast path is taken.
template <class T>
std::optional<T> take_from_long_line(const std::string& word) {
  const std::string line = " " + word + std::string(60, ' ');
  std::string_view rest = line;
  T value{};
  if (!ss::detail::take_number(rest, value) || rest.size() != 60) return std::nullopt;
  return value;
}

TEMPLATE_TEST_CASE("take_number agrees with parse_number", "", float, double, int) {
  std::mt19937 random(2);
  const auto digits = [&](unsigned most) {
    std::string run(random() % most, '0');
    for (char& digit : run) digit = static_cast<char>('0' + random() % 10);
    return run;
  };
  for (int trial = 0; trial < 30'000; ++trial) {
    std::string word = (random() % 2 == 0 ? "-" : "") + digits(trial % 4 == 0 ? 12 : 3);
    if (random() % 4 != 0) word += '.' + digits(26);
    for (const char* marks : {"eeeE:/\xff\x01", "--+e"}) {
      if (random() % 3 == 0) word += marks[random() % std::strlen(marks)] + digits(3);
    }
    if (take_from_long_line<TestType>(word) != ss::parse_number<TestType>(word)) FAIL(word);
  }
  SUCCEED();
}

TEMPLATE_TEST_CASE("Numbers next to the midpoint of two values are rounded rightly", "", float,
                   double) {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> exponent(-3, 3);
  std::array<char, 64> text{};
  for (int trial = 0; trial < 30'000; ++trial) {
    const auto below = static_cast<TestType>(std::pow(10, exponent(random) / (1 + trial % 7)));
    const long double above = std::nextafter(below, 2 * below);
    const auto format = trial % 2 == 0 ? std::chars_format::general : std::chars_format::scientific;
    const std::string word(text.data(), std::to_chars(text.data(), text.data() + text.size(),
                                                      (below + above) / 2, format, 14 + trial % 4)
                                            .ptr);
    if (take_from_long_line<TestType>(word) != ss::parse_number<TestType>(word)) FAIL(word);
  }
  CHECK(take_from_long_line<double>("1.99999999999999999") == 2);
}

TEST_CASE("A float is rounded once, not through a double") {
  CHECK(take_from_long_line<float>("16777217.0000001") == 16777218.0F);
  CHECK(take_from_long_line<float>("0.5000000298023224") == std::nextafter(0.5F, 1.0F));
  CHECK(std::signbit(take_from_long_line<float>("-0.0").value_or(1)));
}

TEST_CASE("Written numbers read back exactly") {
  std::mt19937_64 random(3);
  const auto survives = [](auto value) {
    std::string text;
    ss::append_number(text, value);
    return !std::isfinite(value) || take_from_long_line<decltype(value)>(text) == value;
  };
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::uint64_t bits = random();
    REQUIRE((survives(std::bit_cast<double>(bits)) &&
             survives(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))));
  }
}

}  // namespace
