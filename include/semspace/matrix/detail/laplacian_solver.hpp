#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <Eigen/Core>
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCholesky>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>

// Solves L x = b, where L is the Laplacian of a graph up to scaling, signs and a positive diagonal.
// Everything is a template, so that only a program that calls it compiles Eigen's solvers.

namespace semspace::detail {

/// Column-major, because Eigen's row-major products start OpenMP threads of their own.
template <Real Scalar>
using GraphMatrix = Eigen::SparseMatrix<Scalar, Eigen::ColMajor, Index>;

/// A breadth-first search from the first node of each connected component.
template <Real Scalar>
struct SearchForest {
  explicit SearchForest(const GraphMatrix<Scalar>& symmetric)
      : parents(symmetric.cols(), -1), roots(parents), levels(parents) {
    std::vector<Index> queue;
    for (Index root = 0; root < symmetric.cols(); ++root) {
      if (parents[root] >= 0) continue;
      parents[root] = root;
      levels[root] = std::ssize(widths);
      queue.assign(1, root);
      for (std::size_t next = 0; next < queue.size(); ++next) {
        const Index node = queue[next];
        roots[node] = root;
        widths.resize(levels[node] + 1);
        ++widths.back();
        for (typename GraphMatrix<Scalar>::InnerIterator edge(symmetric, node); edge; ++edge) {
          if (parents[edge.row()] >= 0) continue;
          parents[edge.row()] = node;
          levels[edge.row()] = levels[node] + 1;
          queue.push_back(edge.row());
        }
      }
    }
  }

  std::vector<Index> parents;  ///< Of each node. A root is its own.
  std::vector<Index> roots;    ///< Of each node.
  std::vector<Index> levels;   ///< Of each node, numbered on from one component to the next.
  std::vector<Index> widths;   ///< How many nodes each level has.
};

/// The exact factor of L's diagonal, a spanning forest, and the edges between narrow levels.
///
/// Conjugate gradients need a step for each link of a chain, and a Cholesky factor fills in where a
/// graph is well connected. So the chains and bands are factored, and the rest left to iteration.
template <Real Scalar>
class SubgraphPreconditioner : public Eigen::SimplicialLDLT<GraphMatrix<Scalar>> {
 public:
  void factor(GraphMatrix<Scalar> symmetric, const SearchForest<Scalar>& forest) {
    constexpr Index widest = 1024;  // bounds the fill for each node
    const auto narrow = [&](Index node) { return forest.widths[forest.levels[node]] <= widest; };
    symmetric.prune([&](Index i, Index j, Scalar /*value*/) {
      return i == j || forest.parents[i] == j || forest.parents[j] == i || (narrow(i) && narrow(j));
    });
    this->setShift(1e-10);  // L may be singular
    Eigen::SimplicialLDLT<GraphMatrix<Scalar>>::compute(symmetric);
  }

  /// The solver passes the whole of L here, which is not to be factored.
  template <class Matrix>
  void compute(const Matrix& /*whole*/) {}
};

/// Solves L x = b until |L x - b| < `allowed`. `lower` is L's lower triangle, with ones on the
/// diagonal. If L is singular, `null_vector` spans its null space on each connected component, and
/// x is the solution of least norm. Otherwise it is zero. Throws `ConvergenceError`.
template <Real Scalar>
Eigen::VectorX<Scalar> solve_laplacian(const GraphMatrix<Scalar>& lower,
                                       const Eigen::VectorX<Scalar>& b,
                                       const Eigen::VectorX<Scalar>& null_vector, Scalar allowed) {
  using Matrix = GraphMatrix<Scalar>;
  Eigen::VectorX<Scalar> x = Eigen::VectorX<Scalar>::Zero(b.size());
  if (b.norm() <= allowed) return x;
  const auto converges = [&](auto& solver) {
    x = solver.setTolerance(allowed / b.norm()).compute(lower).solveWithGuess(b, x);
    return solver.info() == Eigen::Success;
  };

  // Ratings and semantic networks take 20 to 200 steps, which never enter the null space.
  Eigen::ConjugateGradient<Matrix, Eigen::Lower, Eigen::IdentityPreconditioner> plain;
  if (converges(plain.setMaxIterations(500))) return x;

  const Matrix symmetric = lower.template selfadjointView<Eigen::Lower>();
  const SearchForest<Scalar> forest(symmetric);
  Eigen::ConjugateGradient<Matrix, Eigen::Lower, SubgraphPreconditioner<Scalar>> preconditioned;
  preconditioned.preconditioner().factor(symmetric, forest);
  if (!converges(preconditioned)) {
    throw ConvergenceError("the shifts of rows and columns did not converge in " +
                           number_text(preconditioned.iterations()) +
                           " steps: give a larger damping");
  }

  std::vector<Scalar> overlaps(forest.roots.size());
  std::vector<Scalar> squares(forest.roots.size());
  for (Index i = 0; i < x.size(); ++i) {
    overlaps[forest.roots[i]] += null_vector[i] * x[i];
    squares[forest.roots[i]] += null_vector[i] * null_vector[i];
  }
  for (Index i = 0; i < x.size(); ++i) {
    const Index root = forest.roots[i];
    if (squares[root] > 0) x[i] -= null_vector[i] * overlaps[root] / squares[root];
  }
  return x;
}

}  // namespace semspace::detail
