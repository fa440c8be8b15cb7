#include <Eigen/Core>

#include <semspace/core/random.hpp>
#include <semspace/kernels/sparse_panel_product.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>

#include "support/test.hpp"

TEMPLATE_TEST_CASE("Sparse rows times a panel of any width are exact on integers", "", float,
                   double) {
  using Dense = ss::DenseValues<TestType>;
  ss::Random random(1);
  const auto digit = [&] { return static_cast<TestType>(random.below(10)); };
  Dense a = Dense::Zero(13, 1500);
  for (ss::Index row = 0; row < a.rows(); ++row) {
    for (ss::Index col = 0; col < (row < 12 ? row : a.cols()); ++col) a(row, col) = digit();
  }
  const ss::SparseValues<TestType> sparse = a.sparseView();
  for (const ss::Index width : {0, 1, 3, 4, 7, 16, 17, 40}) {
    const Dense b = Dense::NullaryExpr(a.cols(), width, digit);
    Dense expected = a.lazyProduct(b);
    expected.topRows(2).setConstant(-1);
    for_each_instruction_set([&] {
      Dense c = Dense::Constant(a.rows(), width, -1);
      ss::detail::multiply_sparse(ss::detail::sparse_panel_of(sparse, 2, a.rows()),
                                  ss::detail::panel_of(b), ss::detail::panel_of(c));
      CHECK(c == expected);
    });
  }
}
