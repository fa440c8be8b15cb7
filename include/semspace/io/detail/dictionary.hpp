#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/limits.hpp>

// Picks top-level values out of a JSON object or a printed Python dict, without building the rest.
namespace semspace::detail {

/// What is inside the quotes of "text", 'text' or u'text'. Escapes are left as they are.
inline std::optional<std::string_view> string_contents(std::string_view literal) {
  if (literal.starts_with('u')) literal.remove_prefix(1);
  const bool quoted = literal.size() >= 2 && (literal[0] == '"' || literal[0] == '\'') &&
                      literal.back() == literal[0];
  if (!quoted) return std::nullopt;
  return literal.substr(1, literal.size() - 2);
}

/// The position of the quote that ends the string which begins at `start`, or `npos`.
inline std::size_t find_string_end(std::string_view text, std::size_t start) {
  for (std::size_t at = start;;) {
    at = text.find(text[start], at + 1);
    if (at == std::string_view::npos) return at;
    std::size_t backslashes = 0;
    while (text[at - 1 - backslashes] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return at;
  }
}

/// Removes and returns what precedes the first `separator` outside strings and brackets.
/// Returns nothing if a string or a bracket is left open.
inline std::optional<std::string_view> take_item(std::string_view& text, char separator) {
  std::ptrdiff_t depth = 0;
  std::size_t at = 0;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\'') {
      at = find_string_end(text, at);
      if (at == std::string_view::npos) return std::nullopt;
    } else if (c == '{' || c == '[' || c == '(') {
      ++depth;
    } else if (c == '}' || c == ']' || c == ')') {
      --depth;
    } else if (c == separator && depth == 0) {
      break;
    }
  }
  if (depth != 0) return std::nullopt;
  const auto item = text.substr(0, at);
  text.remove_prefix(at < text.size() ? at + 1 : at);
  return trim(item);
}

/// The text of a key's value among the `items` between a dictionary's braces. Returns nothing if
/// the key is missing, or comes after a string or a bracket that is left open.
inline std::optional<std::string_view> find_dictionary_value(std::string_view items,
                                                             std::string_view key) {
  while (!items.empty()) {
    const auto found_key = take_item(items, ':');
    const auto found = take_item(items, ',');
    if (!found_key || !found) break;
    if (string_contents(*found_key) == key) return found;
  }
  return std::nullopt;
}

/// The current line, as `Fields` tab-separated labels and then a dictionary. Whatever is missing
/// or malformed throws `ParseError`.
template <std::size_t Fields>
class DictionaryLine {
 public:
  explicit DictionaryLine(const LineReader& lines) : lines_(lines), dictionary_(lines.line()) {
    for (auto& field : fields_) {
      field = take_until(dictionary_, '\t');
      check_limit(lines.name(), lines.line_number(), "bytes in a label", field.size(),
                  max_label_bytes);
    }
    dictionary_ = trim(dictionary_);
    if (dictionary_.starts_with("\"{")) {
      lines.fail("the dictionary is in quotes, as a spreadsheet saves it; use the original file");
    }
    if (!dictionary_.starts_with('{') || !dictionary_.ends_with('}')) {
      lines.fail("expected " + std::to_string(Fields) +
                 " fields and a whole {dictionary}, separated by tabs: " + excerpt(lines.line()));
    }
  }

  [[nodiscard]] std::string_view field(std::size_t i) const { return fields_[i]; }

  [[nodiscard]] bool has(std::string_view key) const { return find(key).has_value(); }

  [[nodiscard]] double number(std::string_view key) const {
    const auto parsed = parse_number<double>(value(key));
    if (!parsed) lines_.fail("the value of " + excerpt(key) + " is not a finite number");
    return *parsed;
  }

  /// A string without escapes.
  [[nodiscard]] std::string_view name(std::string_view key) const {
    const auto text = string_contents(value(key));
    if (!text || text->find('\\') != std::string_view::npos) {
      lines_.fail("the value of " + excerpt(key) + " is not a string free of escapes");
    }
    return *text;
  }

 private:
  [[nodiscard]] std::optional<std::string_view> find(std::string_view key) const {
    return find_dictionary_value(dictionary_.substr(1, dictionary_.size() - 2), key);
  }

  [[nodiscard]] std::string_view value(std::string_view key) const {
    if (const auto found = find(key)) return *found;
    lines_.fail("the dictionary has no key " + excerpt(key) +
                ", or a quote or a bracket in it is not closed");
  }

  const LineReader& lines_;
  std::array<std::string_view, Fields> fields_;
  std::string_view dictionary_;
};

}  // namespace semspace::detail
