#pragma once

#include <string>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/print.hpp>
#include <semspace/plot/detail/axes.hpp>
#include <semspace/plot/detail/canvas.hpp>
#include <semspace/plot/detail/marks.hpp>
#include <semspace/plot/options.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {

struct SingularValuePlotOptions {
  std::string title{};
  int size = 900;  ///< The width in pixels, from 300 to 100,000.
};

/// An SVG picture of how the singular values fall, each with its value on hover. Throws
/// `InvalidArgument` for a bad size or a value that is not finite.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
std::string plot_singular_values(const Svd<RowLabel, ColLabel, Scalar>& f,
                                 const SingularValuePlotOptions& options = {}) {
  detail::require_picture_size(options.size);
  if (!f.s.allFinite()) throw InvalidArgument("the singular values are not finite");
  const Index count = f.s.size();
  detail::Canvas canvas(options.size, options.size * 3 / 5, options.title);
  const detail::Axes axes(canvas, {0, count > 1 ? static_cast<double>(count - 1) : 1, true}, "axis",
                          {0, count > 0 ? f.s[0] : 1}, "singular value");
  const auto place = [&](Index i) { return axes.place(static_cast<double>(i), f.s[i]); };

  std::string curve;
  for (Index i = 0; i < count; ++i) curve += (i == 0 ? 'M' : 'L') + detail::pixels(place(i));
  canvas.stroke(curve, detail::plain_color, 1.5);
  for (Index i = 0; i < count; ++i) {
    canvas.circle(place(i), 0.8 * detail::dot_radius(count), detail::plain_color, "none",
                  "axis " + detail::number_text(i) + ": " + detail::preview_number(f.s[i]));
  }
  return std::move(canvas).finish();
}

}  // namespace semspace
