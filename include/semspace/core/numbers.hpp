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
#include <semspace/core/strings.hpp>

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

/// `text` holds no end of a word within its first `known` bytes.
template <Number T>
[[gnu::noinline]] std::size_t parse_first_word(std::string_view text, std::size_t known, T& value) {
  std::size_t length = known;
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
  text = trim_front(text);
  std::size_t length = 0;
  bool parsed = false;
  if (text.size() >= detail::word_look_ahead) {
    if constexpr (std::floating_point<T>) {
      // With the length found first, the processor starts on the next number while this one is
      // still being converted.
      length = detail::short_word_length(text.data());
      parsed = detail::parse_short_decimal(text.data(), length, value);
    } else {
      const auto run = detail::leading_digits(text.data());
      value = static_cast<T>(run.value);
      length = run.length;
      parsed = length > 0 && sizeof(T) >= 4;
    }
  }
  if (!parsed || !detail::ends_word(text[length])) {
    length = detail::parse_first_word(text, length, value);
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
