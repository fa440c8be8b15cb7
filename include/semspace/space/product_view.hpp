#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/mix.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/space/detail/arguments.hpp>
#include <semspace/space/detail/factor.hpp>
#include <semspace/space/detail/query.hpp>
#include <semspace/space/detail/row_scale.hpp>
#include <semspace/space/detail/score_table.hpp>
#include <semspace/space/detail/search.hpp>
#include <semspace/space/lazy_vector.hpp>

namespace semspace {

/// What a `ProductView` adds to each of its rows and columns, by position. Either may be empty.
struct ViewShifts {
  Eigen::VectorXd rows{};
  Eigen::VectorXd cols{};
};

/// The matrix L diag(w) R', never formed: cell (i, j) is the sum over the k axes a of
/// L(i, a) w(a) R(j, a), in double, plus the shifts of row i and of column j. In a cosine view
/// the rows of L and R are first divided by their lengths.
///
/// A view shares its factors, so copies and transposes cost O(k) and none can dangle. Const calls
/// are safe from many threads. Calls that take a label throw `UnknownLabel` if it is not held.
template <LabelType RowLabel = std::string, LabelType ColLabel = RowLabel, Real Scalar = double>
class ProductView {
 public:
  using Row = LazyVector<ColLabel, Scalar>;
  using Col = LazyVector<RowLabel, Scalar>;

  ProductView() = default;

  /// Throws `InvalidArgument` if the sizes disagree, or a weight or a shift is not finite.
  ProductView(const DenseMatrix<RowLabel, Axis, Scalar>& left, Eigen::VectorXd weights,
              const DenseMatrix<ColLabel, Axis, Scalar>& right, ViewShifts shifts = {})
      : ProductView(Left::of(left, std::move(shifts.rows), "row shifts"), std::move(weights),
                    Right::of(right, std::move(shifts.cols), "column shifts"), nullptr) {
    detail::require_count("axes in the right factor", right.cols(), left.cols());
    detail::require_count("weights", weights_.size(), left.cols());
    if (!detail::is_finite_vector(weights_.data(), weights_.size())) {
      throw InvalidArgument("the weights of the axes are not finite");
    }
  }

  /// For the library's own views. `cosine` is given for a cosine view.
  ProductView(detail::Factor<RowLabel, Scalar> left, Eigen::VectorXd weights,
              detail::Factor<ColLabel, Scalar> right,
              std::shared_ptr<const detail::CosineRule> cosine)
      : left_(std::move(left)),
        right_(std::move(right)),
        weights_(std::move(weights)),
        cosine_(std::move(cosine)) {}

  [[nodiscard]] Index rows() const noexcept { return row_labels().size(); }
  [[nodiscard]] Index cols() const noexcept { return col_labels().size(); }
  [[nodiscard]] const LabelIndex<RowLabel>& row_labels() const noexcept { return left_.labels; }
  [[nodiscard]] const LabelIndex<ColLabel>& col_labels() const noexcept { return right_.labels; }

  /// L, w and R. The factors are shared, not copied.
  [[nodiscard]] DenseMatrix<RowLabel, Axis, Scalar> left() const { return left_.matrix(); }
  [[nodiscard]] const Eigen::VectorXd& weights() const noexcept { return weights_; }
  [[nodiscard]] DenseMatrix<ColLabel, Axis, Scalar> right() const { return right_.matrix(); }

  /// One cell, in O(k).
  [[nodiscard]] double operator()(LabelView<RowLabel> row, LabelView<ColLabel> col) const {
    const auto query = row_query(row_labels().position(row));
    return detail::score_of(right_.rows, query, col_labels().position(col));
  }

  /// The part of a cell that the shifts make up.
  [[nodiscard]] double shift(LabelView<RowLabel> row, LabelView<ColLabel> col) const {
    return left_.shift(row_labels().position(row)) + right_.shift(col_labels().position(col));
  }

  /// O(k), since the entries are lazy too.
  [[nodiscard]] Row row(LabelView<RowLabel> label) const {
    return {right_, row_query(row_labels().position(label))};
  }

  [[nodiscard]] Col col(LabelView<ColLabel> label) const { return transpose().row(label); }

  /// The weighted sum of some rows, as in `mix_rows({"car", "bus", {"horse", -0.5}})`.
  /// Throws `InvalidArgument` if a weight is not finite.
  [[nodiscard]] Row mix_rows(const Mix<RowLabel>& mix) const {
    return sum_rows([&](const auto& add) { detail::for_each_member(mix, row_labels(), add); });
  }

  /// The same with a weight for each label of a vector. Labels that the view lacks are skipped.
  template <Real Weight>
  [[nodiscard]] Row mix_rows(const Vector<RowLabel, Weight>& x) const {
    const bool same_labels = x.labels().shares_with(row_labels());
    return sum_rows([&](const auto& add) {
      for (Index i = 0; i < x.size(); ++i) {
        const double weight = x.values()[i];
        if (weight == 0) continue;
        const auto position = same_labels ? std::optional(i) : row_labels().find(x.labels()[i]);
        if (!position) continue;
        if (!std::isfinite(weight)) {
          throw InvalidArgument("the weight of \"" + label_text(x.labels()[i]) + "\" is " +
                                detail::number_text(weight));
        }
        add(*position, weight);
      }
    });
  }

  [[nodiscard]] Col mix_cols(const Mix<ColLabel>& mix) const { return transpose().mix_rows(mix); }

  /// The row that the view would have for one more row of L, such as a row folded into an SVD.
  /// Throws `InvalidArgument` unless `coordinates` has k finite values.
  template <Coordinates Point>
  [[nodiscard]] Row row_for(const Point& coordinates, double shift = 0) const {
    std::vector<double> point = detail::checked_vector(coordinates, axes());
    if (!std::isfinite(shift)) throw InvalidArgument("the shift is " + detail::number_text(shift));
    const auto scale = cosine_ ? cosine_->scale_of(point.data(), axes()) : detail::RowScale{};
    for (double& value : point) value *= scale.factor;
    return {right_, query_for({std::move(point), scale.divisor}, shift)};
  }

  template <Coordinates Point>
  [[nodiscard]] Col col_for(const Point& coordinates, double shift = 0) const {
    return transpose().row_for(coordinates, shift);
  }

  /// `row(label).top(n, options)` for each label, as a batch, which is several times faster.
  [[nodiscard]] std::vector<Ranking<ColLabel>> top_each(
      const std::vector<RowLabel>& labels, Index n = 10,
      const SearchOptions<ColLabel>& options = {}) const {
    const auto query_at = [&](Index i) { return row_query(row_labels().position(labels[i])); };
    return detail::top_rows_each(col_labels(), right_.rows, std::ssize(labels), query_at, n,
                                 options);
  }

  [[nodiscard]] ProductView<ColLabel, RowLabel, Scalar> transpose() const {
    return {right_, weights_, left_, cosine_};
  }

  /// The view of some rows, in the order given. It copies their part of L, and nothing else.
  [[nodiscard]] ProductView select_rows(LabelIndex<RowLabel> chosen) const {
    return {left_.select(std::move(chosen)), weights_, right_, cosine_};
  }

  [[nodiscard]] ProductView select_cols(LabelIndex<ColLabel> chosen) const {
    return {left_, weights_, right_.select(std::move(chosen)), cosine_};
  }

  /// The view of the rows whose labels `keep` accepts.
  template <std::predicate<const RowLabel&> Keep>
  [[nodiscard]] ProductView filter_rows(Keep keep) const {
    LabelIndex<RowLabel> chosen;
    for (const RowLabel& label : row_labels()) {
      if (keep(label)) chosen.add(label);
    }
    return select_rows(std::move(chosen));
  }

  template <std::predicate<const ColLabel&> Keep>
  [[nodiscard]] ProductView filter_cols(Keep keep) const {
    return transpose().filter_rows(std::move(keep)).transpose();
  }

  /// Forms every cell, in O(rows x cols) memory. They agree with single cells to rounding.
  [[nodiscard]] DenseMatrix<RowLabel, ColLabel, Scalar> to_dense(int threads = 0) const {
    std::vector<detail::LinearQuery> queries(static_cast<std::size_t>(rows()));
    for (Index i = 0; i < rows(); ++i) queries[i] = row_query(i);
    return {row_labels(), col_labels(), detail::score_table(right_.rows, queries, threads)};
  }

 private:
  using Left = detail::Factor<RowLabel, Scalar>;
  using Right = detail::Factor<ColLabel, Scalar>;

  [[nodiscard]] Index axes() const { return left_.rows.dimensions(); }

  /// The query whose scores are the cells of a row of L with this shift.
  [[nodiscard]] detail::LinearQuery query_for(detail::ScaledVector row, double shift) const {
    for (Index axis = 0; axis < axes(); ++axis) row.values[axis] *= weights_[axis];
    if (!detail::is_finite_vector(row.values.data(), axes())) {
      throw InvalidArgument("a row of a factor, times the weights, is not finite");
    }
    return {.vectors = {std::move(row)},
            .limit = cosine_ ? 1 : detail::unlimited,
            .offset = shift,
            .shifts = right_.shifts ? right_.shifts->data() : nullptr};
  }

  [[nodiscard]] detail::LinearQuery row_query(Index i) const {
    return query_for(left_.rows.row(i), left_.shift(i));
  }

  /// `members(add)` calls `add(position, weight)` for each row.
  template <class Members>
  [[nodiscard]] Row sum_rows(const Members& members) const {
    std::vector<double> sum(static_cast<std::size_t>(axes()));
    double shift = 0;
    double total_weight = 0;
    members([&](Index i, double weight) {
      left_.rows.add_row(i, weight, sum);
      shift += left_.shift(i) * weight;
      total_weight += weight;
    });
    detail::LinearQuery query = query_for({std::move(sum)}, shift);
    query.limit = detail::unlimited;  // a sum of cosines may pass 1
    query.shift_weight = total_weight;
    return {right_, std::move(query)};
  }

  Left left_;
  Right right_;
  Eigen::VectorXd weights_;
  std::shared_ptr<const detail::CosineRule> cosine_;
};

}  // namespace semspace
