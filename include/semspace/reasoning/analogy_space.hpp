#pragma once

#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/mix.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/network/feature.hpp>
#include <semspace/reasoning/explain.hpp>
#include <semspace/reasoning/new_concept.hpp>
#include <semspace/reasoning/views.hpp>
#include <semspace/space/product_view.hpp>
#include <semspace/svd/result.hpp>

namespace semspace {

/// How a matrix of known facts becomes predictions. The defaults are Divisi2's.
struct Recipe {
  int axes = 100;

  /// A weight w becomes sign(w) |w|^p. Below 1, much-repeated facts count for less.
  double weight_power = 1;

  /// Whether `normalize_all` comes before the SVD.
  bool normalize = true;

  /// Predictions are U S^p V'. Above 1 the weak axes fade, so more of them can be kept before
  /// they merely repeat what is known.
  double axis_power = 1;
};

namespace detail {

/// Checks the recipe, and applies its weight power.
template <Sparse M>
M weight_powers(const M& known, const Recipe& recipe, int threads) {
  require_at_least("axes", recipe.axes, 1);
  if (recipe.weight_power != 0) require_positive("weight_power", recipe.weight_power);
  require_positive("axis_power", recipe.axis_power);
  if (recipe.weight_power == 1) return known;
  const auto raise = [power = recipe.weight_power](double w) {
    if (w == 0 || !std::isfinite(w)) return w;
    // The root, which is the recommended power, is many times faster than `pow`.
    return std::copysign(power == 0.5 ? std::sqrt(std::abs(w)) : std::pow(std::abs(w), power), w);
  };
  return {known.row_labels(), known.col_labels(),
          map_values<ScalarOf<M>>(threads, raise, known.values())};
}

}  // namespace detail

/// The matrix whose SVD the recipe takes. 0 threads is every core.
template <Sparse M>
M prepare(const M& known, const Recipe& recipe, int threads = 0) {
  const M weighted = detail::weight_powers(known, recipe, threads);
  return recipe.normalize ? normalize_all(weighted, threads) : weighted;
}

/// Known facts, their SVD and the recipe between them, kept together so that every answer uses the
/// same preparation. `analogy_space` fits one. Copies share everything, const calls are safe from
/// many threads, and calls that take a label throw `UnknownLabel` if it is not held.
template <LabelType RowLabel = std::string, LabelType ColLabel = Feature, Real Scalar = double>
class AnalogySpace {
 public:
  using Matrix = SparseMatrix<RowLabel, ColLabel, Scalar>;
  using Factors = Svd<RowLabel, ColLabel, Scalar>;

  /// `factors` is the SVD of `prepare(known, recipe)`, and is cut to the recipe's axes. Throws
  /// `InvalidArgument` if its labels are not those of `known`.
  AnalogySpace(const Matrix& known, const Recipe& recipe, const Factors& factors, int threads = 0)
      : AnalogySpace(known, detail::weight_powers(known, recipe, threads), recipe, factors,
                     threads) {}

  [[nodiscard]] const Matrix& known() const noexcept { return known_; }
  [[nodiscard]] const Recipe& recipe() const noexcept { return recipe_; }
  [[nodiscard]] const Factors& factors() const noexcept { return factors_; }

  /// A score for every cell, known or not.
  [[nodiscard]] const ProductView<RowLabel, ColLabel, Scalar>& predictions() const noexcept {
    return predictions_;
  }

  /// What else may be true of `row`: its `top` passes over what is known.
  [[nodiscard]] LazyVector<ColLabel, Scalar> predict(LabelView<RowLabel> row) const {
    return new_predictions(predictions_, known_, row);
  }

  /// The row of `similarity(factors())`, whose `top` passes over `row` itself.
  [[nodiscard]] LazyVector<RowLabel, Scalar> neighbours(LabelView<RowLabel> row) const {
    return similarity(factors_).row(row).without({RowLabel(row)});
  }

  [[nodiscard]] Explanation<ColLabel> explain(LabelView<RowLabel> row,
                                              LabelView<ColLabel> col) const {
    return semspace::explain(predictions_, factors_, prepared_, row, col);
  }

  /// Takes weights as they are in `known()`, so a known concept's own features give its own
  /// answers. Throws `InvalidArgument` if none of the features is known.
  [[nodiscard]] NewConcept<RowLabel, ColLabel, Scalar> new_concept(
      const Mix<ColLabel>& features) const {
    auto row = detail::weight_powers(detail::described_row<Scalar>(features, known_.col_labels()),
                                     recipe_, 1);
    if (recipe_.normalize) {
      const double norm = row.values().coeffs().matrix().template cast<double>().stableNorm();
      const auto normalize = [&](Index, Index col, double value) {
        // A feature whose known weights are all 0 says nothing.
        const double divisor = std::sqrt(norm) * std::sqrt(col_norms_[col]);
        return divisor > 0 ? value / divisor : 0;
      };
      row = {row.row_labels(), row.col_labels(),
             detail::map_entries<Scalar>(row.values(), normalize)};
    }
    return detail::place_row(predictions_, factors_, row, features);
  }

 private:
  AnalogySpace(Matrix known, const Matrix& weighted, const Recipe& recipe, const Factors& factors,
               int threads)
      : known_(std::move(known)),
        recipe_(recipe),
        prepared_(recipe.normalize ? normalize_all(weighted, threads) : weighted),
        col_norms_(detail::norms_of<detail::Lines::cols>(weighted.values(), threads)),
        factors_(truncate(factors, recipe.axes)),
        predictions_(factors_.u, factors_.s.template cast<double>().array().pow(recipe.axis_power),
                     factors_.v) {
    if (factors.u.row_labels() != known_.row_labels() ||
        factors.v.row_labels() != known_.col_labels()) {
      throw InvalidArgument("the SVD does not have the labels of the known facts");
    }
    if (factors.col_means.size() > 0) throw InvalidArgument("a recipe's SVD cannot be centred");
  }

  Matrix known_;
  Recipe recipe_;
  Matrix prepared_;
  Eigen::VectorXd col_norms_;  // before normalising
  Factors factors_;
  ProductView<RowLabel, ColLabel, Scalar> predictions_;
};

}  // namespace semspace
