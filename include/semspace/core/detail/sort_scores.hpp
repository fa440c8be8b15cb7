#pragma once

#include <algorithm>
#include <concepts>
#include <span>

#include <semspace/core/ranking.hpp>

namespace semspace::detail {

template <std::integral Position>
void sort_scores(std::span<Scored<Position>> entries) {
  std::sort(entries.begin(), entries.end(), ranks_before);
}

}  // namespace semspace::detail
