#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/io/detail/column_names.hpp>
#include <semspace/io/detail/header_signs.hpp>
#include <semspace/io/detail/row_reader.hpp>
#include <semspace/io/limits.hpp>

// Hierarchies whose rows are paths from the root, such as "Garden > Tools > Spades".
namespace semspace::detail {

struct PathColumn {
  std::string mark;
  /// None if each cell is a level.
  std::optional<std::size_t> at;
  bool is_given = false;

  /// A '>' that nobody asked for may also be part of an arrow, a tag or a comparison.
  [[nodiscard]] bool is_path(std::string_view text) const {
    const auto has = [&](std::string_view part) { return text.find(part) < text.size(); };
    return has(mark) && (is_given || !(has("<") || has("->") || has("=>") || has(">=")));
  }

  [[nodiscard]] Index count_paths(SampleRows rows, std::size_t column) const {
    return std::ranges::count_if(rows, [&](const SampleRow& row) { return is_path(row[column]); });
  }

  template <class Cells>
  [[nodiscard]] std::vector<std::string_view> levels(const Cells& cells) const {
    std::vector<std::string_view> parts;
    if (!at) parts.assign(cells.begin(), cells.end());
    if (at && *at < cells.size()) {
      for (std::string_view rest = cells[*at]; !rest.empty();) {
        const std::size_t length = std::min(rest.find(mark), rest.size());
        parts.push_back(trim_cell(rest.substr(0, length)));
        rest.remove_prefix(std::min(length + mark.size(), rest.size()));
      }
    }
    std::erase(parts, std::string_view());
    return parts;
  }
};

/// Google's taxonomy may start each line with "212 - ", and Shopify's with "gid://... : ".
constexpr std::string_view without_line_id(std::string_view root) {
  auto rest = root;
  const auto id = take_word(rest);
  const bool has_id = (rest.starts_with(" - ") && std::ranges::all_of(id, is_digit)) ||
                      (trim(rest).starts_with(": ") && id.starts_with("gid:"));
  return has_id ? trim(trim(rest).substr(1)) : root;
}

/// With a column to each level, the first two cells repeat together, and the second implies the
/// first.
inline void refuse_levels(const RowReader& rows) {
  const SampleRows sample = rows.sample();
  if (sample.size() < 3 || sample[1].cells.size() + sample[2].cells.size() < 5) return;
  std::vector<std::pair<std::string_view, std::string_view>> tops;
  for (const SampleRow& row : sample) {
    if (!row[1].empty()) tops.emplace_back(row[0], row[1]);
  }
  std::ranges::sort(tops);
  const std::size_t repeats = std::ranges::unique(tops).size();
  const ColumnValues second(sample, 1);
  const ColumnValues third(sample.subspan(1), 2);
  if (repeats == 0 || second.size() + repeats < tops.size() || second.found_in({sample, 0}) > 0 ||
      third.size() == 0 || third.are_numbers())
    return;
  throw ParseError(
      rows.name(), sample[0].line,
      "each column may be a level, from the root down. If so, set the path_separator option to " +
          (rows.separator() == "\t" ? "tab" : excerpt(rows.separator())) +
          "; if not, set the column_numbers option to 1,2");
}

/// Names hold blanks and commas, so lines of paths are a table only if all are split alike, and not
/// as prose is.
inline bool has_several_columns(const RowReader& rows, const PathColumn& paths) {
  const SampleRow& last = rows.sample().back();
  const auto is_alike = [&](const SampleRow& row) {
    return !paths.is_path(row.text) || row.cells.size() == last.cells.size();
  };
  const bool is_plainly_table = rows.options.delimiter || rows.separator() == "\t" ||
                                is_number(last[0]) || last.text.starts_with('"') ||
                                last.text.ends_with('"');
  const bool is_prose =
      !is_plainly_table && last.text.find(std::string(rows.separator()) + ' ') < last.text.size();
  return rows.separator() != " " && last.cells.size() > 1 && !is_prose &&
         std::ranges::all_of(rows.sample(), is_alike);
}

/// Whether the caller or a header says where the parents are.
inline bool has_parent_column(const RowReader& rows, const PathColumn& paths,
                              std::span<const Column> columns) {
  const auto names_it = [&](const SampleRow& row) {
    return !paths.is_path(row.text) && row.cells.size() > 1 && match_names(columns, row.cells)[1];
  };
  return !rows.options.columns.empty() || !rows.options.column_numbers.empty() ||
         std::ranges::any_of(rows.sample().first(std::min<std::size_t>(rows.sample().size(), 3)),
                             names_it);
}

/// Where the paths are, if this is no table of pairs with `columns`.
inline std::optional<PathColumn> find_paths(RowReader& rows, std::span<const Column> columns) {
  const SampleRows sample = rows.sample();
  const std::string& given = rows.options.path_separator;
  PathColumn paths{given == "tab" ? "\t" : given, 0, !given.empty()};
  if (paths.mark == rows.separator()) return PathColumn{paths.mark, std::nullopt};
  if (sample.empty()) return {};
  if (!paths.is_given) {
    const auto has_guillemet = [](const auto& row) {
      return row.text.find(" » ") < row.text.size();
    };
    paths.mark = std::ranges::any_of(sample, has_guillemet) ? " » " : ">";
    if (has_parent_column(rows, paths, columns)) return {};
    const auto is_path = [&](const SampleRow& row) { return paths.is_path(row.text); };
    if (3 * std::ranges::count_if(sample, is_path) < std::ssize(sample)) {
      refuse_levels(rows);
      return {};
    }
  }
  if (!has_several_columns(rows, paths)) {
    rows.split_at("\n");
    return paths;
  }
  for (std::size_t at = 1; at < std::min<std::size_t>(sample.back().cells.size(), 100); ++at) {
    if (paths.count_paths(sample, at) > paths.count_paths(sample, *paths.at)) paths.at = at;
  }
  // Pairs may have paths as labels. A taxonomy lists its roots too, or has a header.
  const ColumnValues second(sample, 1);
  const bool are_pairs = (paths.at == 0U && 2 * second.found_in({sample, 0}) > second.size()) ||
                         paths.count_paths(sample, *paths.at) == std::ssize(sample);
  return paths.is_given || !are_pairs ? std::optional(paths) : std::nullopt;
}

/// A first row whose root no other row has is a header, if it reads like one.
inline bool has_path_header(const RowReader& rows, SampleRows sample, const PathColumn& paths) {
  if (rows.options.header) return *rows.options.header;
  if (sample.size() < 2) return false;
  const auto first = paths.levels(sample[0].cells);
  const auto shares_root = [&](const SampleRow& row) {
    const auto levels = paths.levels(row.cells);
    return !levels.empty() && without_line_id(levels[0]) == without_line_id(first[0]);
  };
  if (first.empty() || (first.size() > 1 && paths.at) ||
      std::ranges::any_of(sample.subspan(1), shares_root))
    return false;
  if (has_header_word(first[0])) return true;
  throw ParseError(rows.name(), sample[0].line,
                   "no other path starts at " + excerpt(first[0]) +
                       ". If this row is a header or a title, set the header option to true; if it "
                       "is data, set the header option to false");
}

/// A node is labelled by its own name, or by its whole path if another node has that name too.
inline RelatedPairs<std::string> read_paths(RowReader& rows, const PathColumn& paths) {
  constexpr std::size_t most_levels = 256;
  LabelIndex<std::pair<Node, std::string>> nodes;  // Each is its parent, or -1, and its name.
  ReadReport counts;
  SampleRows sample = rows.sample();
  for (; !sample.empty() && paths.levels(sample[0].cells).empty(); ++rows.skipped) {  // Titles.
    sample = sample.subspan(1);
    rows.next();
  }
  if (has_path_header(rows, sample, paths)) rows.next();
  for (; rows.next(); ++counts.records) {
    auto levels = paths.levels(rows.cells());
    check_limit(rows.name(), rows.line_number(), "levels in a path", levels.size(), most_levels);
    check_limit(rows.name(), rows.line_number(), "bytes in a path", rows.text().size(),
                max_label_bytes);
    if (levels.empty() || rows.spans_lines())
      rows.fail("expected a path on one line, found " + excerpt(rows.text()));
    levels[0] = without_line_id(levels[0]);
    Node node = -1;
    for (const auto name : levels) node = static_cast<Node>(nodes.add({node, std::string(name)}));
  }
  LabelIndex<std::string> names;
  std::vector<int> uses(static_cast<std::size_t>(nodes.size()));
  for (const auto& [parent, name] : nodes) ++uses[names.add(name)];
  const std::string joint = paths.mark == ">" || !paths.at ? " > " : paths.mark;
  LabelIndex<std::string> labels;
  std::vector<Arc> arcs;
  for (const auto& [parent, name] : nodes) {
    std::string label = name;
    for (Node above = uses[names.position(name)] > 1 ? parent : -1; above >= 0;
         above = nodes[above].first) {
      label.insert(0, nodes[above].second + joint);
    }
    const auto node = static_cast<Node>(labels.size());
    if (labels.add(label) != node)
      throw FileError(rows.name() + ": two nodes would be called " + excerpt(label));
    if (parent >= 0) arcs.push_back({node, parent});
  }
  counts.skipped_lines = rows.skipped;
  deliver(counts, rows.options.report);
  return {std::move(labels), std::move(arcs)};
}

}  // namespace semspace::detail
