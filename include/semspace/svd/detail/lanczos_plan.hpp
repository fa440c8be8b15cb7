#pragma once

#include <algorithm>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/detail/workspace.hpp>
#include <semspace/svd/options.hpp>

// The choices that affect how long the SVD takes, and never what it returns. They follow from
// sizes alone, not from a clock, so that results repeat.

namespace semspace::detail {

struct LanczosPlan {
  LanczosPlan(const OperatorInfo& a, Index k, SvdMethod requested, int thread_limit, bool is_float)
      : length(a.cols),
        entries(a.entries),
        block(k >= 32 && k * (entries / length) >= 4000 ? max_block : max_block / 2),
        room(2 * k + k / 4 + 4 * block + 32),
        threads(threads_for(length * room / 8, thread_limit)),
        method(requested),
        fewest_for_blocks(is_float ? 4 : std::clamp<Index>(150 * length / (entries + 1), 4, 16)) {
    const bool blocks_fit = length >= std::max(room, 4 * k + 3 * block + 24);
    if (method == SvdMethod::automatic) {
      method = k >= fewest_for_blocks ? SvdMethod::block_lanczos : SvdMethod::spectra;
    }
    if (requested != SvdMethod::spectra && !blocks_fit) method = SvdMethod::direct;
  }

  Index length;
  Index entries;
  Index block;  ///< Vectors for each product with the matrix.
  Index room;   ///< Vectors in memory. With more, orthogonalising costs more than restarts do.
  int threads;  ///< One if the basis fits a core's cache, since a second core would only move it.
  SvdMethod method;  ///< For the first pass.

  /// Fewer values are left to Spectra. A block reads the matrix once for all its vectors but needs
  /// more of them to converge, so it suits many values and a dense matrix, as a wider block does.
  /// It also suits floats, for which Spectra's basis is twice the size.
  Index fewest_for_blocks;
};

/// When to test for convergence. A test solves a dense eigenproblem, which can cost many steps, so
/// it waits until the rate at which values have been converging says that all may have.
/// Work is counted in vectors multiplied.
class CheckSchedule {
 public:
  CheckSchedule(const LanczosPlan& plan, Index wanted)
      : plan_(plan), wanted_(wanted), due_(2 * wanted + 3 * plan.block) {}

  [[nodiscard]] bool check_is_due(Index work) const { return work >= due_; }
  [[nodiscard]] Index expected_work() const { return 4 * wanted_ + 8 * plan_.block; }

  /// Takes in a failed test, and returns the work that the whole pass is now expected to take.
  Index plan_next(Index work, Index basis_size, Index missing) {
    double work_per_value = 2;
    if (missing < last_missing_) {
      work_per_value =
          static_cast<double>(work - last_work_) / static_cast<double>(last_missing_ - missing);
    }
    const auto predicted = static_cast<Index>(std::min(work_per_value, 4.0) * missing);
    due_ = work + std::max(predicted, check_cost(basis_size));
    last_work_ = work;
    last_missing_ = missing;
    return std::max(due_ + plan_.block, expected_work());
  }

 private:
  /// A test's time over a vector's, both in rough nanoseconds.
  [[nodiscard]] Index check_cost(Index basis_size) const {
    const auto size = static_cast<double>(basis_size);
    const double test = size * size * (25 + size / 30);
    const double vector = static_cast<double>(plan_.entries) / plan_.block +
                          static_cast<double>(plan_.length) * (2 + size / 40);
    return static_cast<Index>(std::min(test / vector, size / 4)) + 1;
  }

  LanczosPlan plan_;
  Index wanted_;
  Index due_;
  Index last_work_ = 0;
  Index last_missing_ = 0;
};

}  // namespace semspace::detail
