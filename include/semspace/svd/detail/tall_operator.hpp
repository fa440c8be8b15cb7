#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/components.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// How the matrix that the solver sees relates to the user's.
struct OperatorInfo {
  OperatorInfo(Index user_rows, Index user_cols)
      : rows(std::max(user_rows, user_cols)),
        cols(std::min(user_rows, user_cols)),
        transposed(user_rows < user_cols),
        entries(user_rows * user_cols) {}

  static OperatorInfo untransposed(Index row_count, Index col_count) {
    OperatorInfo info(row_count, col_count);
    info.rows = row_count;
    info.cols = col_count;
    info.transposed = false;
    return info;
  }

  Index rows;
  Index cols;
  bool transposed;
  Index entries;     ///< A measure of what one product costs.
  int exponent = 0;  ///< The user's matrix is 2^exponent times ours.
  double squared_norm = std::numeric_limits<double>::quiet_NaN();
};

/// The power of two to divide by, so that fourth powers of the entries stay in a float's range.
/// It is 0 for ordinary sizes, which spares a copy.
inline int scale_exponent(double largest) {
  if (largest == 0 || (largest >= 0.25 && largest <= 4096)) return 0;
  return std::max(std::ilogb(largest), std::numeric_limits<double>::min_exponent);
}

/// Divides by 2^exponent, in double because that power may be out of a float's range.
template <Real Scalar>
void scale_down(Scalar* values, Index count, int exponent) {
  if (exponent == 0) return;
  const double factor = std::ldexp(1.0, -exponent);
  for (Index i = 0; i < count; ++i) values[i] = static_cast<Scalar>(values[i] * factor);
}

/// The Gram matrix G = A'A, which is all that the eigensolvers see. Operators are virtual so that
/// the solver is compiled once for each scalar type.
///
/// Each call takes up to `max_block` vectors. Short vectors (x, y) are the rows of their panel, as
/// in the Lanczos basis. Long vectors (u) are the columns of theirs, as in the result.
template <Real Scalar>
class GramOperator {
 public:
  explicit GramOperator(const OperatorInfo& info) : info_(info) {}
  GramOperator(const GramOperator&) = delete;
  GramOperator& operator=(const GramOperator&) = delete;
  virtual ~GramOperator() = default;

  [[nodiscard]] OperatorInfo& info() { return info_; }
  [[nodiscard]] Index rows() const { return info_.rows; }
  [[nodiscard]] Index cols() const { return info_.cols; }

  /// y = G x.
  virtual void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) = 0;

  /// All of G, if there is a faster way to it than `multiply_gram`.
  virtual std::optional<SmallMatrix> gram() { return std::nullopt; }

 private:
  OperatorInfo info_;
};

/// Some rows of another G and the same columns, at the cost of a product with the whole.
template <Real Scalar>
class PrincipalSubmatrix final : public GramOperator<Scalar> {
 public:
  PrincipalSubmatrix(GramOperator<Scalar>& whole, std::span<const int> kept)
      : GramOperator<Scalar>(whole.info()), whole_(whole), kept_(kept) {
    this->info().cols = std::ssize(kept);
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) override {
    const Panel<Scalar> both = memory_.panel(2 * x.rows, whole_.cols());
    const Panel<Scalar> input = both.middle_rows(0, x.rows);
    const Panel<Scalar> output = both.middle_rows(x.rows, x.rows);
    set_zero(input);
    for (Index i = 0; i < x.rows; ++i) {
      for (Index j = 0; j < x.cols; ++j) input.row(i)[kept_[j]] = x.row(i)[j];
    }
    whole_.multiply_gram(input, output);
    for (Index i = 0; i < x.rows; ++i) {
      for (Index j = 0; j < x.cols; ++j) y.row(i)[j] = output.row(i)[kept_[j]];
    }
  }

 private:
  GramOperator<Scalar>& whole_;
  std::span<const int> kept_;
  Workspace<Scalar> memory_;
};

/// The solver's view of any input: a matrix A of ordinary scale that is no wider than tall.
template <Real Scalar>
class TallOperator : public GramOperator<Scalar> {
 public:
  using GramOperator<Scalar>::GramOperator;

  /// u = A x.
  virtual void multiply(Panel<const Scalar> x, Panel<Scalar> u) = 0;

  /// y = A' u.
  virtual void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) = 0;

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) override {
    const Panel<Scalar> u = between_.panel(this->rows(), x.rows);
    multiply(x, u);
    multiply_transposed(u, y);
  }

  /// Nothing, if the entries are hidden.
  virtual std::optional<Components> components() { return std::nullopt; }

  /// The Gram matrix of `part`, whose rows must include all that have an entry in its columns.
  virtual std::unique_ptr<GramOperator<Scalar>> submatrix(Submatrix part) {
    return std::make_unique<PrincipalSubmatrix<Scalar>>(*this, part.cols);
  }

 private:
  Workspace<Scalar> between_;
};

}  // namespace semspace::detail
