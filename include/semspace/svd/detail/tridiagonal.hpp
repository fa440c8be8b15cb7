#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/orthogonal_updates.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/workspace.hpp>

// The two halves of the symmetric QR algorithm (Golub and Van Loan, section 8.3). Both keep their
// transformations instead of multiplying them out.

namespace semspace::detail {

struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> subdiagonal;  ///< Entry i joins rows i and i + 1.
};

/// Reduces the symmetric `a` by reflections I - u u', from its last row up. Each u is left in the
/// row that it cleared, before the diagonal. Rows must be padded with zeros to `max_block`.
inline Tridiagonal tridiagonalize(Panel<double> a, int threads) {
  const Index n = a.rows;
  Tridiagonal result{std::vector<double>(n), std::vector<double>(n)};
  Workspace<double> memory;
  const Panel<double> vectors = memory.panel(4, round_up(n, max_block));
  set_zero(vectors);
  double* const u = vectors.row(0);
  double* const w = vectors.row(1);
  double* const next = vectors.row(2);
  double* const product = vectors.row(3);

  for (Index i = n - 1; i >= 0; --i) {
    // The update by the last u and w has yet to be applied to rows 0 to i.
    double* const row = a.row(i);
    add_scaled(w, -u[i], row, i + 1);
    add_scaled(u, -w[i], row, i + 1);
    result.diagonal[i] = row[i];
    if (i == 0) break;

    const double length = std::copysign(std::sqrt(dot_of(row, row, i)), row[i - 1]);
    result.subdiagonal[i - 1] = -length;
    row[i - 1] += length;
    const double half_square = length * row[i - 1];
    const bool reflects = half_square > std::numeric_limits<double>::min();
    scale(row, i, reflects ? 1 / std::sqrt(half_square) : 0);
    std::copy_n(row, i, next);
    next[i] = 0;

    const auto update = [&](Share share) {
      update_and_multiply(a, share.begin, share.end, i, u, w, next, product);
    };
    parallel_shares(i, threads_for(i * i / 2, threads), update, 8);
    std::copy_n(next, i + 1, u);
    std::copy_n(product, i, w);
    add_scaled(row, -dot_of(product, row, i) / 2, w, i);
    w[i] = 0;
  }
  return result;
}

/// One implicit QR step with Wilkinson's shift, which chases a bulge from `first` to `last`.
inline void chase_bulge(Tridiagonal& t, Index first, Index last, Rotations& rotations) {
  double* d = t.diagonal.data();
  double* e = t.subdiagonal.data();
  const double half_gap = (d[last - 1] - d[last]) / 2;
  const double square = e[last - 1] * e[last - 1];
  const double root = std::copysign(std::sqrt(half_gap * half_gap + square), half_gap);
  double x = d[first] - (d[last] - square / (half_gap + root));
  double bulge = e[first];
  for (Index i = first; i < last; ++i) {
    const double length = std::sqrt(x * x + bulge * bulge);
    const double c = length > 0 ? x / length : 1;
    const double s = length > 0 ? bulge / length : 0;
    if (i > first) e[i - 1] = length;
    const double turned = s * (d[i + 1] - d[i]) + 2 * c * e[i];
    d[i] += s * turned;
    d[i + 1] -= s * turned;
    x = e[i] = c * turned - e[i];
    if (i + 1 < last) {
      bulge = s * e[i + 1];
      e[i + 1] *= c;
    }
    rotations.angles.push_back({c, s});
  }
  rotations.sweeps.push_back({first, last});
}

/// Leaves the eigenvalues on `t.diagonal`, in no order.
inline Rotations diagonalize(Tridiagonal& t) {
  const Index n = std::ssize(t.diagonal);
  double norm = 0;
  for (Index i = 0; i < n; ++i) {
    norm = std::max(norm, std::abs(t.diagonal[i]) + std::abs(t.subdiagonal[i]));
  }
  const double negligible = std::numeric_limits<double>::epsilon() * norm;
  const auto joined = [&](Index i) { return std::abs(t.subdiagonal[i - 1]) > negligible; };
  Rotations rotations;
  rotations.angles.reserve(n * n + n * n / 4);
  for (Index last = n - 1; last > 0; --last) {
    while (joined(last)) {
      if (std::ssize(rotations.sweeps) > 30 * n) throw ConvergenceError("the QR algorithm stalled");
      Index first = last - 1;
      while (first > 0 && joined(first)) --first;
      chase_bulge(t, first, last, rotations);
    }
  }
  return rotations;
}

}  // namespace semspace::detail
