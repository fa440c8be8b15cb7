#pragma once

#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_row.hpp>

// Householder reflections and plane rotations: the inner loops of the dense eigensolver and SVD.

namespace semspace::detail {

/// For the rows [begin, end) of `a`: a -= u w' + w u', then product = a next. One pass does both,
/// because the matrix outgrows the cache. The vectors are zero from `size` to a whole register.
inline void update_and_multiply(Panel<double> a, Index begin, Index end, Index size,
                                const double* u, const double* w, const double* next,
                                double* product) {
  dispatch([&]<class Isa>(Isa) {
    using P = Pack<double, Isa::bytes>;
    for (Index i = begin; i < end; i += 2) {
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

/// (x, y) = (c x - s y, s x + c y), for a `size` that is a multiple of 8.
inline void rotate_pair(double* x, double* y, Index size, double c, double s) {
  dispatch([=]<class Isa>(Isa) {
    using P = Pack<double, Isa::bytes>;
    for (Index at = 0; at < size; at += P::size) {
      const P first = P::load(x + at);
      const P second = P::load(y + at);
      P{first.lanes * c - second.lanes * s}.store(x + at);
      P{first.lanes * s + second.lanes * c}.store(y + at);
    }
  });
}

/// Plane rotations of adjacent rows, in the order they were applied.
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

/// The columns that `back_transform` takes at once. A row of them stays in registers through a
/// sweep of rotations, and all of them stay in cache.
inline constexpr int back_transform_width = 16;

/// Undoes `rotations` on the columns of `z`, and then the reflections I - u u' whose u is row i of
/// `reflectors` up to the diagonal.
inline void back_transform(const Rotations& rotations, Panel<const double> reflectors,
                           Panel<double> z) {
  dispatch([&rotations, reflectors, z]<class Isa>(Isa) {
    using Row = PanelRow<double, back_transform_width, Isa::bytes>;
    const Rotations::Angle* angle = rotations.angles.data() + rotations.angles.size();
    for (auto sweep = rotations.sweeps.size(); sweep-- > 0;) {
      const auto [first, last] = rotations.sweeps[sweep];
      Row below = Row::load(z.row(last));
      for (Index i = last - 1; i >= first; --i) {
        const auto [c, s] = *--angle;
        const Row above = Row::load(z.row(i));
        above.times(s).plus(below, c).store(z.row(i + 1));
        below = above.times(c).plus(below, -s);
      }
      below.store(z.row(first));
    }
    for (Index size = 1; size < z.rows; ++size) {
      const double* u = reflectors.row(size);
      Row along{};
      for (Index i = 0; i < size; ++i) along = along.plus(Row::load(z.row(i)), -u[i]);
      for (Index i = 0; i < size; ++i) Row::load(z.row(i)).plus(along, u[i]).store(z.row(i));
    }
  });
}

}  // namespace semspace::detail
