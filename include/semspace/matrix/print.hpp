#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/vector.hpp>

namespace semspace {
namespace detail {

inline constexpr Index preview_rows = 10;
inline constexpr Index least_preview_cols = 5;
inline constexpr std::size_t preview_width = 100;  ///< More columns are shown while they fit this.
inline constexpr std::size_t column_gap = 2;

inline std::string preview_number(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::general, 7)
                           .ptr};
}

/// Control characters become spaces, so that a label cannot break a line or steer a terminal.
template <LabelType Label>
std::string preview_label(const Label& label) {
  std::string text = label_text(label);
  std::ranges::replace_if(text, [](unsigned char c) { return c < 0x20 || c == 0x7f; }, ' ');
  return text;
}

/// In UTF-8 code points.
inline std::size_t preview_width_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0U) != 0x80U; }));
}

/// Prints lines of equally many cells in aligned columns.
inline void print_table(std::ostream& out, const std::vector<std::vector<std::string>>& lines) {
  std::vector<std::size_t> widths(lines.empty() ? 0 : lines.front().size());
  for (const auto& line : lines) {
    for (std::size_t j = 0; j < widths.size(); ++j) {
      widths[j] = std::max(widths[j], preview_width_of(line[j]));
    }
  }
  for (const auto& line : lines) {
    std::string text;
    for (std::size_t j = 0; j < widths.size(); ++j) {
      text.append(line[j]).append(widths[j] + column_gap - preview_width_of(line[j]), ' ');
    }
    out << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
  }
}

/// Prints the top left corner of anything with labelled rows and columns.
template <LabelType RowLabel, LabelType ColLabel, std::invocable<Index, Index> CellText>
void print_preview(std::ostream& out, std::string_view title, const LabelIndex<RowLabel>& rows,
                   const LabelIndex<ColLabel>& cols, const CellText& cell_text) {
  out << title << " (" << number_text(rows.size()) << " by " << number_text(cols.size()) << ")\n";
  std::vector<std::vector<std::string>> lines(1 + std::min(rows.size(), preview_rows));
  // Adds a column, and returns its width.
  const auto add = [&](std::string heading, const auto& text) {
    std::size_t widest = 0;
    lines[0].push_back(std::move(heading));
    for (Index i = 1; i < std::ssize(lines); ++i) lines[i].push_back(text(i - 1));
    for (const auto& line : lines) widest = std::max(widest, preview_width_of(line.back()));
    return widest + column_gap;
  };
  const std::string more = "...";
  std::size_t width = more.size() + add("", [&](Index i) { return preview_label(rows[i]); });
  for (Index j = 0; j < cols.size(); ++j) {
    width += add(preview_label(cols[j]), [&](Index i) { return cell_text(i, j); });
    if (j < least_preview_cols || width <= preview_width) continue;
    for (auto& line : lines) line.back().clear();
    lines[0].back() = more;
    break;
  }
  print_table(out, lines);
  if (rows.size() > preview_rows) out << "...\n";
}

}  // namespace detail

/// The shape and the first rows and columns, with `---` where nothing is stored.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
std::ostream& operator<<(std::ostream& out, const SparseMatrix<RowLabel, ColLabel, Scalar>& m) {
  detail::print_preview(out, "SparseMatrix", m.row_labels(), m.col_labels(), [&](Index i, Index j) {
    typename SparseValues<Scalar>::InnerIterator entry(m.values(), i);
    while (entry && entry.col() < j) ++entry;
    return entry && entry.col() == j ? detail::preview_number(entry.value()) : "---";
  });
  return out;
}

/// The shape and the first rows and columns.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
std::ostream& operator<<(std::ostream& out, const DenseMatrix<RowLabel, ColLabel, Scalar>& m) {
  detail::print_preview(out, "DenseMatrix", m.row_labels(), m.col_labels(),
                        [&](Index i, Index j) { return detail::preview_number(m.values()(i, j)); });
  return out;
}

/// Every entry, a line each.
template <LabelType Label>
std::ostream& operator<<(std::ostream& out, const Ranking<Label>& ranking) {
  std::vector<std::vector<std::string>> lines;
  lines.reserve(ranking.size());
  for (const auto& [label, score] : ranking) {
    lines.push_back({detail::preview_label(label), detail::preview_number(score)});
  }
  detail::print_table(out, lines);
  return out;
}

/// The size and the first entries.
template <LabelType Label, Real Scalar>
std::ostream& operator<<(std::ostream& out, const Vector<Label, Scalar>& v) {
  Ranking<Label> first;
  for (Index i = 0; i < std::min(v.size(), detail::preview_rows); ++i) {
    first.push_back({v.labels()[i], v.values()[i]});
  }
  out << "Vector (" << detail::number_text(v.size()) << " entries)\n" << first;
  return out << (v.size() > detail::preview_rows ? "...\n" : "");
}

}  // namespace semspace
