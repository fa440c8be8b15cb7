#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/io/detail/table_sample.hpp>
#include <semspace/io/record_reader.hpp>

namespace semspace::detail {

inline std::vector<Column> pair_columns(const TableOptions& options) {
  std::vector<Column> columns{
      {.names = {"child", "child id", "child node", "hyponym", "narrower", "subclass", "id1",
                 "source", "from", "from node id", "node", "id", "name"}},
      {.names = {"parent", "parent id", "parent node", "hypernym", "broader", "superclass", "id2",
                 "target", "to", "to node id", "ancestor", "manager id"},
       .kind = CellKind::label_or_empty,
       .refers_to = 0},
      {.names = {"weight", "score", "strength", "confidence", "probability", "similarity"},
       .kind = CellKind::number_or_empty,
       .required = false}};
  if (options.columns.size() == 2) columns.pop_back();
  return columns;
}

/// A root with such a label needs a row of its own, to show that it is meant as it is written.
inline bool may_be_misread_as_parent(std::string_view label) {
  return is_null_word(label) || label == "-1" || without_zero_decimal(label) != label;
}

/// Collects the pairs of a table of children and parents.
template <CellLabel Label>
class PairTable {
 public:
  /// A hierarchy has no use for weights, so there one may be missing.
  PairTable(RecordReader& records, bool is_hierarchy)
      : records_(records), missing_weight_(records.has(2) && !is_hierarchy ? 0 : 1) {
    const auto& layout = records.layout();
    // A database's table of nodes, with ids and further columns, may have 0 for no parent.
    const auto key = [&](std::size_t i) { return column_key(layout.header[*layout.positions[i]]); };
    describes_nodes_ = layout.width > 2 && key(0).ends_with("id") && !key(0).starts_with("child") &&
                       key(1).starts_with("parent");
    // A data frame writes the parents as 7.0 because the root's is missing.
    has_float_parents_ =
        !layout.records.empty() && std::ranges::all_of(layout.records, [&](const SampleRow& row) {
          const auto parent = row[*layout.positions[1]];
          return parse_number<long long>(row[*layout.positions[0]]) &&
                 (parent.empty() || is_null_word(parent) ||
                  (is_number(parent) && without_zero_decimal(parent) != parent));
        });
  }

  RelatedPairs<Label> read(bool trusts_weights) && {
    while (records_.next()) add_row(trusts_weights);
    refuse_lone_cells();
    settle_nulls();
    RelatedPairs<Label> pairs(std::move(labels_), std::move(arcs_), weights_);
    records_.counts().repeated = pairs.counts().repeated;
    records_.counts().dropped = pairs.counts().self_pairs + pairs.counts().zero_weight;
    return pairs;
  }

 private:
  struct NullRow {
    Node child;
    std::string parent;
    double weight;
  };

  void add_row(bool trusts_weights) {
    const auto label = records_.label<Label>(0);
    if (child_ < 0 || !(labels_[child_] == label)) {  // A node's rows usually come together.
      child_ = static_cast<Node>(labels_.add(label));
      if (child_ >= std::ssize(is_child_))
        is_child_.resize(2 * static_cast<std::size_t>(child_) + 1);
      is_child_[child_] = true;
    }
    const Node child = child_;
    const auto parent =
        has_float_parents_ ? without_zero_decimal(records_.text(1)) : records_.text(1);
    const bool has_weight = records_.has(2) && !records_.text(2).empty();
    const double weight = has_weight ? records_.number(2) : missing_weight_;
    if (is_null_word(parent) || parent == "-1" || (parent == "0" && describes_nodes_)) {
      nulls_.push_back({child, std::string(parent), weight});
    } else if (!parent.empty()) {
      if (weight <= 0 && !trusts_weights) refuse_weight();
      if constexpr (std::integral<Label>) {
        add_arc(child, records_.label<Label>(1), weight);
      } else {
        add_arc(child, parent, weight);
      }
    } else if (has_weight && ascii_lowercase(records_.text(0)) == "total") {
      records_.fail("this row looks like a sum of the others; remove it");
    } else if (!records_.reaches(1) || (!records_.has_header() && records_.counts().records == 1)) {
      lone_cells_.emplace_back(child, records_.line_number());
    }
  }

  void add_arc(Node child, LabelView<Label> parent, double weight) {
    arcs_.push_back({child, static_cast<Node>(labels_.add(parent))});
    if (records_.has(2)) weights_.push_back(std::max(weight, 0.0));
  }

  // A column called "weight" is often just an order for menus.
  [[noreturn]] void refuse_weight() const {
    const auto& layout = records_.layout();
    const ColumnPositions& at = layout.positions;
    layout.refuse("the weight in " + layout.called(*at[2]) + " is missing or not positive",
                  {{"such rows are no edges", at}, {"that column is no weight", {at[0], at[1]}}},
                  records_.line_number());
  }

  // A root's row may have lost its trailing delimiter, or stand first. Any other lone cell is a
  // damaged row or a title.
  void refuse_lone_cells() const {
    std::vector<bool> is_parent(static_cast<std::size_t>(labels_.size()));
    for (const Arc arc : arcs_) is_parent[arc.to] = true;
    for (const auto& [node, line] : lone_cells_) {
      const std::string text = label_text(labels_[node]);
      if (is_parent[node] ||
          (is_null_word(text) && std::ranges::count(nulls_, text, &NullRow::parent) > 0))
        continue;
      throw ParseError(
          records_.name(), line,
          "expected a child and a parent, found only " + excerpt(text) +
              (arcs_.empty() ? "; if rows are paths, give the mark between levels in the "
                               "path_separator option"
                             : "; if it is a title, pass over it with the skip_lines option"));
    }
  }

  // "NA" is a node if it has a row of its own, or if other parents lack one too, as "EU" may. Such
  // words as "NULL" are nodes only in the first case.
  void settle_nulls() {
    if (nulls_.empty()) return;
    is_child_.resize(static_cast<std::size_t>(labels_.size()));
    const bool lists_all = std::ranges::all_of(arcs_, [&](Arc arc) { return is_child_[arc.to]; });
    const bool has_numbers =
        ColumnValues(records_.layout().records, *records_.layout().positions[0]).are_numbers() &&
        ColumnValues(records_.layout().records, *records_.layout().positions[1]).are_numbers();
    for (const auto& [child, text, weight] : nulls_) {
      std::optional<Label> parent;
      if constexpr (std::integral<Label>) {
        parent = parse_number<Label>(text);
      } else {
        parent = text;
      }
      const auto known = parent ? labels_.find(*parent) : std::nullopt;
      const bool may_be_name = text == "-1" || text == "0" ||
                               (!has_numbers && (text == "NA" || ascii_lowercase(text) == "none"));
      if (parent && ((known && *known < std::ssize(is_child_)) || (may_be_name && !lists_all))) {
        add_arc(child, *parent, weight);
      } else {
        ++records_.counts().rewritten;
      }
    }
  }

  RecordReader& records_;
  double missing_weight_;
  bool describes_nodes_ = false;
  bool has_float_parents_ = false;
  LabelIndex<Label> labels_;
  Node child_ = -1;
  std::vector<bool> is_child_;
  std::vector<Arc> arcs_;
  std::vector<double> weights_;
  std::vector<NullRow> nulls_;
  std::vector<std::pair<Node, std::size_t>> lone_cells_;
};

/// Without a header the child comes first, unless that turns a branching tree upside down.
template <LabelType Label>
void refuse_inverted_tree(const TableLayout& layout, const RelatedPairs<Label>& pairs) {
  std::vector<bool> has_child(static_cast<std::size_t>(pairs.labels().size()));
  int forks = 0;
  bool is_deep = false;
  for (Index node = 0; node < pairs.labels().size(); ++node) {
    forks += pairs.lists()[node].size() > 1 ? 1 : 0;
    for (const Node parent : pairs.lists()[node]) {
      if (has_child[parent]) return;
      has_child[parent] = true;
      is_deep = is_deep || !pairs.lists()[parent].empty();
    }
  }
  const ColumnPositions& at = layout.positions;
  if (forks < 2 || !is_deep) return;
  layout.refuse("no node has two children, but several have two parents",
                {{"the parent comes first", {at[1], at[0]}}, {"not", {at[0], at[1]}}});
}

}  // namespace semspace::detail
