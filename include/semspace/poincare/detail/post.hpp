#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/poincare/detail/optimizer.hpp>

namespace semspace::detail {

/// Carries springs from the thread that found them to the thread that owns their target, so that
/// each point has one writer, with neither locks nor a copy of the gradient for each thread.
class Post {
 public:
  explicit Post(int threads) : threads_(threads), boxes_(threads_ * threads_) {}

  [[gnu::always_inline]] void send(Index sender, const Spring& spring) {
    boxes_[sender * threads_ + owner_of(spring.target)].springs.push_back(spring);
  }

  /// In the order in which they were sent.
  [[nodiscard]] std::span<const Spring> between(Index sender, Index owner) const {
    return boxes_[sender * threads_ + owner].springs;
  }

  void clear() {
    for (Box& box : boxes_) box.springs.clear();
  }

 private:
  // Aligned, so that two threads do not write to one cache line.
  struct alignas(128) Box {
    std::vector<Spring> springs;
  };

  // Runs of 64 nodes, scattered over the threads so that each has a share of every batch.
  [[nodiscard, gnu::always_inline]] std::size_t owner_of(Node node) const {
    const std::uint32_t scattered = (static_cast<std::uint32_t>(node) / 64) * 0x9e3779b9U;
    return std::uint64_t{scattered} * threads_ >> 32U;
  }

  std::size_t threads_;
  std::vector<Box> boxes_;
};

}  // namespace semspace::detail
