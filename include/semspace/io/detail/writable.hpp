#pragma once

#include <algorithm>
#include <concepts>
#include <string>
#include <string_view>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/io/limits.hpp>

// What writers check before they write anything.
namespace semspace::detail {

[[noreturn]] inline void refuse_label(std::string_view label, std::string_view cause) {
  throw InvalidArgument("cannot write the label " + excerpt(label) + ": " + std::string(cause));
}

inline void require_utf8(std::string_view label) {
  if (find_invalid_utf8(label) != std::string_view::npos) refuse_label(label, "it is not UTF-8");
}

/// The labels as text that fits on one line, after `adapt(text)` has changed or refused each.
/// Throws `InvalidArgument` if two would read the same.
template <LabelType Label, std::invocable<std::string&> Adapt>
LabelIndex<std::string> writable_labels(const LabelIndex<Label>& labels, const Adapt& adapt) {
  std::string text;
  const auto prepare = [&](const Label& label) {
    if constexpr (std::same_as<Label, std::string>) {
      text = label;
    } else {
      text = label_text(label);
    }
    if (trim_front(text).empty()) refuse_label(text, "it is blank");
    if (text.size() > max_label_bytes) refuse_label(text, "it is too long");
    if (std::ranges::any_of(text, [](char c) { return c == '\n' || c == '\r' || c == '\0'; })) {
      refuse_label(text, "it holds a line break or a NUL");
    }
    adapt(text);
  };
  if constexpr (std::same_as<Label, std::string>) {
    const auto stays = [&](const std::string& label) {
      prepare(label);
      return text == label;
    };
    if (std::ranges::all_of(labels, stays)) return labels;
  }
  LabelIndex<std::string> texts;
  texts.reserve(labels.size());
  for (const Label& label : labels) {
    prepare(label);
    const Index next = texts.size();
    if (texts.add(text) != next) refuse_label(text, "two labels would be written so");
  }
  return texts;
}

/// Only NaN and infinity survive a product with 0. Unlike Eigen's `allFinite`, this is vectorised.
template <class Values>
bool all_finite(const Values& values) {
  return values.size() == 0 || (values * typename Values::Scalar{0}).sum() == 0;
}

/// `values` is a dense or sparse Eigen matrix with a row for each label.
template <LabelType Label, class Values>
void require_finite_rows(const LabelIndex<Label>& labels, const Values& values) {
  for (Index row = 0; row < values.rows(); ++row) {
    if (!all_finite(values.row(row))) {
      throw InvalidArgument("cannot write the row " + excerpt(label_text(labels[row])) +
                            ": it holds NaN or infinity");
    }
  }
}

}  // namespace semspace::detail
