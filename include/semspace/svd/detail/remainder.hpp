#pragma once

#include <algorithm>
#include <cmath>

#include <Eigen/Core>
#include <Spectra/SymEigsSolver.h>

#include <semspace/core/types.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// For Spectra: I + G / unit, with the found vectors projected out of G. Spectra's thresholds are
/// absolute and it divides by the length of its first product, hence the unit and the shift.
template <Real Stored>
class RemainderOperator {
 public:
  using Scalar = double;

  RemainderOperator(SvdProblem<Stored>& problem, RowVectors<Stored> found, RowVectors<Stored> spare,
                    double unit)
      : problem_(problem),
        found_(found),
        x_(spare.range(0, 1)),
        y_(spare.range(1, 1)),
        unit_(unit) {
    x_.clear();
  }

  [[nodiscard]] Index rows() const { return found_.length; }
  [[nodiscard]] Index cols() const { return found_.length; }

  [[nodiscard]] Eigen::RowVectorXd random_start() const {
    add_noise(x_.panel(), 1, problem_.random);
    x_.project_out(found_);
    return as_eigen(x_.panel()).template cast<double>();
  }

  void perform_op(const double* input, double* output) const {
    const Eigen::Map<const Eigen::RowVectorXd> x(input, rows());
    as_eigen(x_.panel()) = x.template cast<Stored>();
    problem_.multiply_gram(x_, y_);
    y_.project_out(found_);
    Eigen::Map<Eigen::RowVectorXd> y(output, rows());
    y = x + as_eigen(y_.panel()).row(0).template cast<double>() * (1 / unit_);
  }

 private:
  SvdProblem<Stored>& problem_;
  RowVectors<Stored> found_;
  RowVectors<Stored> x_;
  RowVectors<Stored> y_;
  double unit_;
};

/// Whether G may have a value above `bound` outside the `found` vectors. Spectra measures the
/// largest that remains, from a fresh start, to about `accuracy` times the bound.
/// `spare` is room for two vectors.
template <Real Scalar>
bool remainder_exceeds(SvdProblem<Scalar>& problem, RowVectors<Scalar> found,
                       RowVectors<Scalar> spare, double bound, double accuracy) {
  RemainderOperator<Scalar> remainder(problem, found, spare, bound);
  const Eigen::RowVectorXd start = remainder.random_start().normalized();
  Eigen::RowVectorXd image(start.size());
  remainder.perform_op(start.data(), image.data());
  // If a random vector is an eigenvector, all that remains is one value, and Spectra would break
  // down. Its residual shows how far the others can lie.
  const double value = image.dot(start);
  const double residual = (image - value * start).norm();
  if (residual <= 1e-12 * value) return value + 100 * std::sqrt(start.size()) * residual > 2;

  const Index basis_size = accuracy >= 0.1 ? 3 : accuracy >= 0.01 ? 6 : 20;
  Spectra::SymEigsSolver<RemainderOperator<Scalar>> solver(remainder, 1,
                                                           std::min(basis_size, found.length));
  solver.init(image.data());
  constexpr Index max_restarts = 100;
  solver.compute(Spectra::SortRule::LargestAlge, max_restarts, accuracy / 2);
  return solver.info() != Spectra::CompInfo::Successful || !(solver.eigenvalues()[0] <= 2);
}

}  // namespace semspace::detail
