#pragma once

#include <cmath>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/detail/workspace.hpp>
#include <semspace/svd/linear_operator.hpp>

namespace semspace::detail {

/// Transposes and scales a user's operator, which must outlive it, and checks what that returns.
template <LinearOperator Operator, Real Scalar = typename Operator::Scalar>
class CustomOperator final : public TallOperator<Scalar> {
 public:
  explicit CustomOperator(const Operator& a)
      : TallOperator<Scalar>({static_cast<Index>(a.rows()), static_cast<Index>(a.cols())}), a_(a) {
    // The entries are hidden, so their scale is read from one product.
    Random random(0);
    input_.resize(this->cols(), 1);
    for (Scalar& x : input_.reshaped()) x = static_cast<Scalar>(random.normal());
    input_.normalize();
    apply(false);
    OperatorInfo& info = this->info();
    info.exponent = scale_exponent(output_.cwiseAbs().maxCoeff());
    if constexpr (requires { a.squared_norm(); }) {
      info.squared_norm = std::ldexp(static_cast<double>(a.squared_norm()), -2 * info.exponent);
    }
    if constexpr (requires { a.entry_count(); }) info.entries = static_cast<Index>(a.entry_count());
  }

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) override {
    take_input(x);
    apply(false);
    copy_panel(panel_of(output_), u);
  }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) override {
    input_.resize(u.rows, u.cols);
    copy_panel(u, panel_of(input_));
    apply(true);
    copy_transposed(panel_of(output_), y);
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) override {
    if constexpr (requires { a_.multiply_gram(input_, output_); }) {
      // Nothing can be scaled between the two halves, so an extreme scale takes them one by one.
      if (!this->info().transposed && std::abs(this->info().exponent) <= 16) {
        take_input(x);
        output_.setZero(this->cols(), x.rows);
        a_.multiply_gram(input_, output_);
        check_and_scale(this->cols(), 2 * this->info().exponent);
        copy_transposed(panel_of(output_), y);
        return;
      }
    }
    TallOperator<Scalar>::multiply_gram(x, y);
  }

 private:
  void take_input(Panel<const Scalar> x) {
    input_.resize(x.cols, x.rows);
    copy_transposed(x, panel_of(input_));
  }

  void apply(bool transposed) {
    const Index rows = transposed ? this->cols() : this->rows();
    output_.setZero(rows, input_.cols());
    if (transposed == this->info().transposed) {
      a_.multiply(input_, output_);
    } else {
      a_.multiply_transposed(input_, output_);
    }
    check_and_scale(rows, this->info().exponent);
  }

  void check_and_scale(Index rows, int exponent) {
    require_count("rows in the operator's product", output_.rows(), rows);
    require_count("columns in the operator's product", output_.cols(), input_.cols());
    // Unlike allFinite, this is vectorised.
    if ((output_.array() * 0).sum() != 0)
      throw InvalidArgument("the operator gave a NaN or infinite product");
    scale_down(output_.data(), output_.size(), exponent);
  }

  const Operator& a_;
  DenseValues<Scalar> input_;
  DenseValues<Scalar> output_;
};

}  // namespace semspace::detail
