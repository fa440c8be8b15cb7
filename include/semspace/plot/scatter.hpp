#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/plot/detail/axes.hpp>
#include <semspace/plot/detail/canvas.hpp>
#include <semspace/plot/detail/labels.hpp>
#include <semspace/plot/detail/marks.hpp>
#include <semspace/plot/options.hpp>
#include <semspace/space/embedding.hpp>

namespace semspace {
namespace detail {

/// The rows to draw, most important first: those nearest the focus if there is one.
template <LabelType Label>
std::vector<Index> choose_points(const LabelIndex<Label>& labels, const Eigen::MatrixX2d& points,
                                 const std::vector<double>& importance,
                                 const PlotOptions<Label>& options) {
  const Index focus = options.focus ? labels.position(*options.focus) : -1;
  TopN best(options.max_nodes - (focus < 0 ? 0 : 1));
  for (Index i = 0; i < labels.size(); ++i) {
    if (i == focus) continue;
    best.offer(i, focus < 0 ? importance[i] : -(points.row(i) - points.row(focus)).hypotNorm());
  }
  std::vector<Index> chosen;
  for (const auto& entry : std::move(best).ranked()) chosen.push_back(entry.label);
  std::ranges::sort(chosen, {}, [&](Index i) { return std::pair(-importance[i], i); });
  if (focus >= 0) chosen.insert(chosen.begin(), focus);
  return chosen;
}

template <LabelType Label, LabelType Col, Real Scalar>
std::string scatter(const DenseMatrix<Label, Col, Scalar>& matrix, const Col& x, const Col& y,
                    std::vector<double> default_importance, const PlotOptions<Label>& options) {
  validate(options);
  const LabelIndex<Label>& labels = matrix.row_labels();
  Eigen::MatrixX2d points(matrix.rows(), 2);
  const Index x_at = matrix.col_labels().position(x);
  const Index y_at = matrix.col_labels().position(y);
  for (Index i = 0; i < points.rows(); ++i) {
    points.row(i) << matrix.values()(i, x_at), matrix.values()(i, y_at);
    if (points.row(i).allFinite()) continue;
    throw InvalidArgument("the point of \"" + label_text(labels[i]) + "\" is not finite");
  }
  const std::vector<Index> chosen = choose_points(
      labels, points, importance_of(labels, options, std::move(default_importance)), options);

  Canvas canvas(options.size, options.size * 4 / 5, options.title);
  const auto scale_of = [&](Index axis) {
    if (chosen.empty()) return Scale(0, 0);
    const auto [low, high] =
        std::ranges::minmax(chosen, {}, [&](Index i) { return points(i, axis); });
    return Scale(points(low, axis), points(high, axis));
  };
  const auto name_of = [&](const Col& axis) {
    const std::string name = (std::is_same_v<Col, Axis> ? "axis " : "") + label_text(axis);
    return fit_text(name, 13, options.size / 2.0).text;
  };
  const Axes axes(canvas, scale_of(0), name_of(x), scale_of(1), name_of(y));
  std::vector<Mark> marks;
  marks.reserve(chosen.size());
  for (const Index i : chosen) {
    marks.push_back(styled({.at = axes.place(points(i, 0), points(i, 1)),
                            .radius = dot_radius(std::ssize(chosen)),
                            .font_size = chosen.size() > few_dots ? 12.0 : 15.0,
                            .color = std::string(plain_color)},
                           labels[i], options));
  }
  draw_marks(canvas, marks, {.frame = axes.frame(), .max_labels = options.max_labels});
  canvas.note_shown(std::ssize(marks), labels.size());
  return std::move(canvas).finish();
}

}  // namespace detail

/// An SVG picture of the rows of a matrix, such as U, by their values in columns `x` and `y`.
/// By default the longest rows are the most important. Throws `UnknownLabel`, and
/// `InvalidArgument` for a bad option or a point that is not finite.
template <LabelType Label, LabelType Col, Real Scalar>
std::string plot_scatter(const DenseMatrix<Label, Col, Scalar>& matrix, LabelView<Col> x,
                         LabelView<Col> y, const PlotOptions<Label>& options = {}) {
  std::vector<double> lengths;
  lengths.reserve(static_cast<std::size_t>(matrix.rows()));
  for (const auto row : matrix.values().rowwise()) {
    const double length = row.template cast<double>().norm();
    lengths.push_back(std::isnan(length) ? 0 : length);
  }
  return detail::scatter(matrix, Col(x), Col(y), std::move(lengths), options);
}

/// The same for an embedding, where by default the earliest labels are the most important:
/// vocabularies list their commonest words first.
template <LabelType Label, Real Scalar>
std::string plot_scatter(const Embedding<Label, Scalar>& embedding, Axis x, Axis y,
                         const PlotOptions<Label>& options = {}) {
  const std::vector<double> equal(static_cast<std::size_t>(embedding.size()));
  return detail::scatter(embedding.matrix(), x, y, equal, options);
}

}  // namespace semspace
