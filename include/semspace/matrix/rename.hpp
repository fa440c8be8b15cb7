#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/product.hpp>
#include <semspace/matrix/stored_matrix.hpp>

// New labels from a function of the old ones. The new type may differ; any text becomes a string.

namespace semspace {
namespace detail {

template <class Result>
using LabelFor = std::conditional_t<std::convertible_to<Result, std::string_view>, std::string,
                                    std::remove_cvref_t<Result>>;

template <LabelType Label, std::invocable<const Label&> Name>
auto renamed(const LabelIndex<Label>& labels, const Name& name) {
  using NewLabel = LabelFor<std::invoke_result_t<const Name&, const Label&>>;
  std::vector<NewLabel> names;
  names.reserve(static_cast<std::size_t>(labels.size()));
  for (const Label& label : labels) names.emplace_back(name(label));
  return LabelIndex<NewLabel>(std::move(names));
}

/// Old labels by new ones, with a 1 where `name` leads from one to the other.
template <Real Scalar, LabelType Label, std::invocable<const Label&> Name>
auto grouping(const LabelIndex<Label>& labels, const Name& name) {
  LabelIndex<LabelFor<std::invoke_result_t<const Name&, const Label&>>> groups;
  std::vector<int> chosen;
  chosen.reserve(static_cast<std::size_t>(labels.size()));
  for (const Label& label : labels) chosen.push_back(static_cast<int>(groups.add(name(label))));
  auto ones = uninitialized_sparse<Scalar>(labels.size(), groups.size(), labels.size());
  std::iota(ones.outerIndexPtr(), ones.outerIndexPtr() + labels.size() + 1, 0);
  std::ranges::copy(chosen, ones.innerIndexPtr());
  std::fill_n(ones.valuePtr(), labels.size(), Scalar{1});
  return labelled(labels, groups, std::move(ones));
}

}  // namespace detail

/// Shares the values. Throws `InvalidArgument` if two rows get one name: see `merge_rows`.
template <StoredMatrix M, std::invocable<const RowOf<M>&> Name>
auto rename_rows(const M& a, const Name& name) {
  return with_labels(a, detail::renamed(a.row_labels(), name), a.col_labels());
}

/// Shares the values. Throws `InvalidArgument` if two columns get one name: see `merge_cols`.
template <StoredMatrix M, std::invocable<const ColOf<M>&> Name>
auto rename_cols(const M& a, const Name& name) {
  return with_labels(a, a.row_labels(), detail::renamed(a.col_labels(), name));
}

/// Renames rows, and adds up those that get one name. 0 threads is every core.
template <StoredMatrix M, std::invocable<const RowOf<M>&> Name>
auto merge_rows(const M& a, const Name& name, int threads = 0) {
  return product(detail::grouping<ScalarOf<M>>(a.row_labels(), name).transpose(1), a, threads);
}

/// Renames columns, and adds up those that get one name. 0 threads is every core.
template <StoredMatrix M, std::invocable<const ColOf<M>&> Name>
auto merge_cols(const M& a, const Name& name, int threads = 0) {
  return product(a, detail::grouping<ScalarOf<M>>(a.col_labels(), name), threads);
}

}  // namespace semspace
