#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// Calls `produce(item)` until it returns false, and `consume(item)` on each item in order, a batch
/// behind and on a second thread. Parsing a table and looking its labels up are each serial, but
/// can overlap. An input of one batch starts no thread.
template <std::default_initializable Item, std::predicate<Item&> Produce,
          std::invocable<const Item&> Consume>
void pipeline(int threads, const Produce& produce, const Consume& consume) {
  constexpr std::size_t batch_size = 32'768;
  const auto refill = [&](std::vector<Item>& batch) {
    batch.clear();
    for (Item item; batch.size() < batch_size && produce(item);) batch.push_back(std::move(item));
  };
  // Apart in memory, because two threads that share a cache line take turns.
  alignas(128) std::vector<Item> ready;
  alignas(128) std::vector<Item> next;
  for (refill(ready); ready.size() == batch_size; ready.swap(next)) {
    parallel_tasks(2, std::min(thread_count(threads), 2), [&](Index task) {
      if (task == 0) refill(next);
      if (task == 1) std::ranges::for_each(ready, consume);
    });
  }
  std::ranges::for_each(ready, consume);
}

}  // namespace semspace::detail
