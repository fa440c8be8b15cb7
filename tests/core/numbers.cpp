#include <cmath>
#include <string>

#include <semspace/core/numbers.hpp>

#include "support/test.hpp"

TEST_CASE("parse_number takes whole, finite numbers only") {
  CHECK(ss::parse_number<double>("+1.5e-3") == 1.5e-3);
  CHECK(ss::parse_number<double>("12.") == 12);
  CHECK(ss::parse_number<float>("1e-60") == 0.0F);
  CHECK(ss::parse_number<double>("1e-400") == 0.0);
  CHECK(ss::parse_number<int>("0a", 16) == 10);
  for (const char* text :
       {"", "+", "-", ".", "+-1", "1,5", "1 ", "1e", "nan", "-inf", "1e39", "0x1"}) {
    CAPTURE(text);
    CHECK_FALSE(ss::parse_number<float>(text));
  }
  CHECK_FALSE(ss::parse_number<int>("2147483648"));
  CHECK_FALSE(ss::parse_number<unsigned>("-1"));
}

TEST_CASE("A number too small for its type is zero, and one too large is refused") {
  const std::string zeros(400, '0');
  CHECK(ss::parse_number<double>("0." + zeros + "1") == 0.0);
  CHECK(ss::parse_number<double>("0." + zeros + "1e+20") == 0.0);
  CHECK(ss::parse_number<double>("1e-99999999999999999999") == 0.0);
  CHECK(std::signbit(ss::parse_number<double>("-1e-400").value_or(1)));
  CHECK(ss::parse_number<double>("5e-324") > 0.0);
  CHECK_FALSE(ss::parse_number<double>("1" + zeros + "e-20"));
  CHECK_FALSE(ss::parse_number<double>("0.001e99999999999999999999"));
}
