#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/error.hpp>

namespace semspace {

/// All that the library knows about a type of label. Specialise it to use your own:
///
/// | Member | Needed for |
/// |---|---|
/// | `static std::uint64_t hash(const Label&)` | Everything. It need not be well mixed |
/// | `static std::string text(const Label&)` | Everything: previews, errors and text files |
/// | `static std::string bytes(const Label&)` | Hypervectors and `save`. The same on any machine |
/// | `static Label from_bytes(std::string_view)` | `load`. Throws on bytes that are no label |
/// | `static std::string name()` | `save` and `load`, to tell label types apart |
/// | `using View` | Optional: a cheap stand-in, which `hash` and `text` then take |
template <class Label>
struct LabelTraits;

namespace detail {

template <class Label>
struct LabelViewOf {
  using Type = const Label&;
};

template <class Label>
  requires requires { typename LabelTraits<Label>::View; }
struct LabelViewOf<Label> {
  using Type = typename LabelTraits<Label>::View;
};

/// A `string_view` that a literal 0 does not convert to, so that passing a position in place of
/// a label fails to compile instead of reading a null pointer.
struct TextView : std::string_view {
  template <std::convertible_to<std::string_view> Text>
    requires(!std::is_null_pointer_v<Text>)
  // NOLINTNEXTLINE(google-explicit-constructor): stands in for any string
  constexpr TextView(const Text& text) noexcept : std::string_view(text) {}
};

}  // namespace detail

/// The parameter type by which a label is looked up. For strings it is a view, so that no
/// look-up allocates.
template <class Label>
using LabelView = typename detail::LabelViewOf<Label>::Type;

/// A type that can name rows, columns and items.
template <class Label>
concept LabelType = std::copyable<Label> && requires(const Label& label, LabelView<Label> view) {
  { LabelTraits<Label>::hash(view) } -> std::convertible_to<std::uint64_t>;
  { LabelTraits<Label>::text(view) } -> std::convertible_to<std::string>;
  { label == view } -> std::convertible_to<bool>;
  Label(view);
};

/// A label that means the same on another machine, so that it can be saved.
template <class Label>
concept PortableLabel = LabelType<Label> && requires(const Label& label, std::string_view bytes) {
  { LabelTraits<Label>::bytes(label) } -> std::convertible_to<std::string>;
  { LabelTraits<Label>::from_bytes(bytes) } -> std::convertible_to<Label>;
  { LabelTraits<Label>::name() } -> std::convertible_to<std::string>;
};

/// How previews, errors and text files show `label`.
template <LabelType Label>
std::string label_text(const Label& label) {
  return LabelTraits<Label>::text(label);
}

/// Strings are any bytes, compared exactly.
template <>
struct LabelTraits<std::string> {
  using View = detail::TextView;
  static std::uint64_t hash(View label) noexcept { return detail::hash_bytes(label); }
  static std::string text(View label) { return std::string(label); }
  static std::string bytes(View label) { return std::string(label); }
  static std::string from_bytes(std::string_view bytes) { return std::string(bytes); }
  static std::string name() { return "string"; }
};

/// Integers of every width share one eight-byte form, since the width of `long` is not portable.
/// Nor is the sign of `char` and `wchar_t`, so they count as signed on every machine.
template <std::integral Integer>
  requires(!std::same_as<Integer, bool>)
struct LabelTraits<Integer> {
  using View = Integer;
  static constexpr bool is_signed =
      std::is_signed_v<Integer> || std::same_as<Integer, char> || std::same_as<Integer, wchar_t>;
  using Wide = std::conditional_t<is_signed, std::int64_t, std::uint64_t>;

  static Wide widen(Integer label) noexcept {
    return static_cast<std::conditional_t<is_signed, std::make_signed_t<Integer>, Integer>>(label);
  }

  static std::uint64_t hash(Integer label) noexcept { return static_cast<std::uint64_t>(label); }
  static std::string text(Integer label) { return detail::number_text(widen(label)); }
  static std::string bytes(Integer label) { return detail::word_bytes(widen(label)); }
  static std::string name() { return is_signed ? "integer" : "unsigned"; }

  static Integer from_bytes(std::string_view bytes) {
    if (bytes.size() != sizeof(Wide)) throw InvalidArgument("an integer label takes eight bytes");
    const auto wide = detail::load_word<Wide>(bytes.data());
    const auto label = static_cast<Integer>(wide);
    if (widen(label) != wide) {
      throw InvalidArgument("the label " + detail::number_text(wide) + " needs a wider type");
    }
    return label;
  }
};

/// A pair of labels is a label.
template <LabelType First, LabelType Second>
struct LabelTraits<std::pair<First, Second>> {
  using Pair = std::pair<First, Second>;

  static std::uint64_t hash(const Pair& label) {
    return detail::combine_hashes(LabelTraits<First>::hash(label.first),
                                  LabelTraits<Second>::hash(label.second));
  }

  static std::string text(const Pair& label) {
    return '(' + label_text(label.first) + ", " + label_text(label.second) + ')';
  }

  static std::string bytes(const Pair& label)
    requires PortableLabel<First> && PortableLabel<Second>
  {
    const std::string first = LabelTraits<First>::bytes(label.first);
    return detail::word_bytes(std::uint64_t{first.size()}) + first +
           LabelTraits<Second>::bytes(label.second);
  }

  static Pair from_bytes(std::string_view bytes)
    requires PortableLabel<First> && PortableLabel<Second>
  {
    constexpr std::size_t prefix = sizeof(std::uint64_t);
    if (bytes.size() < prefix ||
        detail::load_word<std::uint64_t>(bytes.data()) > bytes.size() - prefix) {
      throw InvalidArgument("a pair label is cut short");
    }
    const auto split = detail::load_word<std::uint64_t>(bytes.data());
    return {LabelTraits<First>::from_bytes(bytes.substr(prefix, split)),
            LabelTraits<Second>::from_bytes(bytes.substr(prefix + split))};
  }

  static std::string name()
    requires PortableLabel<First> && PortableLabel<Second>
  {
    return "pair<" + LabelTraits<First>::name() + ", " + LabelTraits<Second>::name() + '>';
  }
};

}  // namespace semspace
