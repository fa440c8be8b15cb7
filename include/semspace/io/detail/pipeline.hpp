#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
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
  constexpr std::size_t batch_size = 8'192;
  // Items are used again, so their strings keep their memory.
  const auto refill = [&](std::vector<Item>& batch) {
    std::size_t size = 0;
    while (size < batch_size && produce(size < batch.size() ? batch[size] : batch.emplace_back())) {
      ++size;
    }
    batch.resize(size);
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
