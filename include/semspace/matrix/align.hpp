#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/matrix/vector.hpp>

// Matching by label. `reindex` puts a matrix or vector on given labels, in their order: what it
// lacks becomes zero, and what they lack is left out. Where the labels agree already, the result
// shares its values.

namespace semspace {
namespace detail {

/// How many labels stand at the same positions in both, counting from the first.
template <LabelType Label>
Index common_prefix(const LabelIndex<Label>& a, const LabelIndex<Label>& b) {
  return a == b ? a.size() : std::ranges::mismatch(a, b).in1 - a.begin();
}

/// The position in `held` of each label of `wanted`, or `nowhere`. Only the labels of the smaller
/// index are hashed, and none of a common prefix.
template <LabelType Label>
Positions match_positions(const LabelIndex<Label>& wanted, const LabelIndex<Label>& held) {
  const Index prefix = common_prefix(wanted, held);
  Positions positions(static_cast<std::size_t>(wanted.size()), nowhere);
  std::iota(positions.begin(), positions.begin() + prefix, 0);
  if (wanted.size() <= held.size()) {
    for (Index i = prefix; i < wanted.size(); ++i) {
      positions[i] = held.find(wanted[i]).value_or(nowhere);
    }
  } else {
    for (Index i = prefix; i < held.size(); ++i) {
      if (const auto place = wanted.find(held[i])) positions[*place] = i;
    }
  }
  return positions;
}

}  // namespace detail

/// The labels of `a`, then those that only `b` has. It shares a's index if that holds them all.
template <LabelType Label>
LabelIndex<Label> label_union(const LabelIndex<Label>& a, const LabelIndex<Label>& b) {
  LabelIndex<Label> all = a;
  for (Index i = detail::common_prefix(a, b); i < b.size(); ++i) all.add(b[i]);
  return all;
}

template <StoredMatrix M>
M reindex_rows(const M& a, const LabelIndex<RowOf<M>>& rows) {
  if (rows == a.row_labels()) return with_labels(a, rows, a.col_labels());
  return {rows, a.col_labels(),
          detail::gather_rows(a.values(), detail::match_positions(rows, a.row_labels()))};
}

template <StoredMatrix M>
M reindex_cols(const M& a, const LabelIndex<ColOf<M>>& cols) {
  if (cols == a.col_labels()) return with_labels(a, a.row_labels(), cols);
  return {a.row_labels(), cols,
          detail::gather_cols(a.values(), detail::match_positions(cols, a.col_labels()))};
}

template <StoredMatrix M>
M reindex(const M& a, const LabelIndex<RowOf<M>>& rows, const LabelIndex<ColOf<M>>& cols) {
  return reindex_cols(reindex_rows(a, rows), cols);
}

template <LabelType Label, Real Scalar>
Vector<Label, Scalar> reindex(const Vector<Label, Scalar>& v, const LabelIndex<Label>& labels) {
  if (labels == v.labels()) return {labels, v.values()};
  const detail::Positions positions = detail::match_positions(labels, v.labels());
  Eigen::VectorX<Scalar> values(labels.size());
  for (Index i = 0; i < values.size(); ++i) {
    values[i] = positions[i] == detail::nowhere ? 0 : v.values()[positions[i]];
  }
  return {labels, std::move(values)};
}

namespace detail {

/// The values of `v` in the order of `labels`: its own if they agree, or else a copy in `spare`.
template <LabelType Label, Real Scalar>
const Eigen::VectorX<Scalar>& values_on(const Vector<Label, Scalar>& v,
                                        const LabelIndex<Label>& labels,
                                        Vector<Label, Scalar>& spare) {
  if (labels == v.labels()) return v.values();
  spare = reindex(v, labels);
  return spare.values();
}

/// Two matrices on the union of their labels.
template <StoredMatrix M>
std::pair<M, M> on_common_labels(const M& a, const M& b) {
  std::pair<M, M> both{a, b};
  if (a.row_labels() != b.row_labels()) {
    const auto rows = label_union(a.row_labels(), b.row_labels());
    both = {reindex_rows(a, rows), reindex_rows(b, rows)};
  }
  if (a.col_labels() != b.col_labels()) {
    const auto cols = label_union(a.col_labels(), b.col_labels());
    both = {reindex_cols(both.first, cols), reindex_cols(both.second, cols)};
  }
  return both;
}

}  // namespace detail
}  // namespace semspace
