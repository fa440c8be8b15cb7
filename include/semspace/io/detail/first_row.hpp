#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/column_names.hpp>
#include <semspace/io/table_options.hpp>

namespace semspace::detail {

/// Whether a word of `cell` is one that headers are made of, as in "Sub-category" or "ParentName".
inline bool has_header_word(std::string_view cell) {
  constexpr std::string_view known =
      " ancestor boss broader category child children class code col column concept descendant "
      "destination document dst employee entity field from genus group head hypernym hyponym id "
      "item key kind label level manager member name narrower node object parent predicate product "
      "rel relation row source species src sub subject super supervisor synset tail target taxon "
      "term to topic type user value word ";
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const std::string lower = ascii_lowercase(cell);
  for (std::size_t begin = 0, end = 1; begin < cell.size(); begin = end++) {
    if (!is_lower(lower[begin])) continue;
    while (end < cell.size() && is_lower(lower[end]) &&
           (is_lower(cell[end]) || !is_lower(cell[end - 1]))) {
      ++end;
    }
    const std::string word = lower.substr(begin, end - begin);
    for (const std::string_view prefix : {"", "sub", "super"}) {
      if (!word.starts_with(prefix)) continue;
      if (known.find(' ' + word.substr(prefix.size()) + ' ') != std::string_view::npos) return true;
    }
  }
  return false;
}

/// Watches a table that has no known header, for signs that its first row is one all the same.
/// A row that shares a label with another is data, so most tables are cleared within a few rows.
class FirstRowWatch {
 public:
  using Cells = std::span<const std::string_view>;

  /// Watches nothing.
  FirstRowWatch() = default;

  FirstRowWatch(std::span<const Column> columns, const ColumnPositions& positions)
      : watching_(true) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!positions[i]) continue;
      (columns[i].kind == CellKind::number ? numbers_ : labels_).push_back(*positions[i]);
    }
  }

  void note(Cells cells, std::size_t line) {
    if (watching_) note_row(cells, line);
  }

  [[nodiscard]] std::size_t line() const { return line_; }

  /// At the end of the table: why its first row looks like a header, or nothing.
  [[nodiscard]] std::string_view evidence() const {
    constexpr std::size_t rows_that_rule_out_chance = 10;
    if (!watching_ || sample_.empty()) return {};
    const auto names_its_column = [&](std::size_t at) { return is_column_name(at); };
    if (std::ranges::all_of(labels_, names_its_column)) return "its cells read like column names";
    if (!numbers_.empty() || shares(is_number)) return {};
    if (differs_in_form()) return "its cells differ in form from those below";
    if (shares(has_digit) || shares(has_inner_capital)) return {};
    const bool is_suspect = sample_.size() >= rows_that_rule_out_chance ||
                            std::ranges::any_of(labels_, names_its_column);
    if (is_suspect && all_others_are_linked()) return "it alone shares no label with another row";
    return {};
  }

 private:
  using Row = std::vector<std::string>;

  void note_row(Cells cells, std::size_t line) {
    constexpr std::size_t sample_rows = 100;
    if (first_.empty()) {
      first_.assign(cells.begin(), cells.end());
      line_ = line;
      watching_ = !labels_.empty() && std::ranges::all_of(labels_, [&](auto at) {
        return !cell(first_, at).empty();
      }) && (numbers_.empty() || numbers_its_columns());
      return;
    }
    if (std::ranges::equal(cells, first_)) return;  // As where two files were joined.
    for (const std::size_t at : labels_) {
      const auto label = cell(cells, at);
      for (const std::size_t first_at : labels_) watching_ = watching_ && label != first_[first_at];
      hashes_.push_back(hash_bytes(label));
    }
    if (sample_.size() < sample_rows) sample_.emplace_back(cells.begin(), cells.end());
    if (!watching_) *this = {};
  }

  static std::string_view cell(const auto& row, std::size_t at) {
    return at < row.size() ? std::string_view(row[at]) : std::string_view();
  }

  /// The share of the filled cells under the first row's cell `at` that have `trait`.
  template <std::predicate<std::string_view> Trait>
  [[nodiscard]] double share_below(std::size_t at, Trait trait) const {
    double filled = 0;
    double found = 0;
    for (const Row& row : sample_) {
      if (cell(row, at).empty()) continue;
      ++filled;
      if (trait(row[at])) ++found;
    }
    return found / std::max(filled, 1.0);
  }

  static bool is_whole(std::string_view text) { return parse_number<long long>(text).has_value(); }
  static bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }
  static bool is_capital(std::string_view text) { return text[0] >= 'A' && text[0] <= 'Z'; }

  /// As in "PartOf".
  static bool has_inner_capital(std::string_view text) {
    const auto rises = [](char a, char b) { return a >= 'a' && a <= 'z' && b >= 'A' && b <= 'Z'; };
    return std::ranges::adjacent_find(text, rises) != text.end();
  }

  /// Whether a label of the first row has `trait`, as most of those below it do.
  template <std::predicate<std::string_view> Trait>
  [[nodiscard]] bool shares(Trait trait) const {
    return std::ranges::any_of(labels_, [&](std::size_t at) {
      return trait(first_[at]) && share_below(at, trait) >= 0.5;
    });
  }

  /// A data frame numbers its columns, with or without one of labels before them.
  [[nodiscard]] bool numbers_its_columns() const {
    const auto fits = [&](std::size_t at) { return at == 0 || is_own_number(at); };
    return std::ranges::all_of(labels_, fits) &&
           std::ranges::all_of(numbers_, [&](std::size_t at) { return is_own_number(at); });
  }

  [[nodiscard]] bool is_own_number(std::size_t at) const {
    const auto number = parse_number<std::size_t>(cell(first_, at));
    return number && (*number == at || *number + 1 == at);
  }

  [[nodiscard]] bool is_column_name(std::size_t at) const {
    if (is_own_number(at)) return share_below(at, is_whole) < 0.5;
    return has_header_word(first_[at]) && share_below(at, has_header_word) < 0.5;
  }

  [[nodiscard]] bool differs_in_form() const {
    const auto stands_out = [&](std::size_t at, auto trait) {
      return !first_[at].empty() && !trait(first_[at]) && share_below(at, trait) == 1;
    };
    const auto is_above_numbers = [&](std::size_t at) { return stands_out(at, is_number); };
    if (std::ranges::all_of(labels_, is_above_numbers)) return true;
    // In a row or two, one label may well be a number by chance, like the film 1917.
    const bool has_pattern = sample_.size() >= 3;
    for (std::size_t at = 0; at < first_.size(); ++at) {
      const bool is_label = std::ranges::count(labels_, at) > 0;
      if ((has_pattern || !is_label) && is_above_numbers(at)) return true;
      if (has_pattern && stands_out(at, has_digit)) return true;
    }
    return has_pattern && std::ranges::all_of(labels_, [&](std::size_t at) {
             return is_capital(first_[at]) && share_below(at, is_capital) == 0;
           });
  }

  /// Whether each row but the first shares a label with another. A lone node is no matter.
  [[nodiscard]] bool all_others_are_linked() const {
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

  bool watching_ = false;
  std::vector<std::size_t> labels_;   // The places of the cells that are read as labels,
  std::vector<std::size_t> numbers_;  // and as numbers.
  Row first_;
  std::size_t line_ = 0;
  std::vector<Row> sample_;
  std::vector<std::uint64_t> hashes_;  // Of the labels of each later row.
};

}  // namespace semspace::detail
