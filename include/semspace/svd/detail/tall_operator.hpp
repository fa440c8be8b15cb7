#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// How the matrix that the solver sees relates to the user's.
struct OperatorInfo {
  OperatorInfo(Index user_rows, Index user_cols)
      : rows(std::max(user_rows, user_cols)),
        cols(std::min(user_rows, user_cols)),
        transposed(user_rows < user_cols),
        entries(user_rows * user_cols) {}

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
  const double scale = std::ldexp(1.0, -exponent);
  for (Index i = 0; i < count; ++i) values[i] = static_cast<Scalar>(values[i] * scale);
}

/// The solver's view of any input: a matrix A of ordinary scale that is no wider than tall.
/// It is virtual so that the solver is compiled once for each scalar type.
///
/// Each call takes up to `max_block` vectors. Short vectors (x, y) are the rows of their panel, as
/// in the Lanczos basis. Long vectors (u) are the columns of theirs, as in the result.
template <Real Scalar>
class TallOperator {
 public:
  explicit TallOperator(const OperatorInfo& info) : info_(info) {}
  TallOperator(const TallOperator&) = delete;
  TallOperator& operator=(const TallOperator&) = delete;
  virtual ~TallOperator() = default;

  [[nodiscard]] OperatorInfo& info() { return info_; }
  [[nodiscard]] Index rows() const { return info_.rows; }
  [[nodiscard]] Index cols() const { return info_.cols; }

  /// u = A x.
  virtual void multiply(Panel<const Scalar> x, Panel<Scalar> u) = 0;

  /// y = A' u.
  virtual void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) = 0;

  /// y = A' A x.
  virtual void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) {
    const Panel<Scalar> u = between_.panel(rows(), x.rows);
    multiply(x, u);
    multiply_transposed(u, y);
  }

  /// All of A' A, if there is a faster way to it than `multiply_gram`.
  virtual std::optional<SmallMatrix> gram() { return std::nullopt; }

 private:
  OperatorInfo info_;
  Workspace<Scalar> between_;
};

}  // namespace semspace::detail
