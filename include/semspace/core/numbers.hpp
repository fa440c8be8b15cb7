#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

// Numbers to and from text. Nothing here depends on the locale.
namespace semspace {

template <class T>
concept Number = std::floating_point<T> || (std::integral<T> && !std::same_as<T, bool>);

namespace detail {

/// Whether a real that `from_chars` found out of range is too small, not too large.
inline bool underflows(std::string_view number) {
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  auto exponent = number.substr(std::min(mark + 1, number.size()));
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  int power = 0;
  if (std::from_chars(exponent.data(), exponent.data() + exponent.size(), power).ec ==
      std::errc::result_out_of_range) {
    return exponent.starts_with('-');
  }
  const auto point = static_cast<std::ptrdiff_t>(std::min(number.find('.'), mark));
  return point - static_cast<std::ptrdiff_t>(number.find_first_of("123456789")) + power < 0;
}

/// Reads the number that `text` starts with, and returns its length, or 0.
template <Number T>
[[gnu::always_inline]] inline std::size_t parse_leading_number(std::string_view text, T& value,
                                                               [[maybe_unused]] int base = 10) {
  const char* const first =
      text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  std::from_chars_result result{};
  if constexpr (std::integral<T>) {
    result = std::from_chars(first, text.data() + text.size(), value, base);
  } else {
    result = std::from_chars(first, text.data() + text.size(), value);
    if (result.ec == std::errc::result_out_of_range && underflows({first, result.ptr})) {
      value = *first == '-' ? -T{0} : T{0};
      result.ec = {};
    }
    if (result.ec == std::errc{} && !std::isfinite(value)) return 0;
  }
  return result.ec == std::errc{} ? static_cast<std::size_t>(result.ptr - text.data()) : 0;
}

}  // namespace detail

/// The value of `text`, if all of it is one number that `T` can hold: "12", "+1.5e-3", ".5", "2.".
/// "nan" and "inf" are not numbers. Reals are correctly rounded, and underflow to zero.
/// `base` applies to integers.
template <Number T>
std::optional<T> parse_number(std::string_view text, int base = 10) {
  T value{};
  if (text.empty() || detail::parse_leading_number(text, value, base) < text.size()) return {};
  return value;
}

/// Appends the shortest text that `parse_number` reads back as exactly `value`.
template <Number T>
void append_number(std::string& text, T value) {
  std::array<char, 48> digits;  // NOLINT(*-member-init): written before it is read
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

}  // namespace semspace
