#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>

namespace semspace::detail {

/// A position with its score.
template <class Entry>
concept ScoredPosition = requires(Entry entry) {
  { +entry.label } -> std::integral;
  { +entry.score } -> std::same_as<double>;
};

/// The higher score first, and of equal scores the earlier position.
inline constexpr auto ranks_before = []<ScoredPosition Entry>(const Entry& a, const Entry& b) {
  return a.score > b.score || (a.score == b.score && a.label < b.label);
};

/// Sorts by `ranks_before`; no score may be NaN. A radix sort on the scores' leading bits leaves
/// only short runs to compare, which is several times faster on a long list.
template <ScoredPosition Entry>
void sort_scores(std::span<Entry> entries) {
  if (entries.size() < 256) return std::sort(entries.begin(), entries.end(), ranks_before);

  const auto width = std::clamp<unsigned>(std::bit_width(entries.size()) - 2, 8, 11);
  const std::size_t digits = std::size_t{1} << width;
  const auto key = [&](const Entry& entry) {
    const auto bits = std::bit_cast<std::uint64_t>(entry.score + 0.0);  // -0 becomes 0
    return (bits >> 63U != 0 ? bits : bits ^ (~std::uint64_t{0} >> 1U)) >> (64 - 3 * width);
  };
  const auto counter = [&](const Entry& entry, unsigned pass) {
    return pass * digits + (key(entry) >> pass * width & (digits - 1));
  };
  std::vector<std::size_t> next(3 * digits);
  for (const Entry& entry : entries) {
#pragma GCC unroll 3
    for (unsigned pass = 0; pass < 3; ++pass) ++next[counter(entry, pass)];
  }
  const auto distribute = [&](std::span<const Entry> from, std::span<Entry> to, unsigned pass) {
    const auto own = std::span(next).subspan(pass * digits, digits);
    std::exclusive_scan(own.begin(), own.end(), own.begin(), std::size_t{0});
    for (const Entry& entry : from) to[next[counter(entry, pass)]++] = entry;
  };
  BulkVector<Entry> spare(entries.begin(), entries.end());
  distribute(spare, entries, 0);
  distribute(entries, spare, 1);
  distribute(spare, entries, 2);

  for (auto run = entries.begin(); run != entries.end();) {
    const auto end =
        std::find_if(run + 1, entries.end(), [&](const Entry& x) { return key(x) != key(*run); });
    if (!std::is_sorted(run, end, ranks_before)) std::sort(run, end, ranks_before);
    run = end;
  }
}

}  // namespace semspace::detail
