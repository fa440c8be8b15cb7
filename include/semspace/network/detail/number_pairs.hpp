#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// Numbers for pairs, in order of first mention.
struct PairNumbers {
  BulkVector<int> numbers;  ///< Of the pair in each mention.
  BulkVector<int> firsts;   ///< For each number, its first mention.
};

/// Mention i is the pair (`first(i)`, `second(i)`), whose members are below the two limits.
///
/// The mentions are grouped by their first member, and a table over the second then finds the
/// repeats in each group. That takes a third of the time of hashing, and can use threads.
template <std::invocable<Index> First, std::invocable<Index> Second>
PairNumbers number_pairs(Index mentions, const First& first, Index first_limit,
                         const Second& second, Index second_limit, int threads) {
  threads = threads_for(mentions, threads);
  const auto size = static_cast<std::size_t>(mentions);
  std::vector<int> starts(static_cast<std::size_t>(first_limit) + 1);
  BulkVector<int> grouped(size);
  BulkVector<int> seconds(size);
  const auto read = [&](Share share, const auto& emit) {
    for (Index i = share.begin; i < share.end; ++i) emit(first(i), static_cast<int>(i), second(i));
  };
  counting_sort(mentions, std::span(starts), threads, read, [&](int at, int mention, int other) {
    grouped[at] = mention;
    seconds[at] = other;
  });

  // At first, each mention gets the first mention of its pair.
  PairNumbers result{BulkVector<int>(size), BulkVector<int>(size)};
  int* const numbers = result.numbers.data();
  share_rows(first_limit, running_total(starts.data()), threads, [&](Share share) {
    BulkVector<int> earliest(static_cast<std::size_t>(second_limit));
    for (Index group = share.begin; group < share.end; ++group) {
      const int begin = starts[group];
      const int end = starts[group + 1];
      for (int at = end; at-- > begin;) earliest[seconds[at]] = grouped[at];
      for (int at = begin; at < end; ++at) numbers[grouped[at]] = earliest[seconds[at]];
    }
  });
  int count = 0;
  for (int i = 0; i < mentions; ++i) {
    const int earliest = numbers[i];
    result.firsts[count] = i;
    numbers[i] = count;
    numbers[i] = numbers[earliest];
    count += static_cast<int>(earliest == i);
  }
  result.firsts.resize(static_cast<std::size_t>(count));
  return result;
}

}  // namespace semspace::detail
