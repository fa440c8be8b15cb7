#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <type_traits>

#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// The shortest text that reads back as `value`, in any locale.
template <class Number>
  requires std::is_arithmetic_v<Number>
std::string number_text(Number value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

template <class Number>
  requires std::is_arithmetic_v<Number>
void require_at_least(std::string_view name, Number value, std::type_identity_t<Number> least) {
  if (value >= least) return;
  throw InvalidArgument(std::string(name) + " must be at least " + number_text(least) +
                        ", but is " + number_text(value));
}

inline void require_positive(std::string_view name, double value) {
  if (value > 0 && std::isfinite(value)) return;
  throw InvalidArgument(std::string(name) + " must be positive and finite, but is " +
                        number_text(value));
}

/// `what` is a plural, such as "row labels".
inline void require_count(std::string_view what, Index found, Index expected) {
  if (found == expected) return;
  throw InvalidArgument("expected " + number_text(expected) + " " + std::string(what) +
                        ", but found " + number_text(found));
}

}  // namespace semspace::detail
