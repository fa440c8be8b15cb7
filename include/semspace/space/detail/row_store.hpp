#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/sole_owner.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/detail/quantized_index.hpp>
#include <semspace/space/detail/query.hpp>
#include <semspace/space/detail/resize_rows.hpp>
#include <semspace/space/detail/row_scale.hpp>

namespace semspace::detail {

/// The rows that a search runs over, each with a scale, and their quantised index once it pays.
/// Copies share all three until one of them changes.
template <Real Scalar>
class RowStore {
 public:
  using Values = DenseValues<Scalar>;

  RowStore() = default;

  /// `scales` may be empty if the rows count as they are, and will not change.
  explicit RowStore(std::shared_ptr<const Values> values, std::vector<RowScale> scales = {})
      : state_(std::make_shared<State>()) {
    if (values) state_->values = std::move(values);
    state_->scales = std::move(scales);
  }

  [[nodiscard]] Index size() const { return values().rows(); }
  [[nodiscard]] Index dimensions() const { return values().cols(); }
  [[nodiscard]] const Values& values() const { return *state().values; }
  [[nodiscard]] const std::shared_ptr<const Values>& shared_values() const {
    return state().values;
  }

  [[nodiscard]] bool shares_with(const RowStore& other) const noexcept {
    return state_ == other.state_;
  }

  [[nodiscard]] const Scalar* data(Index i) const { return values().data() + i * dimensions(); }

  [[nodiscard]] RowScale scale(Index i) const {
    return state().scales.empty() ? RowScale{} : state().scales[i];
  }

  /// A scaled row.
  [[nodiscard]] ScaledVector row(Index i) const {
    const auto [factor, divisor] = scale(i);
    ScaledVector vector{{data(i), data(i) + dimensions()}, divisor};
    for (double& value : vector.values) value *= factor;
    return vector;
  }

  /// Adds `weight` times a scaled row to `sum`.
  void add_row(Index i, double weight, std::vector<double>& sum) const {
    const auto [factor, divisor] = scale(i);
    const auto term = Eigen::ArrayX<Scalar>::Map(data(i), dimensions()).template cast<double>();
    Eigen::ArrayXd::Map(sum.data(), dimensions()) += term * factor * (1 / divisor) * weight;
  }

  /// The exact dot product of a scaled row with `vector`.
  [[nodiscard]] double product(Index i, const ScaledVector& vector) const {
    const auto [factor, divisor] = scale(i);
    const double* const other = vector.values.data();
    if (factor != 1) [[unlikely]] {
      return dot_of(row(i).values.data(), other, dimensions()) / (divisor * vector.divisor);
    }
    return dot_of(data(i), other, dimensions()) / (divisor * vector.divisor);
  }

  /// Starts to fetch a row whose product will soon be needed.
  [[gnu::always_inline]] void prefetch(Index i) const {
    const Scalar* const first = data(i);
    const Index count = dimensions();
    for (Index at = 0; at < count; at += cache_line / sizeof(Scalar))
      __builtin_prefetch(first + at);
  }

  /// Roughly the nanoseconds that one query takes on all rows.
  [[nodiscard]] Index scan_cost(bool indexed) const {
    return size() * (dimensions() + 16) / (indexed ? 48 : 8);
  }

  /// The index to use for so many more queries, or null if scoring every row is faster.
  ///
  /// Building it costs a few scans, so rows that are searched only once never get one. Nobody
  /// waits: while one thread builds, the others scan.
  [[nodiscard]] const QuantizedIndex<Scalar>* index_for(Index queries, int threads) const {
    constexpr Index fewest_rows = 256;
    State& shared = state();
    if (shared.ready) return shared.index.get();
    if (size() < fewest_rows || dimensions() == 0 ||
        dimensions() > QuantizedIndex<Scalar>::max_dimensions) {
      return nullptr;
    }
    const Index asked = shared.queries += queries;
    if (asked < 2 || shared.claimed.exchange(true)) return nullptr;
    shared.index =
        std::make_unique<QuantizedIndex<Scalar>>(panel_of(values()), shared.scales, threads);
    shared.edits_left = size();
    shared.ready = true;
    return shared.index.get();
  }

  /// The rows at `positions`, copied.
  [[nodiscard]] RowStore subset(std::span<const Index> positions, int threads = 1) const {
    std::vector<RowScale> scales;
    scales.reserve(positions.size());
    for (const Index position : positions) scales.push_back(scale(position));
    return RowStore(share(gather_rows(values(), positions, threads)), std::move(scales));
  }

  /// Copies whatever another owner could see, so that it may be changed.
  void detach() {
    if (!is_sole_owner(state_)) {
      RowStore copy(state().values, state().scales);
      if (state().ready) {
        copy.state_->index = std::make_unique<QuantizedIndex<Scalar>>(*state().index);
        copy.state_->edits_left = state().edits_left;
        copy.state_->ready = true;
      }
      *this = std::move(copy);
    }
    if (changeable(state_->values) != nullptr) return;
    state_->values = share(Values(values()));
    state_->capacity = 0;
  }

  /// Keeps the first rows. New ones must be assigned, in ascending order. Only an empty store may
  /// change its `dimensions`.
  void resize(Index rows, Index dimensions) {
    detach();
    if (rows > size()) state_->scales.resize(static_cast<std::size_t>(rows));
    resize_rows(*changeable(state_->values), rows, dimensions, state_->capacity);
    state_->scales.resize(static_cast<std::size_t>(rows));
  }

  void assign(Index i, const Scalar* from, RowScale scale) {
    detach();
    State& own = *state_;
    // After as many edits as it had rows, the index's main directions may no longer suit them.
    if (own.ready && own.edits_left-- == 0) {
      own.index.reset();
      own.ready = own.claimed = false;
    }
    if (own.ready) own.index->assign(i, from, scale);
    std::copy_n(from, dimensions(), changeable(own.values)->data() + i * dimensions());
    own.scales[i] = scale;
  }

 private:
  struct State {
    std::shared_ptr<const Values> values = std::make_shared<const Values>();
    Index capacity = 0;  ///< See `resize_rows`.
    std::vector<RowScale> scales;
    std::unique_ptr<QuantizedIndex<Scalar>> index;
    Index edits_left = 0;
    std::atomic<Index> queries = 0;
    std::atomic<bool> claimed = false;  ///< A thread has begun to build the index.
    std::atomic<bool> ready = false;    ///< It has finished.
  };

  [[nodiscard]] State& state() const { return state_ ? *state_ : empty_state(); }

  [[gnu::noinline]] static State& empty_state() {
    static State empty;
    return empty;
  }

  std::shared_ptr<State> state_;
};

}  // namespace semspace::detail
