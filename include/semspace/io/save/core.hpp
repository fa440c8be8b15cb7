#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/io/output.hpp>
#include <semspace/io/save/container.hpp>

// `save` and `load`, for label indexes and for what a model is made of. The other headers in this
// folder each add one part of the library; <semspace/io/save.hpp> includes them all.
namespace semspace {

/// How a type is saved. Specialise it for a type of your own:
///
/// | Member | Meaning |
/// |---|---|
/// | `static std::string name()` | Stored in the file, and compared by `load` |
/// | `static std::string former_name()` | Optional: another name that `load` accepts |
/// | `static auto parts(const T&)` | A tuple of what to save, loaded as `T{parts...}` |
/// | `static T from_parts(parts...)` | Optional: loads in place of that constructor |
/// | `static void check(const T&)` | Optional: vets a struct on its way out and in |
///
/// A type that is no sum of parts has `write(ContainerWriter&, const T&)` and
/// `read(ContainerReader&)` instead. Throw `InvalidArgument` for parts that do not fit together.
template <class T>
struct SaveTraits;

template <class T>
concept Saveable = requires {
  { SaveTraits<T>::name() } -> std::convertible_to<std::string>;
};

template <class T>
void write_part(ContainerWriter& writer, const T& value) {
  if constexpr (requires { SaveTraits<T>::check(value); }) SaveTraits<T>::check(value);
  if constexpr (requires { SaveTraits<T>::parts(value); }) {
    std::apply([&](const auto&... parts) { (write_part(writer, parts), ...); },
               SaveTraits<T>::parts(value));
  } else {
    SaveTraits<T>::write(writer, value);
  }
}

template <class T>
T read_part(ContainerReader& reader);

namespace detail {

template <class T, class... Part>
T read_from_parts(ContainerReader& reader, std::type_identity<std::tuple<Part...>> /*types*/) {
  // Braces, because they take their arguments in order.
  std::tuple<std::remove_cvref_t<Part>...> parts{read_part<std::remove_cvref_t<Part>>(reader)...};
  if constexpr (requires { SaveTraits<T>::from_parts; }) {
    return std::apply(SaveTraits<T>::from_parts, std::move(parts));
  } else {
    return std::apply([](auto&... part) { return T{std::move(part)...}; }, parts);
  }
}

}  // namespace detail

template <class T>
T read_part(ContainerReader& reader) {
  if constexpr (requires(const T& value) { SaveTraits<T>::parts(value); }) {
    using Parts = decltype(SaveTraits<T>::parts(std::declval<const T&>()));
    T value = detail::read_from_parts<T>(reader, std::type_identity<Parts>{});
    if constexpr (requires { SaveTraits<T>::check(value); }) SaveTraits<T>::check(value);
    return value;
  } else {
    return SaveTraits<T>::read(reader);
  }
}

namespace detail {

template <class Sequence>
struct SavedAsArray {
  using Value = typename Sequence::value_type;

  static void write(ContainerWriter& writer, const Sequence& values) {
    writer.write_array(std::span<const Value>(values.data(), values.size()));
  }

  static Sequence read(ContainerReader& reader) {
    Sequence values;
    reader.read_array<Value>([&](std::size_t count) {
      values.reserve(count);
      prefer_huge_pages(values.data(), count * sizeof(Value));
      values.resize(count);
      return values.data();
    });
    return values;
  }
};

/// "Embedding<string, float>", from a name and the types of labels and scalars.
template <class... Argument>
std::string saved_name(const std::string& type) {
  const auto name_of = []<class T>(std::type_identity<T>) -> std::string {
    if constexpr (Real<T>) {
      return std::same_as<T, float> ? "float" : "double";
    } else {
      return LabelTraits<T>::name();
    }
  };
  std::string arguments;
  ((arguments += ", " + name_of(std::type_identity<Argument>{})), ...);
  return type + '<' + arguments.substr(2) + '>';
}

template <Saveable T>
std::string former_name() {
  if constexpr (requires { SaveTraits<T>::former_name(); }) return SaveTraits<T>::former_name();
  return SaveTraits<T>::name();
}

}  // namespace detail

template <>
struct SaveTraits<std::string> : detail::SavedAsArray<std::string> {};

template <PlainNumber T>
struct SaveTraits<std::vector<T>> : detail::SavedAsArray<std::vector<T>> {};

template <PlainNumber T>
struct SaveTraits<detail::BulkVector<T>> : detail::SavedAsArray<detail::BulkVector<T>> {};

template <class T>
struct SaveTraits<std::vector<T>> {
  static void write(ContainerWriter& writer, const std::vector<T>& values) {
    write_part(writer, values.size());
    for (const T& value : values) write_part(writer, value);
  }

  static std::vector<T> read(ContainerReader& reader) {
    std::vector<T> values;  // Nothing is reserved, since the count is only a promise.
    for (auto left = read_part<std::size_t>(reader); left > 0; --left) {
      values.push_back(read_part<T>(reader));
    }
    return values;
  }
};

/// Several models in one file, such as an encoder and the classifier that it feeds.
template <Saveable First, Saveable... Rest>
struct SaveTraits<std::tuple<First, Rest...>> {
  static std::string name() {
    return (('(' + SaveTraits<First>::name()) + ... + (", " + SaveTraits<Rest>::name())) + ')';
  }

  static std::string former_name() {
    return (('(' + detail::former_name<First>()) + ... + (", " + detail::former_name<Rest>())) +
           ')';
  }

  static auto parts(const std::tuple<First, Rest...>& models) {
    return std::apply([](const auto&... model) { return std::tie(model...); }, models);
  }
};

/// A single number takes eight bytes whatever its type, since widths differ between machines.
template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
struct SaveTraits<T> {
  using Wide = std::conditional_t<std::floating_point<T>, double, std::int64_t>;

  static void write(ContainerWriter& writer, T value) {
    write_part(writer, std::vector<Wide>{static_cast<Wide>(value)});
  }

  static T read(ContainerReader& reader) {
    const auto wide = read_part<std::vector<Wide>>(reader);
    if (wide.size() != 1) throw InvalidArgument("expected one number");
    const auto value = static_cast<T>(wide[0]);
    if (std::integral<Wide> && static_cast<Wide>(value) != wide[0])
      throw InvalidArgument("a number is out of range");
    return value;
  }
};

template <class T>
struct SaveTraits<std::optional<T>> {
  static void write(ContainerWriter& writer, const std::optional<T>& value) {
    write_part(writer, value.has_value());
    if (value) write_part(writer, *value);
  }

  static std::optional<T> read(ContainerReader& reader) {
    if (!read_part<bool>(reader)) return std::nullopt;
    return read_part<T>(reader);
  }
};

template <PortableLabel Label>
struct SaveTraits<LabelIndex<Label>> {
  static std::string name() { return detail::saved_name<Label>("LabelIndex"); }

  static auto parts(const LabelIndex<Label>& labels) {
    std::vector<std::uint32_t> sizes;
    sizes.reserve(static_cast<std::size_t>(labels.size()));
    std::string joined;
    for (const Label& label : labels) {
      const std::size_t start = joined.size();
      if constexpr (std::same_as<Label, std::string>) {
        joined += label;
      } else {
        joined += LabelTraits<Label>::bytes(label);
      }
      const std::size_t size = joined.size() - start;
      if (!std::in_range<std::uint32_t>(size))
        throw LimitExceeded("a label of 4 GB cannot be saved");
      sizes.push_back(static_cast<std::uint32_t>(size));
    }
    return std::tuple(std::move(sizes), std::move(joined));
  }

  static LabelIndex<Label> from_parts(const std::vector<std::uint32_t>& sizes,
                                      std::string_view joined) {
    std::vector<Label> labels;
    labels.reserve(sizes.size());
    detail::prefer_huge_pages(labels.data(), sizes.size() * sizeof(Label));
    for (const std::uint32_t size : sizes) {
      if (size > joined.size()) throw InvalidArgument("a label is cut short");
      labels.push_back(LabelTraits<Label>::from_bytes(joined.substr(0, size)));
      joined.remove_prefix(size);
    }
    return LabelIndex<Label>(std::move(labels));
  }
};

/// Writes `value` so that `load` gives it back exactly, on any machine and in any later release.
/// An old file is replaced only once the new one is whole. Throws `FileError`.
template <Saveable T>
void save(const Output& output, const T& value) {
  ContainerWriter writer(output);
  write_part(writer, std::string(SaveTraits<T>::name()));
  write_part(writer, value);
  writer.commit();
}

struct LoadOptions {
  int threads = 0;  ///< 0 uses every core.
};

/// Reads what `save` wrote. From a stream it takes no byte beyond that, so more may follow.
/// Throws a `FileError` that says whether the file holds another type, is of a newer version, is
/// cut short or is damaged.
template <Saveable T>
T load(const Input& input, const LoadOptions& options = {}) {
  detail::require_at_least("threads", options.threads, 0);
  ContainerReader reader(input, options.threads);
  const std::string wanted = SaveTraits<T>::name();
  const auto found = read_part<std::string>(reader);
  if (found != wanted && found == detail::former_name<T>()) {
    reader.note_former_name();
  } else if (found != wanted) {
    reader.fail("the wrong type: the file holds " + detail::excerpt(found, 300) + ", not \"" +
                wanted + '"');
  }
  try {
    T value = read_part<T>(reader);
    if (input.can_reopen() && !reader.at_end()) reader.fail_damaged("bytes follow its end");
    return value;
  } catch (const InvalidArgument& error) {
    reader.fail("not a valid " + wanted + ": " + error.what());
  }
}

}  // namespace semspace
