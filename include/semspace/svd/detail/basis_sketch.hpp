#pragma once

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// A few random combinations of a growing basis. A vector's dot product with one of them is about
/// the length of its projection on the whole basis.
template <Real Scalar>
class BasisSketch {
 public:
  explicit BasisSketch(const RowVectors<Scalar>& like)
      : sums_(RowVectors<Scalar>::allocate(memory_, 4, like.length, like.threads)) {}

  BasisSketch(const BasisSketch&) = delete;
  BasisSketch& operator=(const BasisSketch&) = delete;

  /// For a basis that has changed other than by growing.
  void reset() { covered_ = 0; }

  /// An estimate of the longest projection of one of `vectors` on the orthonormal `basis`.
  double largest_component(const RowVectors<Scalar>& vectors, const RowVectors<Scalar>& basis,
                           Random& random) {
    if (covered_ == 0) sums_.clear();
    DenseValues<Scalar> weights = zero_matrix<Scalar>(sums_.count(), basis.count() - covered_);
    add_noise(panel_of(weights), 1, random);
    sums_.add_combinations(panel_of(weights), basis.range(covered_, weights.cols()));
    covered_ = basis.count();
    const SmallMatrix dots = vectors.dots(sums_);
    return largest_magnitude(dots.data(), dots.size());
  }

 private:
  Workspace<Scalar> memory_;
  RowVectors<Scalar> sums_;
  Index covered_ = 0;
};

}  // namespace semspace::detail
