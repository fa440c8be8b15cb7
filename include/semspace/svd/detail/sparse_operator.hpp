#pragma once

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/svd/detail/sparse_multiplier.hpp>
#include <semspace/svd/detail/tall_operator.hpp>

namespace semspace::detail {

/// A compressed sparse matrix, which must outlive the operator. It is copied only if it is wide or
/// of unusual scale.
template <Real Scalar>
class SparseOperator final : public TallOperator<Scalar> {
 public:
  /// `largest` is the largest magnitude in `a`.
  SparseOperator(const SparseValues<Scalar>& a, double largest, int threads)
      : TallOperator<Scalar>({a.rows(), a.cols()}),
        multiplier_(prepare(a, largest, threads), threads) {}

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) override { multiplier_.multiply(x, u); }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) override {
    multiplier_.multiply_transposed(u, y);
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) override {
    multiplier_.multiply_gram(x, y);
  }

 private:
  /// Fills in the info, and returns `a` or its tall and scaled copy.
  const SparseValues<Scalar>& prepare(const SparseValues<Scalar>& a, double largest, int threads) {
    OperatorInfo& info = this->info();
    info.entries = a.nonZeros();
    info.exponent = scale_exponent(largest);
    if (info.transposed) {
      transposed(a, threads).swap(copy_);
    } else if (info.exponent != 0) {
      copy_ = a;
    }
    scale_down(copy_.valuePtr(), copy_.nonZeros(), info.exponent);
    const SparseValues<Scalar>& tall = info.transposed || info.exponent != 0 ? copy_ : a;
    info.squared_norm = tall.coeffs().template cast<double>().square().sum();
    return tall;
  }

  SparseValues<Scalar> copy_;  // before the multiplier, which may refer to it
  SparseMultiplier<Scalar> multiplier_;
};

}  // namespace semspace::detail
