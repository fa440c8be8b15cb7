#pragma once

#include <cmath>
#include <concepts>
#include <string>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// One member of a `Mix`.
template <LabelType Label = std::string>
struct Weighted {
  template <std::convertible_to<LabelView<Label>> Key>
  // NOLINTNEXTLINE(google-explicit-constructor): a bare label has weight 1
  Weighted(const Key& key, double times = 1)
      : label(static_cast<LabelView<Label>>(key)), weight(times) {}

  Label label;
  double weight;
};

/// A category: labels with weights, which may be negative, as in `{"king", "woman", {"man", -1}}`.
/// The weights of a repeated label add up.
template <LabelType Label = std::string>
using Mix = std::vector<Weighted<Label>>;

/// The members that `labels` holds, for where an unknown one should be skipped and not refused.
template <LabelType Label>
Mix<Label> only_known(Mix<Label> mix, const LabelIndex<Label>& labels) {
  std::erase_if(mix, [&](const Weighted<Label>& member) { return !labels.contains(member.label); });
  return mix;
}

namespace detail {

/// Calls `visit(position, weight)` for each member. Throws `UnknownLabel` and `InvalidArgument`.
template <LabelType Label, std::invocable<Index, double> Visit>
void for_each_member(const Mix<Label>& mix, const LabelIndex<Label>& labels, const Visit& visit) {
  for (const auto& [label, weight] : mix) {
    if (!std::isfinite(weight)) {
      throw InvalidArgument("the weight of \"" + label_text(label) + "\" is " +
                            number_text(weight));
    }
    visit(labels.position(label), weight);
  }
}

}  // namespace detail
}  // namespace semspace
