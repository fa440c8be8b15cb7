#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// The eigenvalues of G that have been found, and their vectors, with spare room after those.
template <Real Scalar>
struct Eigenpairs {
  Eigenpairs(Index capacity, Index length, int threads)
      : room(RowVectors<Scalar>::allocate(memory, capacity, length, threads)) {}

  // A copy's `room` would refer to the original's memory.
  Eigenpairs(Eigenpairs&&) noexcept = default;
  Eigenpairs& operator=(Eigenpairs&&) noexcept = default;

  [[nodiscard]] Index count() const { return std::ssize(values); }
  [[nodiscard]] RowVectors<Scalar> vectors() const { return room.range(0, count()); }

  /// How many values are at least `least`.
  [[nodiscard]] Index count_from(double least) const {
    return std::count_if(values.begin(), values.end(), [&](double x) { return x >= least; });
  }

  [[nodiscard]] RowVectors<Scalar> spare(Index first, Index size) const {
    return room.range(count() + first, size);
  }

  /// Takes in `more` values, whose vectors are the first spare ones, and keeps the `k` largest.
  void merge(const std::vector<double>& more, Index k) {
    for (const double value : more) {
      values.push_back(value);
      for (Index j = count() - 1; j > 0 && values[j - 1] < values[j]; --j) {
        std::swap(values[j - 1], values[j]);
        std::swap_ranges(room[j], room[j] + room.length, room[j - 1]);
      }
    }
    values.resize(std::min(k, count()));
  }

  Workspace<Scalar> memory;
  RowVectors<Scalar> room;
  std::vector<double> values;  ///< In descending order.
};

/// What one run of a Lanczos method found. Its vectors are the first spare ones of `Eigenpairs`.
struct LanczosPass {
  std::vector<double> values;  ///< At least one, all converged, in descending order.
  double next_value = 0;       ///< An estimate, from below, of the largest that it did not return.
};

}  // namespace semspace::detail
