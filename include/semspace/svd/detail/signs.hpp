#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// The sign of each column's largest entry. Near ties go to the first, because symmetric data has
/// exact ones, which rounding would otherwise decide.
template <Real Scalar>
std::vector<Scalar> leading_signs(Panel<Scalar> u) {
  // The largest magnitudes in each band of rows, so that only one band need be read again.
  constexpr Index band = 256;
  const Index bands = (u.rows + band - 1) / band;
  std::vector<Scalar> peaks(bands * u.cols);
  for (Index i = 0; i < u.rows; ++i) {
    auto peak = as_vector(&peaks[i / band * u.cols], u.cols);
    peak = peak.cwiseMax(as_vector(u.row(i), u.cols).cwiseAbs());
  }
  std::vector<Scalar> signs(u.cols);
  for (Index j = 0; j < u.cols; ++j) {
    Scalar least = 0;
    for (Index b = 0; b < bands; ++b) least = std::max(least, peaks[b * u.cols + j]);
    least *= static_cast<Scalar>(0.999);
    Index i = 0;
    while (peaks[i / band * u.cols + j] < least) i += band;
    while (std::abs(u.row(i)[j]) < least) ++i;
    signs[j] = u.row(i)[j] < 0 ? -1 : 1;
  }
  return signs;
}

template <Real Scalar>
void apply_signs(Panel<Scalar> factor, const std::vector<Scalar>& signs, int threads) {
  if (*std::min_element(signs.begin(), signs.end()) > 0) return;
  parallel_shares(factor.rows, threads_for(factor.rows * factor.cols / 4, threads),
                  [&](Share share) {
                    for (Index i = share.begin; i < share.end; ++i) {
                      as_vector(factor.row(i), factor.cols).array() *=
                          as_vector(signs.data(), factor.cols).array();
                    }
                  });
}

}  // namespace semspace::detail
