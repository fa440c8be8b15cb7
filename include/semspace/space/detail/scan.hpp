#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/byte_kernels.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/sieve.hpp>

namespace semspace::detail {

/// Whether a row may be returned. Empty if all may.
using RowFilter = std::function<bool(Index)>;

/// Calls `visit(row, score)` for the rows from `begin` to `end`.
template <Index Run = strip_rows, Real Scalar, Question Q, std::invocable<Index, double> Visit>
void for_each_score(const RowStore<Scalar>& rows, const Q& question, Index begin, Index end,
                    const Visit& visit) {
  std::array<std::array<double, Run>, Q::terms> products;
  for (Index first = begin; first < end; first += Run) {
    const Index count = std::min(Run, end - first);
    for (int t = 0; t < Q::terms; ++t) {
      rows.products(question.probes[t], first, count, products[t].data());
    }
    for (Index i = 0; i < count; ++i) {
      std::array<double, Q::terms> of_row;
      for (int t = 0; t < Q::terms; ++t) of_row[t] = products[t][i];
      visit(first + i, question.score(first + i, of_row));
    }
  }
}

template <Real Scalar, Question Q>
double score_of(const RowStore<Scalar>& rows, const Q& question, Index row) {
  double result = 0;
  for_each_score<1>(rows, question, row, row + 1, [&](Index, double score) { result = score; });
  return result;
}

/// One thread's pass over some rows for a group of questions. Rows are the outer loop, so each
/// strip comes from memory once for the whole group.
template <Real Scalar, Question Q>
class Scan {
 public:
  Scan(const RowStore<Scalar>& rows, std::span<const Q> questions, const TopN& empty,
       const RowFilter& filter)
      : rows_(&rows), questions_(questions), filter_(&filter), best_(questions.size(), empty) {}

  /// The best rows from `begin` to `end` for each question. `begin` starts a strip.
  [[nodiscard]] std::vector<TopN> run(const Sieve* sieve, Index begin, Index end) && {
    if (sieve != nullptr) {
      const Index sieved = std::clamp(sieve->strips() * strip_rows, begin, end);
      sift(*sieve, begin / strip_rows, sieved / strip_rows);
      begin = sieved;
    }
    score_all(begin, end);
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool allowed(std::size_t q, Index row) const {
    return !std::ranges::binary_search(questions_[q].excluded, row) &&
           (!*filter_ || (*filter_)(row));
  }

  void score_all(Index begin, Index end) {
    for (Index first = begin; first < end; first += strip_rows) {
      const Index last = std::min(first + strip_rows, end);
      for (std::size_t q = 0; q < questions_.size(); ++q) {
        for_each_score(*rows_, questions_[q], first, last, [&](Index row, double score) {
          if (score >= best_[q].threshold() && allowed(q, row)) best_[q].offer(row, score);
        });
      }
    }
  }

  void sift(const Sieve& sieve, Index first_strip, Index end_strip) {
    std::vector<Sieve::Key> keys;
    std::vector<ProbeCodes> codes;
    keys.reserve(questions_.size() * Q::terms);
    for (const Q& question : questions_) {
      for (const Probe& probe : question.probes) {
        codes.push_back(keys.emplace_back(sieve.key_for(probe)).codes);
      }
    }
    // For each question, the least bound on its first product that is worth a look.
    std::vector<float> cuts(questions_.size(), -std::numeric_limits<float>::infinity());
    static_assert(Sieve::max_probes % Q::terms == 0);
    std::array<StripBounds, Sieve::max_probes> bounds;
    for (Index strip = first_strip; strip < end_strip; ++strip) {
      for (std::size_t first = 0; first < keys.size(); first += bounds.size()) {
        const std::size_t count = std::min(bounds.size(), keys.size() - first);
        sieve.bound(strip, std::span(codes).subspan(first, count), bounds.data());
        for (std::size_t p = 0; p < count; p += Q::terms) {
          const std::size_t q = (first + p) / Q::terms;
          if (bounds[p].highest < cuts[q]) continue;
          score_survivors(q, strip * strip_rows, bounds[p].reaching(cuts[q]), &keys[first + p],
                          &bounds[p]);
          cuts[q] = keys[first + p].least_bound(questions_[q].least_product(best_[q].threshold()));
        }
      }
    }
  }

  /// Gives an exact score to each of a strip's `candidates` that could still enter the top n.
  void score_survivors(std::size_t q, Index first_row, std::uint64_t candidates,
                       const Sieve::Key* keys, const StripBounds* bounds) {
    const Q& question = questions_[q];
    TopN& best = best_[q];
    for (; candidates != 0; candidates &= candidates - 1) {
      const int i = std::countr_zero(candidates);
      std::array<double, Q::terms> products;
      const Index row = first_row + i;
      for (int t = 0; t < Q::terms; ++t) products[t] = keys[t].product(bounds[t].rows[i]);
      if (question.score(row, products) < best.threshold() || !allowed(q, row)) continue;
      best.offer(row, score_of(*rows_, question, row));
    }
  }

  const RowStore<Scalar>* rows_;
  std::span<const Q> questions_;
  const RowFilter* filter_;
  std::vector<TopN> best_;
};

}  // namespace semspace::detail
