#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/detail/query.hpp>
#include <semspace/space/detail/row_store.hpp>

namespace semspace::detail {

/// A line for each query with the score of every row. It is a matrix product in double, a tile at
/// a time, and agrees with `score_of` to rounding.
template <Real Scalar>
DenseValues<Scalar> score_table(const RowStore<Scalar>& rows,
                                const std::vector<LinearQuery>& queries, int threads) {
  constexpr Index width = 96;     // rows of a tile, which fill whole registers
  constexpr Index height = 1024;  // its queries, which repay transposing those rows
  constexpr Index band = 32;      // queries whose products stay in the first-level cache
  const Index count = std::ssize(queries);
  const Index axes = rows.dimensions();
  std::vector<double> left;
  left.reserve(static_cast<std::size_t>(count * axes));
  for (const LinearQuery& query : queries) {
    left.insert(left.end(), query.vectors[0].values.begin(), query.vectors[0].values.end());
  }

  auto table = uninitialized_values<Scalar>(count, rows.size());
  const Index across = (rows.size() + width - 1) / width;
  const auto fill_tile = [&](Index tile) {
    const Index first = tile % across * width;
    const Index used = std::min(width, rows.size() - first);
    std::vector<double> right(static_cast<std::size_t>(axes * width));
    std::vector<double> divisors(width);
    for (Index j = 0; j < used; ++j) {
      const ScaledVector row = rows.row(first + j);
      for (Index axis = 0; axis < axes; ++axis) right[axis * width + j] = row.values[axis];
      divisors[j] = row.divisor;
    }
    std::vector<double> products;
    const Index end = std::min(count, (tile / across + 1) * height);
    for (Index top = tile / across * height; top < end; top += band) {
      const Index lines = std::min(band, end - top);
      products.assign(band * width, 0);
      add_product<double>({left.data() + top * axes, lines, axes, axes},
                          {right.data(), axes, width, width},
                          {products.data(), lines, width, width});
      for (Index i = 0; i < lines; ++i) {
        const LinearQuery& query = queries[top + i];
        for (Index j = 0; j < used; ++j) {
          const double product = products[i * width + j] / (divisors[j] * query.vectors[0].divisor);
          table(top + i, first + j) = static_cast<Scalar>(query.score(first + j, {product}));
        }
      }
    }
  };
  parallel_tasks((count + height - 1) / height * across,
                 threads_for(count * rows.scan_cost(false), threads), fill_tile);
  return table;
}

}  // namespace semspace::detail
