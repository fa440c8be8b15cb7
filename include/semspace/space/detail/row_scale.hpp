#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>

namespace semspace::detail {

/// A row counts as its values times `factor`, over `divisor`. The factor is 1 unless the values
/// are so small or large that their products would leave the range of a double. It is then a power
/// of two, which rounds nothing.
struct RowScale {
  double factor = 1;
  double divisor = 1;
};

/// How the length of a row is measured for a cosine.
struct CosineRule {
  std::vector<double> axis_scales{};  ///< None above 1 in size. Empty if all are 1.
  double min_length = 0;              ///< A shorter row counts as this long.

  /// What brings a row to length 1. The divisor is NaN if the row is not finite.
  template <Real Scalar>
  [[nodiscard]] RowScale scale_of(const Scalar* row, Index size) const {
    double length = norm_of(row, size);
    if (length == 0) return {};  // whatever divides a row of zeros, its cosines are 0
    const double factor = length < 1e-140 ? 0x1p600 : length > 1e140 ? 0x1p-600 : 1;
    if (factor != 1 || !axis_scales.empty()) {
      std::vector<double> scaled(row, row + size);
      for (double& value : scaled) value *= factor;
      for (std::size_t at = 0; at < axis_scales.size(); ++at) scaled[at] *= axis_scales[at];
      length = norm_of(scaled.data(), size);
    }
    if (!std::isfinite(length)) return {factor, std::nan("")};
    constexpr double shortest = 1e-150;  // so that the product of two divisors is not 0
    return {factor, length == 0 ? 1 : std::max({length, min_length * factor, shortest})};
  }

  /// `scale_of` each row. Throws `InvalidArgument`, naming its label, if one is not finite.
  template <LabelType Label, Real Scalar>
  [[nodiscard]] std::vector<RowScale> scales_of(const Label* labels, Panel<const Scalar> rows,
                                                int threads) const {
    const auto count = static_cast<std::size_t>(rows.rows);
    std::vector<RowScale> scales;
    scales.reserve(count + count / 2);  // unwritten, and saves the first new rows a copy
    scales.resize(count);
    parallel_shares(rows.rows, threads_for(rows.rows * rows.cols / 8, threads), [&](Share share) {
      for (Index i = share.begin; i < share.end; ++i) {
        scales[i] = scale_of(rows.row(i), rows.cols);
        if (!std::isnan(scales[i].divisor)) continue;
        throw InvalidArgument("the vector of \"" + label_text(labels[i]) + "\" is not finite");
      }
    });
    return scales;
  }
};

}  // namespace semspace::detail
