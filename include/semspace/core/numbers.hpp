#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <semspace/core/detail/short_decimal.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/types.hpp>

// Numbers to and from text. Nothing here depends on the locale.
namespace semspace {

template <class T>
concept Number = std::floating_point<T> || (std::integral<T> && !std::same_as<T, bool>);

/// The value of `text`, if all of it is one number that `T` can hold: "12", "+1.5e-3", ".5", "2.".
/// "nan" and "inf" are not numbers. Reals are correctly rounded, and underflow to zero.
/// `base` applies to integers.
template <Number T>
std::optional<T> parse_number(std::string_view text, [[maybe_unused]] int base = 10) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* const first = text.data();
  const char* const last = first + text.size();
  T value{};
  std::from_chars_result result{};
  if constexpr (std::integral<T>) {
    result = std::from_chars(first, last, value, base);
  } else {
    result = std::from_chars(first, last, value);
    if (result.ec == std::errc::result_out_of_range) {
      long double wide = 0;
      result = std::from_chars(first, last, wide);
      if (std::abs(wide) >= 1) return std::nullopt;
      value = static_cast<T>(wide);
    }
    if (!std::isfinite(value)) return std::nullopt;
  }
  if (result.ec != std::errc{} || result.ptr != last) return std::nullopt;
  return value;
}

namespace detail {

constexpr bool ends_word(char c) { return is_blank(c) || c == '\n'; }

/// As `parse_short_decimal`, for any type of number.
template <Number T>
[[gnu::always_inline]] inline std::size_t parse_short_number(const char* text, T& value) {
  if constexpr (Real<T>) {
    return parse_short_decimal(text, value);
  } else if constexpr (std::integral<T> && sizeof(T) >= 4) {
    const DigitRun run = leading_digits(text);
    value = static_cast<T>(run.value);
    return run.length;
  } else {
    return 0;
  }
}

template <Number T>
[[gnu::noinline]] std::size_t parse_first_word(std::string_view text, T& value) {
  std::size_t length = 0;
  while (length < text.size() && !ends_word(text[length])) ++length;
  const auto parsed = parse_number<T>(text.substr(0, length));
  value = parsed.value_or(T{});
  return parsed ? length : 0;
}

}  // namespace detail

/// If the next word on the first line of `text` is a number, stores it in `value` and removes it.
/// The fast way through a block of numbers; it accepts what `parse_number` does.
template <Number T>
[[gnu::always_inline]] inline bool take_number(std::string_view& text, T& value) {
  text = detail::trim_front(text);
  std::size_t length = 0;
  if (text.size() >= detail::word_look_ahead)
    length = detail::parse_short_number(text.data(), value);
  if (length == 0 || !detail::ends_word(text[length])) [[unlikely]] {
    length = detail::parse_first_word(text, value);
  }
  text.remove_prefix(length);
  return length > 0;
}

/// Appends the shortest text that `parse_number` reads back as exactly `value`.
template <Number T>
void append_number(std::string& text, T value) {
  std::array<char, 48> digits;  // NOLINT(*-member-init): written before it is read
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

}  // namespace semspace
