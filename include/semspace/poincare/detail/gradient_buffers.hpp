#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/poincare/detail/gradient.hpp>
#include <semspace/poincare/detail/points.hpp>

namespace semspace::detail {

/// Holds the gradient terms that each thread finds, sorted by the thread that will add them. So
/// each point has one writer, with neither locks nor a copy of the gradient for each thread.
class GradientBuffers {
 public:
  explicit GradientBuffers(int threads) : threads_(threads), buffers_(threads_ * threads_) {}

  void push(Index thread, const GradientTerm& term) {
    buffers_[thread * threads_ + writer_of(term.target)].terms.emplace_back() = term;
  }

  /// Adds the terms of thread 0 in the order that they came, then those of thread 1, and so on.
  void flush(Gradient& gradient, const TrainingPoints& points) {
    parallel_tasks(static_cast<Index>(threads_), static_cast<int>(threads_), [&](Index writer) {
      for (std::size_t thread = 0; thread < threads_; ++thread) {
        auto& terms = buffers_[thread * threads_ + writer].terms;
        gradient.add(terms, points);
        terms.clear();
      }
    });
  }

 private:
  // Aligned, so that two threads do not write to one cache line.
  struct alignas(128) Buffer {
    std::vector<GradientTerm> terms;
  };

  // Runs of 64 nodes, hashed to threads so that each has a share of every batch.
  [[nodiscard]] std::size_t writer_of(Node node) const {
    const std::uint32_t hash = (static_cast<std::uint32_t>(node) / 64) * 0x9e3779b9U;
    return std::uint64_t{hash} * threads_ >> 32U;
  }

  std::size_t threads_;
  std::vector<Buffer> buffers_;
};

}  // namespace semspace::detail
