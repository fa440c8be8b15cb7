#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <vector>

#include <Eigen/Core>
#include <Spectra/SymEigsSolver.h>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/cholesky_qr.hpp>
#include <semspace/svd/detail/eigenpairs.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// Spectra's implicitly restarted Lanczos method, on G with the vectors found so far projected out.

namespace semspace::detail {

/// What Spectra multiplies with: (G + shift) / unit outside the found vectors, and `excluded`
/// along them and along one extra coordinate. It uses two spare vectors of `found`.
///
/// The unit is there because Spectra's thresholds are absolute. The shift, because it asks for
/// residuals relative to each value. The extra coordinate, because it breaks down if its start is
/// an eigenvector, as for a matrix of rank one, and because it cannot return every value.
template <Real Stored>
struct DeflatedGram {
  using Scalar = double;
  static constexpr double excluded = -1.0 / 16;

  [[nodiscard]] Index rows() const { return g.cols() + 1; }
  [[nodiscard]] Index cols() const { return rows(); }

  void perform_op(const double* input, double* output) const {
    const Index n = g.cols();
    const RowVectors<Stored> x = found.spare(0, 1);
    const RowVectors<Stored> y = found.spare(1, 1);
    std::copy_n(input, n, x[0]);
    x.clear_padding();
    if (projects_input) x.project_out(found.vectors());
    problem.multiply(g, x, y);
    y.project_out(found.vectors());
    as_vector(output, n) = excluded * as_vector(input, n) +
                           (shift / unit - excluded) * as_vector(x[0], n).template cast<double>() +
                           (1 / unit) * as_vector(y[0], n).template cast<double>();
    output[n] = excluded * input[n];
  }

  /// A random unit vector outside the found ones, and 1 in the extra coordinate.
  [[nodiscard]] std::vector<double> random_start() const {
    const RowVectors<Stored> x = found.spare(0, 1);
    x.clear();
    add_noise(x.panel(), 1, problem.random);
    x.project_out(found.vectors());
    std::vector<double> start(rows(), 1);
    std::copy_n(x[0], x.length, start.data());
    scale(start.data(), x.length, 1 / norm_of(start.data(), x.length));
    return start;
  }

  SvdProblem<Stored>& problem;
  GramOperator<Stored>& g;
  const Eigenpairs<Stored>& found;
  double unit = 1;
  double shift = 0;
  bool projects_input = true;  ///< A few steps from an orthogonal start can do without.
};

/// The `wanted` largest values, each with a residual below `tolerance` (value + shift).
template <Real Stored>
class SpectraSolver : Spectra::SymEigsSolver<DeflatedGram<Stored>> {
 public:
  SpectraSolver(DeflatedGram<Stored>& op, Index wanted, Index basis_size, double tolerance,
                Index max_restarts)
      : Spectra::SymEigsSolver<DeflatedGram<Stored>>(op, wanted, std::min(basis_size, op.rows())) {
    this->init(op.random_start().data());
    this->compute(rule, max_restarts, tolerance);

    // Spectra's own `eigenvectors` ends in a product that starts OpenMP threads.
    const Spectra::TridiagEigen<double> ritz(this->m_fac.matrix_H());
    const Index size = ritz.eigenvalues().size();
    coordinates_.resize(size, size);
    for (const Index i : Spectra::argsort(rule, ritz.eigenvalues(), size)) {
      std::copy_n(&ritz.eigenvectors()(0, i), size, &coordinates_(std::ssize(values_), 0));
      values_.push_back(ritz.eigenvalues()[i] * op.unit - op.shift);
    }
  }

  [[nodiscard]] bool converged() const { return this->info() == Spectra::CompInfo::Successful; }

  /// All Ritz values, in descending order.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  /// Writes the first Ritz vectors, without the extra coordinate.
  void write_vectors(const RowVectors<Stored>& to) const {
    const Eigen::MatrixXd& basis = this->m_fac.matrix_V();
    const SmallMatrix vectors = product_of(panel_of(coordinates_).middle_rows(0, to.count()),
                                           {basis.data(), basis.cols(), to.length, basis.rows()});
    copy_panel(panel_of(vectors), to.panel());
    to.clear_padding();
  }

 private:
  static constexpr Spectra::SortRule rule = Spectra::SortRule::LargestAlge;

  std::vector<double> values_;
  SmallMatrix coordinates_;
};

/// Restarts stall on a cluster that the basis cannot hold, so a slow run begins again with a larger
/// one. Only the limit on products, which throws, ends the last run early.
template <Real Scalar>
std::unique_ptr<SpectraSolver<Scalar>> converge(DeflatedGram<Scalar>& op, Index wanted,
                                                Index basis_size, double tolerance) {
  const Index largest_basis = std::min(op.rows(), std::max(basis_size, wanted + 64));
  for (;; basis_size = std::min(3 * basis_size, largest_basis)) {
    const Index max_restarts = basis_size < largest_basis ? 40 : std::numeric_limits<int>::max();
    auto solver =
        std::make_unique<SpectraSolver<Scalar>>(op, wanted, basis_size, tolerance, max_restarts);
    if (solver->converged()) return solver;
  }
}

/// Finds up to `wanted` values. It sees one copy of a repeated value, and leaves those that are
/// lost in the rounding errors of the largest.
template <Real Scalar>
LanczosPass run_spectra(SvdProblem<Scalar>& problem, GramOperator<Scalar>& g,
                        const Eigenpairs<Scalar>& found, Index wanted) {
  constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  const Index basis_size = std::max(2 * wanted + 1, wanted + 8);
  problem.expected_products = problem.products + 3 * basis_size;

  // For any x, |G x|^2 / x'G x is at most the largest value, and usually near it.
  DeflatedGram<Scalar> op{problem, g, found};
  const std::vector<double> x = op.random_start();
  std::vector<double> unused(x.size());
  op.perform_op(x.data(), unused.data());
  const Scalar* const product = found.spare(1, 1)[0];
  const double length = norm_of(product, g.cols());
  const double cosine = dot_of(x.data(), product, g.cols()) / length;
  if (!(cosine > 0)) {  // nothing remains of G, so any vectors will do
    found.spare(0, wanted).clear();
    add_noise(found.spare(0, wanted).panel(), 1, problem.random);
    orthonormalize(found.spare(0, wanted), found.vectors(), epsilon, problem.random);
    return {std::vector<double>(wanted)};
  }
  const double estimate = length / std::max(cosine, 1 / std::sqrt(g.cols()));

  // No residual need be smaller than the rounding errors of a product.
  const double tolerance = problem.tolerance / 2;
  const double rounding =
      8 * epsilon * std::sqrt(estimate * std::max(problem.largest_value, estimate));
  op.shift = std::max(rounding, problem.allowed_residual(0) / 2) / tolerance;
  op.unit = std::max(estimate, op.shift);
  const auto solver = converge(op, wanted, basis_size, tolerance);

  const std::vector<double>& values = solver->values();
  problem.largest_value = std::max(problem.largest_value, values[0]);
  const auto is_accurate = [&](double value) {
    return value + op.shift > op.excluded * op.unit / 2 && problem.resolves(value, values[0]) &&
           tolerance * (value + op.shift) <= problem.allowed_residual(value);
  };
  Index count = 1;
  while (count < wanted && is_accurate(values[count])) ++count;
  solver->write_vectors(found.spare(0, count));
  orthonormalize(found.spare(0, count), found.vectors(), epsilon, problem.random);
  return {{values.begin(), values.begin() + count}, values[count]};
}

/// The largest value outside the `found` vectors, from a fresh start and from below. If it is no
/// more than `bound`, its residual is at most `accuracy` times that.
template <Real Scalar>
double largest_remaining(SvdProblem<Scalar>& problem, GramOperator<Scalar>& g,
                         const Eigenpairs<Scalar>& found, double bound, double accuracy) {
  const bool coarse = accuracy >= 0.1;
  DeflatedGram<Scalar> op{.problem = problem,
                          .g = g,
                          .found = found,
                          .unit = bound,
                          .shift = coarse ? bound : bound / 4,
                          .projects_input = !coarse};
  const Index basis_size = coarse ? 4 : accuracy >= 1e-5 ? 8 : 20;
  return converge(op, 1, basis_size, accuracy * bound / (bound + op.shift))->values()[0];
}

}  // namespace semspace::detail
