#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <semspace/core/types.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/detail/workspace.hpp>

// The choices that affect how long the SVD takes, and never what it returns. They follow from
// sizes alone, not from a clock, so that results repeat.

namespace semspace::detail {

inline double knob(const char* name, double otherwise) {
  const char* text = std::getenv(name);
  return text ? std::atof(text) : otherwise;
}

struct LanczosPlan {
  LanczosPlan(const OperatorInfo& a, Index k) : length(a.cols), entries(a.entries) {
    // A wider block reads the matrix less often, but needs a larger basis to converge.
    const Index density = entries / length;
    block = k * density >= 4000 ? 16 : k * density >= 400 ? 8 : 4;
    block = knob("BLOCK", block);
    room = std::min<Index>(length, knob("RK", 5) * k + knob("R0", 64) + block);
  }

  /// Whether a basis has space to work in. If not, the problem is small or nearly full.
  [[nodiscard]] bool fits(Index k) const { return length >= 2 * k + 6 * block; }

  Index length;
  Index entries;
  Index block;  ///< Vectors for each product with the matrix.
  Index room;   ///< Vectors in memory.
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
      work_per_value = static_cast<double>(work - last_work_) / (last_missing_ - missing);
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
