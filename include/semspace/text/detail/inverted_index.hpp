#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/text/detail/bm25.hpp>
#include <semspace/text/detail/sum_postings.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace::detail {

/// For each term, the documents that hold it and how often. It stores counts and not weights, so an
/// edit touches one document alone, and BM25 is computed from them at each search.
///
/// Callers know documents by positions, which behave as a `LabelIndex`'s do. Postings know them by
/// ids, which only grow. A removed document's postings stay until they are half of the index.
class InvertedIndex {
 public:
  InvertedIndex() = default;

  /// `counts` is documents by `terms`. Throws `InvalidArgument` unless they are whole numbers.
  template <Real Count>
  InvertedIndex(LabelIndex<std::string> terms, const SparseValues<Count>& counts)
      : terms_(std::move(terms)), postings_(terms_.size()) {
    const auto sizes = line_sizes<Lines::cols>(counts);
    for (Index term = 0; term < terms_.size(); ++term) postings_[term].reserve(sizes[term]);
    for (int row = 0; row < counts.rows(); ++row) {
      double length = 0;
      for (typename SparseValues<Count>::InnerIterator entry(counts, row); entry; ++entry) {
        const double n = entry.value();
        if (n < 0 || n > std::numeric_limits<int>::max() || n != std::floor(n)) {
          throw InvalidArgument("a count must be a whole number, but is " + number_text(n));
        }
        if (n > 0) postings_[entry.col()].push_back({row, static_cast<int>(n)});
        length += n;
      }
      place(row, length);
    }
  }

  [[nodiscard]] Index size() const noexcept { return std::ssize(ids_); }

  /// Replaces the document at `position`, or appends one if that is `size()`.
  void assign(Index position, const std::vector<std::string>& tokens) {
    if (position < size()) retire(position);
    const auto id = static_cast<int>(lengths_.size());
    for (const std::string& token : tokens) {
      const Index term = terms_.add(token);
      auto& list = term < std::ssize(postings_) ? postings_[term] : postings_.emplace_back();
      if (list.empty() || list.back().id != id) list.push_back({id, 0});
      ++list.back().count;
    }
    place(position, static_cast<double>(tokens.size()));
    compact_if_due();
  }

  /// The last document moves to `position`.
  void remove(Index position) {
    retire(position);
    if (position < size() - 1) {
      ids_[position] = ids_.back();
      positions_[ids_.back()] = static_cast<int>(position);
    }
    ids_.pop_back();
    compact_if_due();
  }

  /// Calls `visit(position, BM25 score)` for each document that holds one of `tokens`, leaving out
  /// terms that occur fewer than `min_count` times in all. It may pass over scores below `floor()`.
  template <std::invocable Floor, std::invocable<int, double> Visit>
  void for_each_match(std::vector<std::string> tokens, int min_count, const Floor& floor,
                      const Visit& visit) const {
    const auto documents = static_cast<double>(size());
    std::ranges::sort(tokens);  // so that sums do not depend on the history of the index
    std::vector<Cursor> cursors;
    for (auto first = tokens.begin(), last = first; first != tokens.end(); first = last) {
      last = std::upper_bound(first, tokens.end(), *first);
      const auto term = terms_.find(*first);
      if (!term || (min_count > 1 && occurrences(*term) < min_count)) continue;
      const std::span<const Posting> list = postings_[*term];
      const auto holding = static_cast<double>(
          std::ssize(lengths_) == size()
              ? std::ssize(list)
              : std::ranges::count_if(list, [this](Posting p) { return is_held(p); }));
      if (holding == 0) continue;
      cursors.push_back({list.data(), list.data() + list.size(), lengths_.data(),
                         static_cast<double>(last - first) * bm25_idf(documents, holding),
                         Bm25Saturation(tokens_ / documents)});
    }
    std::ranges::stable_sort(cursors, std::greater(), &Cursor::weight);
    sum_postings(std::move(cursors), std::ssize(lengths_), floor,
                 [&](int id, double score) { visit(positions_[id], score); });
  }

  /// Terms that only removed documents held may be there, with a count of 0.
  [[nodiscard]] WordCounts word_counts() const {
    WordCounts all{terms_, std::vector<std::int64_t>(terms_.size())};
    for (Index term = 0; term < terms_.size(); ++term) all.counts[term] = occurrences(term);
    return all;
  }

  /// Documents by `chosen`, which are among the terms.
  template <Real Count>
  [[nodiscard]] SparseValues<Count> counts(const LabelIndex<std::string>& chosen) const {
    const std::vector<Index> terms = terms_.positions(chosen);
    Index room = 0;
    for (const Index term : terms) room += std::ssize(postings_[term]);
    auto result = uninitialized_sparse<Count>(size(), chosen.size(), room);
    const auto read = [&](Share share, const auto& emit) {
      for (Index col = share.begin; col < share.end; ++col) {
        for (const Posting p : postings_[terms[col]]) {
          if (is_held(p)) emit(positions_[p.id], static_cast<int>(col), p.count);
        }
      }
    };
    const auto store = [&result](Index at, int col, int count) {
      result.innerIndexPtr()[at] = col;
      result.valuePtr()[at] = static_cast<Count>(count);
    };
    counting_sort(chosen.size(), std::span(result.outerIndexPtr(), size() + 1), 1, read, store);
    trim_entries(result);
    return result;
  }

 private:
  struct Posting {
    int id;
    int count;
  };

  struct Cursor {
    const Posting* at;
    const Posting* end;
    const double* lengths;
    double weight;
    Bm25Saturation saturation;

    [[nodiscard]] bool done() const noexcept { return at == end; }
    [[nodiscard]] int document() const noexcept { return at->id; }
    [[nodiscard]] double bound() const noexcept { return weight * Bm25Saturation::limit(); }
    double take_score() noexcept { return score(*at++); }
    void skip_to(int id) noexcept { at = find(id); }

    [[nodiscard]] double score_ahead(int id) const noexcept {
      const Posting* found = find(id);
      return found != end && found->id == id ? score(*found) : 0;
    }

    [[nodiscard]] double score(Posting posting) const noexcept {
      return weight * saturation(posting.count, lengths[posting.id]);
    }

    /// Ids are distinct, so the difference of two bounds the distance between them.
    [[nodiscard]] const Posting* find(int id) const noexcept {
      if (done() || at->id >= id) return at;
      const Posting* last = at + std::min<Index>(end - at, id - at->id);
      return std::ranges::lower_bound(at, last, id, {}, &Posting::id);
    }
  };

  /// The length of a removed document, which makes its scores 0 with no test in the search loop.
  static constexpr double removed = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool is_held(Posting posting) const { return lengths_[posting.id] != removed; }

  [[nodiscard]] std::int64_t occurrences(Index term) const {
    std::int64_t sum = 0;
    for (const Posting posting : postings_[term]) sum += is_held(posting) ? posting.count : 0;
    return sum;
  }

  /// Gives the next id to the document at `position`.
  void place(Index position, double length) {
    if (lengths_.empty()) tokens_ = garbage_ = 0;  // a move leaves them behind
    if (position == size()) ids_.emplace_back();
    ids_[position] = static_cast<int>(lengths_.size());
    positions_.push_back(static_cast<int>(position));
    lengths_.push_back(length);
    tokens_ += length;
  }

  void retire(Index position) {
    const double length = std::exchange(lengths_[ids_[position]], removed);
    tokens_ -= length;
    garbage_ += length + 1;
  }

  /// Drops what was removed, once that is as much as is held: amortised O(1) for each token.
  void compact_if_due() {
    if (garbage_ <= tokens_ + static_cast<double>(size())) return;
    InvertedIndex kept;
    std::vector<int> new_ids(lengths_.size());
    kept.ids_.resize(ids_.size());
    for (Index id = 0; id < std::ssize(lengths_); ++id) {
      new_ids[id] = static_cast<int>(kept.lengths_.size());
      if (lengths_[id] != removed) kept.place(positions_[id], lengths_[id]);
    }
    for (Index term = 0; term < terms_.size(); ++term) {
      std::vector<Posting> list;
      for (const Posting p : postings_[term]) {
        if (is_held(p)) list.push_back({new_ids[p.id], p.count});
      }
      if (list.empty()) continue;
      kept.terms_.add(terms_[term]);
      kept.postings_.push_back(std::move(list));
    }
    *this = std::move(kept);
  }

  LabelIndex<std::string> terms_;
  std::vector<std::vector<Posting>> postings_;  // by term, in ascending order of id
  std::vector<int> ids_;                        // by position
  std::vector<int> positions_;                  // by id
  std::vector<double> lengths_;                 // by id, in tokens
  double tokens_ = 0;                           // in the documents that are held
  double garbage_ = 0;                          // removed documents and their tokens
};

}  // namespace semspace::detail
