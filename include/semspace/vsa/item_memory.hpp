#pragma once

#include <algorithm>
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
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/cleanup.hpp>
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

/// Queries side by side in memory, such as a `std::vector<Hypervector>`.
template <class Range>
concept HypervectorBatch =
    std::ranges::contiguous_range<Range> && AnyHypervector<std::ranges::range_value_t<Range>>;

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

  /// The item with the highest cosine, however low that is.
  template <AnyHypervector Query>
  [[nodiscard]] Match<Label> winner(const Query& query, const CleanupOptions& options = {}) const {
    return std::move(nearest(query, 1, options).front());
  }

  /// The winner, or nothing if chance could explain it.
  template <AnyHypervector Query>
  [[nodiscard]] std::optional<Match<Label>> recognize(const Query& query,
                                                      const CleanupOptions& options = {}) const {
    Match<Label> best = winner(query, options);
    return best.significant ? std::optional(std::move(best)) : std::nullopt;
  }

  /// The n items with the highest cosines, best first. Ties go to the earlier label.
  template <AnyHypervector Query>
  [[nodiscard]] std::vector<Match<Label>> nearest(const Query& query, Index n,
                                                  const CleanupOptions& options = {}) const {
    return std::move(nearest(std::span(&query, 1), n, options).front());
  }

  /// `winner` for each query. A batch reads the items once for many queries, so it is faster.
  template <HypervectorBatch Queries>
  [[nodiscard]] std::vector<Match<Label>> winners(const Queries& queries,
                                                  const CleanupOptions& options = {}) const {
    std::vector<Match<Label>> result;
    result.reserve(std::ranges::size(queries));
    for (auto& matches : nearest(queries, 1, options)) result.push_back(std::move(matches.front()));
    return result;
  }

  /// `nearest` for each query.
  template <HypervectorBatch Queries>
  [[nodiscard]] std::vector<std::vector<Match<Label>>> nearest(
      const Queries& queries, Index n, const CleanupOptions& options = {}) const {
    if (empty()) throw InvalidArgument("the item memory is empty");
    const double chance = chance_level(static_cast<double>(size()), options.false_alarm);
    const std::span<const std::ranges::range_value_t<Queries>> batch(queries);
    std::vector<TopN> best = detail::best_rows(batch, items_.rows(), n, options.threads);

    std::vector<std::vector<Match<Label>>> result(batch.size());
    for (Index query = 0; query < std::ssize(batch); ++query) {
      const double query_norm = squared_norm(batch[query]);
      for (const auto& [item, product] : std::move(best[query]).ranked()) {
        const double score = detail::cosine_from(product, query_norm, dimensions());
        result[query].push_back(detail::match_of(labels_[item], score, dimensions(), chance));
      }
    }
    return result;
  }

  /// For the library's kernels.
  friend const detail::bits::RowBuffer& storage_of(const ItemMemory& memory) {
    return memory.items_;
  }

 private:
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
