#include <Eigen/Core>

#include <semspace/core/random.hpp>
#include <semspace/kernels/panel_product.hpp>

#include "support/test.hpp"

TEMPLATE_TEST_CASE("Panel products equal Eigen's, in every shape of tail", "", float, double) {
  using Matrix = Eigen::Matrix<TestType, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using ss::detail::panel_of;
  ss::Random random(5);
  // Small integers, so that every order of summation gives exactly the same.
  const auto integers = [&](ss::Index rows, ss::Index cols) -> Matrix {
    return Matrix::NullaryExpr(rows, cols,
                               [&] { return static_cast<TestType>(random.below(7) - 3); });
  };
  for_each_instruction_set([&] {
    for (int trial = 0; trial < 30; ++trial) {
      const ss::Index rows = trial == 0 ? 300 : random.below(40);
      const ss::Index depth = trial == 1 ? 2 * 4096 + 1 : random.below(130);
      const ss::Index cols = random.below(160);
      const Matrix a = integers(rows, depth);
      const Matrix b = integers(depth, cols);
      Matrix product = integers(rows, cols + 3);
      Matrix dots = product;
      Matrix expected = product;
      expected.leftCols(cols) += a.lazyProduct(b);

      ss::detail::add_product(panel_of(a), panel_of(b), panel_of(product.leftCols(cols)));
      const Matrix transposed = b.transpose();
      ss::detail::add_dots<TestType>(panel_of(a), panel_of(transposed),
                                     panel_of(dots.leftCols(cols)));
      REQUIRE(product == expected);
      REQUIRE(dots == expected);
    }
  });
}
