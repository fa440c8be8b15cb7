#pragma once

#include <limits>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/io/save/matrix.hpp>
#include <semspace/poincare/embedding.hpp>

namespace semspace {

/// One matrix: the points, and any thresholds in a last column whose label is a tag.
template <PortableLabel Label>
struct SaveTraits<PoincareEmbedding<Label>> {
  using Ball = PoincareEmbedding<Label>;
  using Matrix = typename Ball::Matrix;
  static constexpr Axis thresholds_tag = std::numeric_limits<Axis>::min();

  static std::string name() { return detail::saved_name<Label>("PoincareEmbedding"); }

  static auto parts(const Ball& ball) {
    if (ball.thresholds().empty()) return std::tuple(ball.matrix());
    LabelIndex<Axis> columns = ball.matrix().col_labels();
    columns.add(thresholds_tag);
    DenseValues<double> values(ball.size(), ball.dimensions() + 1);
    values.leftCols(ball.dimensions()) = ball.values();
    for (Index i = 0; i < ball.size(); ++i) values(i, ball.dimensions()) = ball.thresholds()[i];
    return std::tuple(Matrix(ball.labels(), std::move(columns), std::move(values)));
  }

  static Ball from_parts(const Matrix& saved) {
    const Index last = saved.cols() - 1;
    if (last < 0 || saved.col_labels()[last] != thresholds_tag) return Ball(saved);
    LabelIndex<Axis> axes = saved.col_labels();
    axes.remove(thresholds_tag);
    std::vector<double> thresholds(saved.rows());
    for (Index i = 0; i < saved.rows(); ++i) thresholds[i] = saved.values()(i, last);
    DenseValues<double> points = saved.values().leftCols(last);
    return Ball(Matrix(saved.row_labels(), std::move(axes), std::move(points)),
                std::move(thresholds));
  }
};

}  // namespace semspace
