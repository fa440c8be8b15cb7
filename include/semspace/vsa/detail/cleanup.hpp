#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/scan.hpp>

namespace semspace::detail {

/// Offers the dot products of `queries` with the rows [begin, end) to each query's collector.
template <AnyHypervector Query>
void collect_dots(std::span<const Query> queries, bits::Rows items, Index begin, Index end,
                  TopN* best) {
  // Every query reads one piece while it is in the second-level cache.
  const Index piece = bits::block_items * (1 + 1024 / bits::row_words(items.dimensions));
  for (Index first = begin; first < end; first += piece) {
    bits::scan(
        queries, items.slice(first, std::min(piece, end - first)),
        [=](Index query, Index item, double dot) { best[query].offer(first + item, dot); },
        [=](Index query) { return best[query].threshold(); });
  }
}

/// For each query, the n rows with which it has the highest dot product.
template <AnyHypervector Query>
std::vector<TopN> best_rows(std::span<const Query> queries, bits::Rows items, Index n,
                            int requested_threads) {
  Index work = 0;
  for (const Query& query : queries) {
    bits::require_same_dimensions(items.dimensions, query.dimensions());
    work += bits::scan_cost(query, items.count);
  }
  const int threads = threads_for(work, requested_threads);
  const Index count = std::ssize(queries);
  std::vector<TopN> best(count, TopN(n));
  if (threads == 1 || count >= Index{4} * threads) {
    parallel_shares(count, threads, [&](Share share) {
      collect_dots(queries.subspan(share.begin, share.size()), items, 0, items.count,
                   best.data() + share.begin);
    });
    return best;
  }
  std::vector<std::vector<TopN>> parts(threads, best);
  parallel_shares(items.count, threads, [&](Share share) {
    collect_dots(queries, items, share.begin, share.end, parts[share.part].data());
  });
  for (const std::vector<TopN>& part : parts)
    for (Index query = 0; query < count; ++query) best[query].merge(part[query]);
  return best;
}

}  // namespace semspace::detail
