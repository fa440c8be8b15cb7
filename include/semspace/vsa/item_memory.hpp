#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/search.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/dot_products.hpp>
#include <semspace/vsa/hypervector.hpp>
#include <semspace/vsa/match.hpp>
#include <semspace/vsa/permutation.hpp>
#include <semspace/vsa/sign.hpp>
#include <semspace/vsa/similarity.hpp>

namespace semspace {

struct CleanupOptions {
  /// The chance that a random query has a `significant` match.
  double false_alarm = default_false_alarm;
  /// 0 for every core. Small searches start none.
  int threads = 0;
};

/// Named hypervectors, and the search that cleans a noisy vector up to the nearest of them.
///
/// An item takes one bit a dimension, rounded up to 64 bytes. Searches are exact and cost
/// O(items * D) bit operations for each binary digit of the query. They throw `InvalidArgument`
/// if the memory is empty or the dimensions differ. Const calls are safe from many threads.
template <LabelType Label = std::string>
class ItemMemory {
  static constexpr bool has_bytes =
      requires(const Label& label) { LabelTraits<Label>::bytes(label); };

 public:
  explicit ItemMemory(int dimensions, std::uint64_t seed = 0)
      : items_(detail::bits::checked_dimensions(dimensions), 0),
        seed_(seed),
        permutation_(dimensions, seed) {}

  /// From its parts: `words` holds each label's `Hypervector::words()` in turn.
  ItemMemory(int dimensions, std::uint64_t seed, LabelIndex<Label> labels,
             std::span<const std::uint64_t> words)
      : ItemMemory(dimensions, seed) {
    const Index width = detail::bits::used_words(dimensions);
    detail::require_count("words", std::ssize(words), labels.size() * width);
    items_.resize(labels.size());
    for (Index item = 0; item < labels.size(); ++item)
      detail::bits::import_row(items_[item], &words[item * width], dimensions);
    labels_ = std::move(labels);
    for (Index item = 0; item < size() && all_random_; ++item) all_random_ = is_derived(item);
  }

  [[nodiscard]] int dimensions() const noexcept { return items_.dimensions(); }
  [[nodiscard]] std::uint64_t seed() const noexcept { return seed_; }
  [[nodiscard]] Index size() const noexcept { return labels_.size(); }
  [[nodiscard]] bool empty() const noexcept { return labels_.empty(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return labels_; }
  [[nodiscard]] bool contains(LabelView<Label> label) const { return labels_.contains(label); }

  /// Whether every vector ever stored came from its label and the seed, so that all are unrelated.
  [[nodiscard]] bool all_random() const noexcept { return all_random_; }

  /// The vector of `label`. A new label gets a random one that depends only on its bytes and the
  /// seed, so it is the same in any order of adding and on any machine.
  Hypervector add(LabelView<Label> label)
    requires(has_bytes)
  {
    if (contains(label)) return (*this)[label];
    if (dimensions() == 0) detail::bits::throw_moved_from();
    Random random = random_of(Label(label));
    Hypervector vector = Hypervector::random(dimensions(), random);
    assign(label, vector);
    return vector;
  }

  /// Stores a vector of your own. Throws `InvalidArgument` if `label` already has another.
  void add(LabelView<Label> label, const Hypervector& vector) {
    if (contains(label) && (*this)[label] != vector)
      throw InvalidArgument("the label \"" + LabelTraits<Label>::text(label) +
                            "\" already has another vector; assign replaces it");
    assign(label, vector);
  }

  /// Stores `vector` under a new label, or in place of an old one's.
  void assign(LabelView<Label> label, const Hypervector& vector) {
    detail::bits::require_same_dimensions(dimensions(), vector.dimensions());
    items_.reserve(size() + 1);  // First, so that a failure leaves no label without a vector.
    const Index item = labels_.add(label);
    items_.resize(size());
    std::copy(storage_of(vector)[0], storage_of(vector)[1], items_[item]);
    all_random_ = all_random_ && is_derived(item);
  }

  void reserve(Index items) {
    labels_.reserve(items);
    items_.reserve(items);
  }

  /// Throws `UnknownLabel`.
  [[nodiscard]] Hypervector operator[](LabelView<Label> label) const {
    return detail::hypervector_at(items_.rows(), labels_.position(label));
  }

  /// Applies the random `Permutation` of this memory's seed, `power` times.
  template <AnyHypervector Vector>
  [[nodiscard]] Vector permute(const Vector& vector, Index power = 1) const {
    return permutation_(vector, power);
  }

  template <AnyHypervector Vector>
  [[nodiscard]] Vector unpermute(const Vector& vector, Index power = 1) const {
    return permutation_.inverse(vector, power);
  }

  /// The item with the highest cosine, however low that is. Throws `InvalidArgument` if the options
  /// leave none.
  template <AnyHypervector Query>
  [[nodiscard]] Match<Label> winner(const Query& query,
                                    const SearchOptions<Label>& options = {}) const {
    std::vector<Match<Label>> best = nearest(query, 1, options);
    if (best.empty())
      throw InvalidArgument("no item passes the filter and the limits on the score");
    return std::move(best.front());
  }

  /// The winner, or nothing if chance could explain it or the options leave none.
  template <AnyHypervector Query>
  [[nodiscard]] std::optional<Match<Label>> recognize(
      const Query& query, const SearchOptions<Label>& options = {}) const {
    return first_if_significant(nearest(query, 1, options));
  }

  /// The n items with the highest cosines, best first. Ties go to the earlier label.
  /// `significant` is at the `default_false_alarm`; for another, compare `sigmas` with
  /// `chance_level`.
  template <AnyHypervector Query>
  [[nodiscard]] std::vector<Match<Label>> nearest(const Query& query, Index n = 10,
                                                  const SearchOptions<Label>& options = {}) const {
    return std::move(nearest_each(std::span(&query, 1), n, options).front());
  }

  /// `nearest` for each query. A batch reads the items once for many queries, so it is faster.
  template <HypervectorBatch Queries>
  [[nodiscard]] std::vector<std::vector<Match<Label>>> nearest_each(
      const Queries& queries, Index n = 10, const SearchOptions<Label>& options = {}) const {
    return search<std::ranges::range_value_t<Queries>>(queries, n, options, default_false_alarm);
  }

  // The same searches with a `false_alarm` of your own. Their options are a template parameter, so
  // that `{.threads = 1}` is not ambiguous.

  template <AnyHypervector Query, std::same_as<CleanupOptions> Options = CleanupOptions>
  [[nodiscard]] Match<Label> winner(const Query& query, const Options& options) const {
    return std::move(nearest(query, 1, options).front());
  }

  template <AnyHypervector Query, std::same_as<CleanupOptions> Options = CleanupOptions>
  [[nodiscard]] std::optional<Match<Label>> recognize(const Query& query,
                                                      const Options& options) const {
    return first_if_significant(nearest(query, 1, options));
  }

  template <AnyHypervector Query, std::same_as<CleanupOptions> Options = CleanupOptions>
  [[nodiscard]] std::vector<Match<Label>> nearest(const Query& query, Index n,
                                                  const Options& options) const {
    return std::move(nearest(std::span(&query, 1), n, options).front());
  }

  template <HypervectorBatch Queries>
  [[nodiscard]] std::vector<std::vector<Match<Label>>> nearest(
      const Queries& queries, Index n, const CleanupOptions& options = {}) const {
    return search<std::ranges::range_value_t<Queries>>(queries, n, {.threads = options.threads},
                                                       options.false_alarm);
  }

  /// `winner` for each query.
  template <HypervectorBatch Queries>
  [[nodiscard]] std::vector<Match<Label>> winners(const Queries& queries,
                                                  const CleanupOptions& options = {}) const {
    std::vector<Match<Label>> result;
    result.reserve(std::ranges::size(queries));
    for (auto& matches : nearest(queries, 1, options)) result.push_back(std::move(matches.front()));
    return result;
  }

  /// For the library's kernels.
  friend const detail::bits::RowBuffer& storage_of(const ItemMemory& memory) {
    return memory.items_;
  }

 private:
  static std::optional<Match<Label>> first_if_significant(std::vector<Match<Label>> matches) {
    if (matches.empty() || !matches.front().significant) return std::nullopt;
    return std::move(matches.front());
  }

  template <AnyHypervector Query>
  [[nodiscard]] std::vector<std::vector<Match<Label>>> search(std::span<const Query> queries,
                                                              Index n,
                                                              const SearchOptions<Label>& options,
                                                              double false_alarm) const {
    if (empty()) throw InvalidArgument("the item memory is empty");
    const double chance = chance_level(static_cast<double>(size()), false_alarm);
    detail::SearchTask task{.queries = std::ssize(queries), .row_grain = detail::bits::block_items};
    std::vector<double> norm_products;
    norm_products.reserve(queries.size());
    for (const Query& query : queries) {
      detail::bits::require_same_dimensions(dimensions(), query.dimensions());
      task.cost = std::max(task.cost, detail::bits::scan_cost(query, size()));
      norm_products.push_back(std::sqrt(std::max(squared_norm(query), 1.0) * dimensions()));
    }
    // Every query reads one piece of the items while it is in the second-level cache.
    const Index piece = task.row_grain * (1 + 1024 / detail::bits::row_words(dimensions()));
    const auto scan = [&](Index first_query, detail::Share rows,
                          std::span<detail::Collector> best) {
      const double* const norms = &norm_products[first_query];
      for (Index first = rows.begin; first < rows.end; first += piece) {
        detail::bits::scan(
            queries.subspan(first_query, best.size()),
            items_.rows().slice(first, std::min(piece, rows.end - first)),
            [=](Index q, Index item, double product) {
              best[q].offer(first + item, std::clamp(product / norms[q], -1.0, 1.0));
            },
            [=](Index q) { return best[q].threshold() * norms[q] - 1; });
      }
    };
    return detail::matches_of(detail::search_each(labels_, task, n, options, scan), dimensions(),
                              chance);
  }

  [[nodiscard]] Random random_of(const Label& label) const {
    return Random(seed_, detail::hash_bytes(LabelTraits<Label>::bytes(label)));
  }

  /// One word tells, which keeps loading quick.
  [[nodiscard]] bool is_derived(Index item) const {
    if constexpr (has_bytes) {
      return *items_[item] ==
             (random_of(labels_[item])() & detail::bits::used_bits(dimensions(), 0));
    }
    return false;
  }

  LabelIndex<Label> labels_;
  detail::bits::RowBuffer items_;
  std::uint64_t seed_;
  Permutation permutation_;
  bool all_random_ = true;
};

}  // namespace semspace
