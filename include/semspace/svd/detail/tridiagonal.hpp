#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/workspace.hpp>

// The two halves of the symmetric QR algorithm (Golub and Van Loan, section 8.3). Both keep their
// transformations instead of multiplying them out.

namespace semspace::detail {

struct Tridiagonal {
  Eigen::VectorXd diagonal;
  Eigen::VectorXd beside;  ///< Entry i joins rows i and i + 1.
};

/// For the rows of `a` in `share`: a -= u w' + w u', then product = a next. One pass does both,
/// because the matrix outgrows the cache. The vectors are zero from `size` to a whole register.
inline void update_and_multiply(Panel<double> a, Share share, Index size, const double* u,
                                const double* w, const double* next, double* product) {
  dispatch([&]<class Isa>(Isa) {
    using P = Pack<double, Isa::bytes>;
    for (Index i = share.begin; i < share.end; i += 2) {
      double* first = a.row(i);
      double* second = a.row(i + 1);
      const double u_first = u[i];
      const double w_first = w[i];
      // An odd last row has a finished one below it, which must stay as it is.
      const double u_second = i + 1 < size ? u[i + 1] : 0;
      const double w_second = i + 1 < size ? w[i + 1] : 0;
      P sum_first{};
      P sum_second{};
      for (Index j = 0; j < size; j += P::size) {
        const P us = P::load(u + j);
        const P ws = P::load(w + j);
        const P nexts = P::load(next + j);
        const P top{P::load(first + j).lanes - ws.lanes * u_first - us.lanes * w_first};
        const P bottom{P::load(second + j).lanes - ws.lanes * u_second - us.lanes * w_second};
        top.store(first + j);
        bottom.store(second + j);
        sum_first.lanes += top.lanes * nexts.lanes;
        sum_second.lanes += bottom.lanes * nexts.lanes;
      }
      product[i] = sum_first.sum();
      if (i + 1 < size) product[i + 1] = sum_second.sum();
    }
  });
}

/// Reduces the symmetric `a` by reflections I - u u', from its last row up. Each u is left in the
/// row that it cleared, before the diagonal. Rows must be padded with zeros to `max_block`.
inline Tridiagonal tridiagonalize(Panel<double> a, int threads) {
  const Index n = a.rows;
  Tridiagonal result{Eigen::VectorXd(n), Eigen::VectorXd::Zero(n)};
  Workspace<double> memory;
  const Panel<double> vectors = memory.panel(4, round_up(n, max_block));
  set_zero(vectors);
  auto all = as_eigen(vectors);
  auto u = all.row(0);
  auto w = all.row(1);
  auto next = all.row(2);
  auto product = all.row(3);

  for (Index i = n - 1; i >= 0; --i) {
    // The update by the last u and w is still owed to rows 0 to i.
    Eigen::Map<Eigen::RowVectorXd> row(a.row(i), i + 1);
    row -= u[i] * w.head(i + 1) + w[i] * u.head(i + 1);
    result.diagonal[i] = row[i];
    if (i == 0) break;

    auto reflector = row.head(i);
    const double length = std::copysign(reflector.norm(), row[i - 1]);
    result.beside[i - 1] = -length;
    row[i - 1] += length;
    const double half_square = length * row[i - 1];
    reflector *= half_square > std::numeric_limits<double>::min() ? 1 / std::sqrt(half_square) : 0;
    next.head(i) = reflector;
    next[i] = 0;

    const auto update = [&](Share share) {
      update_and_multiply(a, share, i, u.data(), w.data(), next.data(), product.data());
    };
    parallel_shares(i, threads_for(i * i / 2, threads), update, 8);
    u.head(i + 1) = next.head(i + 1);
    w.head(i) = product.head(i) - product.head(i).dot(reflector) / 2 * reflector;
    w[i] = 0;
  }
  return result;
}

/// The plane rotations that make a tridiagonal matrix diagonal, in the order they were applied.
struct Rotations {
  struct Angle {
    double cosine;
    double sine;
  };
  /// Turns rows (first, first + 1), then the next pair, up to (last - 1, last).
  struct Sweep {
    Index first;
    Index last;
  };
  std::vector<Angle> angles;
  std::vector<Sweep> sweeps;
};

/// One implicit QR step with Wilkinson's shift, which chases a bulge from `first` to `last`.
inline void chase_bulge(Tridiagonal& t, Index first, Index last, Rotations& rotations) {
  double* d = t.diagonal.data();
  double* e = t.beside.data();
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
  const Index n = t.diagonal.size();
  const double negligible = std::numeric_limits<double>::epsilon() *
                            (t.diagonal.cwiseAbs() + t.beside.cwiseAbs()).maxCoeff();
  const auto joined = [&](Index i) { return std::abs(t.beside[i - 1]) > negligible; };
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
