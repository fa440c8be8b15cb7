#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/vector.hpp>
#include <semspace/space/detail/arguments.hpp>
#include <semspace/space/detail/factor.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/score_table.hpp>
#include <semspace/space/detail/scores.hpp>
#include <semspace/space/detail/search.hpp>
#include <semspace/space/lazy_vector.hpp>
#include <semspace/space/query.hpp>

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
                    Right::of(right, std::move(shifts.cols), "column shifts"), std::nullopt) {
    detail::require_count("axes in the right factor", right.cols(), left.cols());
    detail::require_count("weights", weights_.size(), left.cols());
    if (!weights_.allFinite()) throw InvalidArgument("the weights of the axes are not finite");
  }

  /// For the library's own views. `lengths` is given for a cosine view.
  ProductView(detail::Factor<RowLabel, Scalar> left, Eigen::VectorXd weights,
              detail::Factor<ColLabel, Scalar> right, std::optional<detail::LengthRule> lengths)
      : left_(std::move(left)),
        right_(std::move(right)),
        weights_(std::move(weights)),
        lengths_(lengths) {}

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
    const auto question = ask_row(row_labels().position(row));
    return detail::score_of(right_.rows, question, col_labels().position(col));
  }

  /// The part of a cell that the shifts make up.
  [[nodiscard]] double shift(LabelView<RowLabel> row, LabelView<ColLabel> col) const {
    return left_.shift(row_labels().position(row)) + right_.shift(col_labels().position(col));
  }

  /// O(k), since the entries are lazy too.
  [[nodiscard]] Row row(LabelView<RowLabel> label) const {
    return {right_, ask_row(row_labels().position(label))};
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
    const detail::Positions positions = detail::match_positions(x.labels(), row_labels());
    return sum_rows([&](const auto& add) {
      for (Index i = 0; i < x.size(); ++i) {
        const double weight = x.values()[i];
        if (weight == 0 || positions[i] == detail::nowhere) continue;
        if (!std::isfinite(weight)) {
          throw InvalidArgument("the weight of \"" + label_text(x.labels()[i]) + "\" is " +
                                detail::number_text(weight));
        }
        add(positions[i], weight);
      }
    });
  }

  [[nodiscard]] Col mix_cols(const Mix<ColLabel>& mix) const { return transpose().mix_rows(mix); }

  /// The row that the view would have for one more row of L, such as a row folded into an SVD.
  /// Throws `InvalidArgument` unless `coordinates` has k finite values.
  template <Coordinates Point>
  [[nodiscard]] Row row_for(const Point& coordinates, double shift = 0) const {
    const Eigen::VectorXd point = detail::checked_vector(coordinates, weights_.size());
    if (!std::isfinite(shift)) throw InvalidArgument("the shift is " + detail::number_text(shift));
    if (!lengths_) return {right_, ask(point, 1, shift)};
    const double length = detail::length_of(point.cwiseProduct(weights_.cwiseSqrt()));
    return {right_, ask(point, lengths_->divisor(length), shift)};
  }

  template <Coordinates Point>
  [[nodiscard]] Col col_for(const Point& coordinates, double shift = 0) const {
    return transpose().row_for(coordinates, shift);
  }

  /// `row(label).top(n, options)` for each label, as a batch, which is several times faster.
  [[nodiscard]] std::vector<Ranking<ColLabel>> top_each(
      const std::vector<RowLabel>& labels, Index n,
      const SearchOptions<ColLabel>& options = {}) const {
    const auto ask_each = [&](Index i) {
      return ask_row(row_labels().position(labels[static_cast<std::size_t>(i)]));
    };
    return detail::search_each(col_labels(), right_.rows, std::ssize(labels), ask_each, n, options);
  }

  [[nodiscard]] ProductView<ColLabel, RowLabel, Scalar> transpose() const {
    return {right_, weights_, left_, lengths_};
  }

  /// The view of some rows, in the order given. It copies their part of L, and nothing else.
  [[nodiscard]] ProductView select_rows(LabelIndex<RowLabel> chosen) const {
    return {left_.select(std::move(chosen)), weights_, right_, lengths_};
  }

  [[nodiscard]] ProductView select_cols(LabelIndex<ColLabel> chosen) const {
    return {left_, weights_, right_.select(std::move(chosen)), lengths_};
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

  /// Forms every cell, in O(rows x cols) memory. It is a matrix product in `Scalar`, so they
  /// agree with single cells to the rounding of that.
  [[nodiscard]] DenseMatrix<RowLabel, ColLabel, Scalar> to_dense(int threads = 0) const {
    const auto ask_each = [&](Index i) { return ask_row(i); };
    return {row_labels(), col_labels(),
            detail::score_table(right_.rows, rows(), ask_each, threads)};
  }

 private:
  using Left = detail::Factor<RowLabel, Scalar>;
  using Right = detail::Factor<ColLabel, Scalar>;

  [[nodiscard]] detail::LinearQuestion ask(Eigen::VectorXd point, double divisor,
                                           double shift) const {
    if (divisor != 1) point /= divisor;
    point.array() *= weights_.array();
    return {.probes = {detail::Probe{std::move(point)}},
            .limit = lengths_ ? 1 : detail::unlimited,
            .offset = shift,
            .shifts = right_.shifts ? right_.shifts->data() : nullptr};
  }

  /// `members(add)` calls `add(position, weight)` for each row.
  template <class Members>
  [[nodiscard]] Row sum_rows(const Members& members) const {
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(weights_.size());
    detail::LinearQuestion question{.shift_weight = 0};
    members([&](Index i, double weight) {
      left_.rows.add_row(i, weight, sum);
      question.offset += left_.shift(i) * weight;
      question.shift_weight += weight;
    });
    question.probes[0].vector = sum.cwiseProduct(weights_);
    return {right_, std::move(question)};
  }

  [[nodiscard]] detail::LinearQuestion ask_row(Index i) const {
    return ask(left_.rows.row(i), left_.rows.divisor(i), left_.shift(i));
  }

  Left left_;
  Right right_;
  Eigen::VectorXd weights_;
  std::optional<detail::LengthRule> lengths_;
};

}  // namespace semspace
