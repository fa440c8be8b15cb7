#include <array>
#include <cstdint>
#include <utility>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/product.hpp>
#include <semspace/matrix/stack.hpp>
#include <semspace/matrix/wrap.hpp>

#include "cells.hpp"

TEST_CASE("An outer product of two 50,000-entry vectors is refused before it is formed") {
  ss::SparseMatrixBuilder<int> builder;
  for (int i = 0; i < 50'000; ++i) builder.add(i, 0, 1);
  const auto column = std::move(builder).build();
  const auto row = column.transpose();
  CHECK_THROWS_AS(column * row, ss::LimitExceeded);
  CHECK_THROWS_WITH(column * row, mentions("2147483647") && mentions("2500000000"));
  CHECK_THROWS_WITH(column * ss::reindex_rows(row, {7, 0}), mentions("2147483647"));
  CHECK((row * column)(0, 0) == 50'000);
}

TEST_CASE("Sums and stacks with too many entries are refused before any is read") {
  const auto a = hollow_matrix("a", 1'100'000'000);
  const auto b = hollow_matrix("b", 1'100'000'000);
  CHECK_THROWS_WITH(a + b, mentions("2147483647") && mentions("2200000000"));
  CHECK_THROWS_AS(a - b, ss::LimitExceeded);
  CHECK_THROWS_AS(ss::stack_rows(a, b), ss::LimitExceeded);
  CHECK_THROWS_AS(ss::stack_cols(a, b), ss::LimitExceeded);
}

TEST_CASE("Cells that several matrices may share count once towards the limit") {
  const std::array same{hollow_matrix("a", 1'100'000'000), hollow_matrix("a", 1'200'000'000)};
  CHECK_NOTHROW(ss::detail::require_union_fits<ss::SparseMatrix<>>(same));
}

TEST_CASE("A builder and a copy of a wrapped matrix refuse too many entries") {
  CHECK_THROWS_WITH(ss::SparseMatrixBuilder<>().reserve(ss::max_entries + 1),
                    mentions("2147483647"));

  // A map of 64-bit positions that only claims its entries.
  using Huge = Eigen::Map<const Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t>>;
  const std::array<std::int64_t, 2> starts{0, 3'000'000'000};
  const auto wrapped = ss::wrap(Huge(1, 1, starts[1], starts.data(), nullptr, nullptr),
                                ss::LabelIndex<>{"a"}, ss::LabelIndex<>{"x"});
  CHECK_THROWS_WITH(wrapped.copy(), mentions("2147483647"));
}
