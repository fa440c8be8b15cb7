#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/byte_products.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/product_bounds.hpp>
#include <semspace/kernels/quantize.hpp>
#include <semspace/space/detail/quantized_index.hpp>
#include <semspace/space/detail/query.hpp>
#include <semspace/space/detail/row_store.hpp>

// Exact top-n search, under `Embedding` and the lazy views: bound every score by 8-bit products,
// then score exactly the candidates whose bound could enter the top n.

namespace semspace::detail {

/// The exact score of one row.
template <Real Scalar, SearchQuery Query>
double score_of(const RowStore<Scalar>& rows, const Query& query, Index row) {
  std::array<double, Query::terms> products{};
  for (int t = 0; t < Query::terms; ++t) products[t] = rows.product(row, query.vectors[t]);
  return query.score(row, products);
}

template <SearchQuery Query>
bool excludes(const Query& query, Index row) {
  return std::binary_search(query.excluded.begin(), query.excluded.end(), row);
}

/// The place of row `target` among those that the query does not exclude, from 1.
template <Real Scalar, SearchQuery Query>
Index rank_of(const RowStore<Scalar>& rows, const Query& query, Index target, int threads) {
  const Scored<Index> own{target, score_of(rows, query, target)};
  std::atomic<Index> place = 1;
  parallel_shares(rows.size(), threads_for(rows.scan_cost(false), threads), [&](Share share) {
    Index before = 0;
    for (Index row = share.begin; row < share.end; ++row) {
      const Scored<Index> other{row, score_of(rows, query, row)};
      before += !excludes(query, row) && ranks_before(other, own) ? 1 : 0;
    }
    place += before;
  });
  return place;
}

/// Scores every row. Blocks are the outer loop, so each comes from memory once for all queries.
template <Real Scalar, SearchQuery Query>
void scan_exactly(const RowStore<Scalar>& rows, const std::vector<Query>& queries, Share share,
                  std::span<Collector> best) {
  for (Index first = share.begin; first < share.end; first += block_rows) {
    for (std::size_t q = 0; q < queries.size(); ++q) {
      for (Index row = first; row < std::min(first + block_rows, share.end); ++row) {
        const double score = score_of(rows, queries[q], row);
        if (!best[q].rules_out(score) && !excludes(queries[q], row)) best[q].offer(row, score);
      }
    }
  }
}

/// A float that is not above `value`.
inline float float_below(double value) {
  const bool fits = std::abs(value) < 1e30;
  if (!fits) return -std::numeric_limits<float>::infinity();
  return static_cast<float>(value - 1e-6 * std::abs(value) - 1e-37);
}

/// Calls `take(row, bound)` for the rows of a block that could enter `best`, with an upper bound
/// on each one's score. For each of the query's vectors, `bounds` has those on its products at
/// length 1, and `lengths` has its length.
template <SearchQuery Query, std::invocable<Index, double> Take>
void for_each_candidate(const Query& query, const BlockBounds* bounds, const double* lengths,
                        Index begin, Index end, const Collector& best, const Take& take) {
  const double least = query.least_product(best.threshold(), begin, end);
  if (bounds->highest * lengths[0] < least) return;
  for (auto rest = bounds->reaching(float_below(least / lengths[0])); rest != 0; rest &= rest - 1) {
    const Index row = begin + std::countr_zero(rest);
    if (row >= end) return;
    std::array<double, Query::terms> products{};
    for (int t = 0; t < Query::terms; ++t) {
      if (lengths[t] > 0) products[t] = bounds[t].rows[row - begin] * lengths[t];
    }
    const double bound = query.score(row, products);
    if (!best.rules_out(bound) && !excludes(query, row) && best.accepts(row)) take(row, bound);
  }
}

/// Offers `best` all that `scan_exactly` would have it keep, but reads few rows.
template <Real Scalar, SearchQuery Query>
void scan_with_index(const RowStore<Scalar>& rows, const QuantizedIndex<Scalar>& index,
                     const std::vector<Query>& queries, Share share, std::span<Collector> best) {
  static_assert(queries_per_tile % Query::terms == 0);
  const std::size_t vectors = queries.size() * Query::terms;
  std::vector<QuantizedQuery> codes(vectors);
  std::vector<double> lengths(vectors);
  for (std::size_t v = 0; v < vectors; ++v) {
    ScaledVector unit = queries[v / Query::terms].vectors[v % Query::terms];
    const double length = norm_of(unit.values.data(), rows.dimensions());
    for (double& value : unit.values) value = length > 0 ? value / length : 0;
    codes[v] = index.quantize(unit.values);
    lengths[v] = length / unit.divisor;
  }

  struct Candidate {
    std::size_t query;
    Index row;
    double bound;
  };
  std::vector<Candidate> candidates;
  std::array<BlockBounds, queries_per_tile> bounds{};
  for (Index first = share.begin; first < share.end; first += block_rows) {
    const Index last = std::min(first + block_rows, share.end);
    candidates.clear();
    for (std::size_t v = 0; v < vectors; v += Query::terms) {
      const std::size_t q = v / Query::terms;
      const std::size_t in_tile = v % bounds.size();
      if (in_tile == 0) {
        index.bound(first, {&codes[v], std::min(bounds.size(), vectors - v)}, bounds.data());
      }
      for_each_candidate(queries[q], &bounds[in_tile], &lengths[v], first, last, best[q],
                         [&](Index row, double bound) {
                           rows.prefetch(row);  // it arrives while the other queries are bounded
                           candidates.push_back({q, row, bound});
                         });
    }
    for (const auto& [q, row, bound] : candidates) {
      if (!best[q].rules_out(bound)) best[q].offer(row, score_of(rows, queries[q], row));
    }
  }
}

/// The n best labels for each of `query_at(0)` to `query_at(count - 1)`, which are made a group at
/// a time. The answers are those of scoring every row exactly. For the lowest scores, pass
/// queries that are `negated`.
template <LabelType Label, Real Scalar, std::invocable<Index> QueryAt>
std::vector<Ranking<Label>> top_rows_each(const LabelIndex<Label>& labels,
                                          const RowStore<Scalar>& rows, Index count,
                                          const QueryAt& query_at, Index n,
                                          const SearchOptions<Label>& options,
                                          bool negated = false) {
  const auto* const index = rows.index_for(count, thread_count(options.threads));
  const SearchTask task{.queries = count,
                        .cost = rows.scan_cost(index != nullptr),
                        .row_grain = block_rows,
                        .lowest_first = negated};
  return search_each(labels, task, n, options,
                     [&](Index first, Share share, std::span<Collector> best) {
                       std::vector<std::invoke_result_t<QueryAt, Index>> queries;
                       queries.reserve(best.size());
                       for (Index i = 0; i < std::ssize(best); ++i)
                         queries.push_back(query_at(first + i));
                       if (index == nullptr) return scan_exactly(rows, queries, share, best);
                       scan_with_index(rows, *index, queries, share, best);
                     });
}

/// The n best labels for one query.
template <LabelType Label, Real Scalar, SearchQuery Query>
Ranking<Label> top_rows(const LabelIndex<Label>& labels, const RowStore<Scalar>& rows,
                        const Query& query, Index n, const SearchOptions<Label>& options,
                        bool negated = false) {
  const auto query_at = [&](Index) { return query; };
  return std::move(top_rows_each(labels, rows, 1, query_at, n, options, negated).front());
}

}  // namespace semspace::detail
