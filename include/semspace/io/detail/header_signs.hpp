#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/table_sample.hpp>

namespace semspace::detail {

constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

/// Whether a word of `cell` is one that headers are made of, as in "Sub-category" or "ParentName".
inline bool has_header_word(std::string_view cell) {
  constexpr std::string_view known =
      " album ancestor area artist author book boss branch brand breed broader category child "
      "children city class club code col column company concept continent country county course "
      "customer department descendant destination district division document dst employee entity "
      "family father field folder from genre genus group head hypernym hyponym id item key kind "
      "label league level location manager member mother name narrower nation node object office "
      "organisation organization parent path person place player predicate product province region "
      "rel relation role row school section sector source species src state store sub subject "
      "super supervisor synset tag tail target taxon team term title to topic town type unit user "
      "value word ";
  std::string words;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (i > 0 && is_upper(cell[i]) && is_lower(cell[i - 1])) words += ' ';
    words += is_upper(cell[i]) || is_lower(cell[i]) ? static_cast<char>(cell[i] | ' ') : ' ';
  }
  for (std::string_view rest = words; !rest.empty();) {
    const std::string word(take_word(rest));
    for (const std::string_view prefix : {"", "sub", "super"}) {
      if (word.starts_with(prefix) &&
          known.find(' ' + word.substr(prefix.size()) + ' ') < known.size())
        return true;
    }
  }
  return false;
}

/// A data frame numbers its columns from 0, with or without one of labels before them.
inline bool numbers_its_column(std::string_view cell, std::size_t at) {
  const auto number = parse_number<std::size_t>(cell);
  return number && (*number == at || *number + 1 == at);
}

/// Tells whether a row without known names is a header all the same. It is data if one of its
/// labels recurs in another row, which in most tables is known within a few rows.
class HeaderSigns {
 public:
  HeaderSigns() = default;

  /// `labels` are the places of the cells in `first` that would be read as labels.
  HeaderSigns(SampleRow first, SampleRows below, std::vector<std::size_t> labels)
      : first_(std::move(first)),
        below_(below.first(std::min<std::size_t>(below.size(), 100))),
        labels_(std::move(labels)) {
    if (std::ranges::any_of(labels_, [&](auto at) { return first_[at].empty(); })) labels_.clear();
  }

  /// Call for each of the other rows.
  template <class Cells>
  void note(const Cells& cells) {
    if (labels_.empty() || std::ranges::equal(cells, first_.cells)) return;  // Files may be joined.
    bool recurs = false;
    for (const std::size_t at : labels_) {
      const std::string_view label = at < cells.size() ? std::string_view(cells[at]) : "";
      for (const std::size_t own : labels_) recurs = recurs || label == first_[own];
      hashes_.push_back(hash_bytes(label));
    }
    if (recurs) labels_.clear();
  }

  [[nodiscard]] bool is_data() const { return labels_.empty(); }

  /// Why the row looks like a header, or nothing.
  [[nodiscard]] std::string_view sign() const {
    if (is_data() || hashes_.empty()) return {};
    const auto is_name = [&](std::size_t at) {
      return numbers_its_column(first_[at], at) ||
             (has_header_word(first_[at]) && share_below(at, has_header_word) < 0.5);
    };
    const auto has_ids = [&](auto at) {
      return is_whole(first_[at]) && share_below(at, is_whole) >= 0.5;
    };
    if (std::ranges::all_of(labels_, has_ids)) return {};
    if (std::ranges::all_of(labels_, is_name)) return "its cells read like column names";

    const auto alike = [&](std::size_t at) {
      return share_below(at, [&](auto cell) { return form_of(cell) == form_of(first_[at]); });
    };
    const auto is_coded = [&](auto at) {
      return form_of(first_[at]) <= Form::camel_case && alike(at) >= 0.5;
    };
    const auto is_above_numbers = [&](std::size_t at) {
      return !first_[at].empty() && !is_number(first_[at]) && share_below(at, is_number) == 1;
    };
    // In a row or two, a label may differ by chance, like the film 1917.
    const bool has_pattern = below_.size() >= 3;
    bool differs =
        std::ranges::all_of(labels_, is_above_numbers) ||
        (has_pattern && std::ranges::all_of(labels_, [&](auto at) { return alike(at) == 0; }));
    for (std::size_t at = 0; at < first_.cells.size() && !differs; ++at) {
      differs = (std::ranges::count(labels_, at) == 0 && is_above_numbers(at)) ||
                (has_pattern && !first_[at].empty() && !has_digit(first_[at]) &&
                 share_below(at, has_digit) == 1);
    }
    if (differs) return "its cells differ in form from those below";
    const bool is_suspect = below_.size() >= 10 || std::ranges::any_of(labels_, is_name);
    if (!is_suspect || std::ranges::any_of(labels_, is_coded) || !are_others_linked()) return {};
    return "it alone shares no label with another row";
  }

 private:
  enum class Form : std::uint8_t { with_digit, camel_case, capitals, capitalised, other };

  static bool has_digit(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }
  static bool is_whole(std::string_view cell) { return parse_number<long long>(cell).has_value(); }

  static Form form_of(std::string_view cell) {
    const auto rises = [](char a, char b) { return is_lower(a) && is_upper(b); };
    if (has_digit(cell)) return Form::with_digit;
    if (std::ranges::adjacent_find(cell, rises) != cell.end()) return Form::camel_case;
    if (!is_upper(cell[0])) return Form::other;
    return std::ranges::any_of(cell, is_lower) ? Form::capitalised : Form::capitals;
  }

  /// Of the filled cells in a column, the share that have `trait`.
  [[nodiscard]] double share_below(std::size_t at, const auto& trait) const {
    double filled = 0;
    double found = 0;
    for (const SampleRow& row : below_) {
      if (row[at].empty() || is_null_word(row[at]) || row.cells == first_.cells) continue;
      ++filled;
      if (trait(row[at])) ++found;
    }
    return found / std::max(filled, 1.0);
  }

  /// Whether each other row shares a label with a third. A lone node is no matter.
  [[nodiscard]] bool are_others_linked() const {
    std::vector<std::uint64_t> sorted = hashes_;
    std::ranges::sort(sorted);
    const auto links = [&, none = hash_bytes("")](std::uint64_t hash) {
      return hash == none || std::ranges::equal_range(sorted, hash).size() > 1;
    };
    for (std::span rest(hashes_); !rest.empty(); rest = rest.subspan(labels_.size())) {
      if (std::ranges::none_of(rest.first(labels_.size()), links)) return false;
    }
    return true;
  }

  SampleRow first_;
  SampleRows below_;
  std::vector<std::size_t> labels_;
  std::vector<std::uint64_t> hashes_;  // Of the labels of each other row.
};

}  // namespace semspace::detail
