#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/sole_owner.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/detail/exact.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/sieve.hpp>

namespace semspace::detail {

/// The rows that a search runs over, each with a divisor, and their sieve once it pays.
/// Copies share all three.
template <Real Scalar>
class RowStore {
 public:
  using Values = DenseValues<Scalar>;

  RowStore() = default;

  /// `divisors` are positive, and may be empty if all are 1.
  explicit RowStore(std::shared_ptr<const Values> values, std::vector<double> divisors = {})
      : state_(std::make_shared<State>()) {
    if (values) state_->values = std::move(values);
    state_->divisors = std::move(divisors);
  }

  [[nodiscard]] Index size() const { return values().rows(); }
  [[nodiscard]] const Values& values() const { return *state().values; }
  [[nodiscard]] const std::shared_ptr<const Values>& shared_values() const {
    return state().values;
  }

  [[nodiscard]] Eigen::VectorXd row(Index i) const {
    return values().row(i).transpose().template cast<double>();
  }

  [[nodiscard]] double divisor(Index i) const {
    const std::vector<double>& divisors = state().divisors;
    return divisors.empty() ? 1 : divisors[static_cast<std::size_t>(i)];
  }

  /// The exact products of `probe` with `count` rows from `first` on.
  void products(const Probe& probe, Index first, Index count, double* out) const {
    const double* const own = state().divisors.empty() ? nullptr : &state().divisors[first];
    weighted_sums<1>(panel_of(values()).middle_rows(first, count), probe.vector.data(), out,
                     [own, by = probe.divisor](Index i, double sum) {
                       return sum / (own == nullptr ? by : own[i] * by);
                     });
  }

  /// Adds `weight` times a row over its divisor to `sum`.
  void add_row(Index i, double weight, Eigen::VectorXd& sum) const {
    const Scalar* const row = values().row(i).data();
    const double by = divisor(i);
    // Not in the kernel: for AVX-512, GCC 12 turns `if (by != 1) lanes /= by` into a division of
    // the first lane alone.
    if (by != 1) {
      sum += values().row(i).transpose().template cast<double>() / by * weight;
      return;
    }
    dispatch([row, weight, out = sum.data(), size = sum.size()]<class Isa>(Isa) {
      using Doubles = Pack<double, Isa::bytes>;
      Index at = 0;
      for (; at + Doubles::size <= size; at += Doubles::size) {
        Doubles{Doubles::load(out + at).lanes + load_widened<Doubles>(row + at).lanes * weight}
            .store(out + at);
      }
      for (; at < size; ++at) out[at] += row[at] * weight;
    });
  }

  /// Starts to fetch a row that `products` will soon be asked for.
  [[gnu::always_inline]] void prefetch(Index i) const {
    const Scalar* const row = values().row(i).data();
    for (Index at = 0; at < values().cols(); at += 64 / sizeof(Scalar))
      __builtin_prefetch(row + at);
  }

  /// Roughly the nanoseconds that one question's pass takes.
  [[nodiscard]] Index pass_cost(bool sieved) const {
    return size() * (values().cols() + 16) / (sieved ? 48 : 8);
  }

  /// The sieve to use for `questions` more questions, or null if a plain scan is the better deal.
  ///
  /// Building it costs a few scans, so rows that are searched only once never get one. Nobody
  /// waits: while one thread builds, the others scan.
  [[nodiscard]] const Sieve* sieve_for(Index questions, int threads) const {
    State& shared = state();
    if (const Sieve* ready = shared.ready.load(std::memory_order_acquire)) return ready;
    const Index dimensions = values().cols();
    if (size() < 2 * Index{strip_rows} || dimensions == 0 || dimensions > Sieve::max_dimensions) {
      return nullptr;
    }
    const Index asked = shared.questions += questions;
    const Index repaying = size() < 4 * Index{strip_rows} ? 256 : 2;  // part of the cost is fixed
    if (asked < repaying || shared.claimed.exchange(true)) return nullptr;
    shared.sieve = std::make_unique<const Sieve>(panel_of(values()), shared.divisors, threads);
    shared.ready.store(shared.sieve.get(), std::memory_order_release);
    return shared.sieve.get();
  }

  /// The rows at `positions`, copied.
  [[nodiscard]] RowStore subset(std::span<const Index> positions, int threads = 1) const {
    Values chosen = gather_rows(values(), positions, threads);
    std::vector<double> divisors;
    divisors.reserve(positions.size());
    for (const Index position : positions) divisors.push_back(divisor(position));
    return RowStore(std::make_shared<const Values>(std::move(chosen)), std::move(divisors));
  }

  /// Appends rows, in place unless another owner could see it. Both sides must have divisors.
  void append(const RowStore& more) {
    // Holding on to the new rows also stops a store from growing in place into itself.
    const RowStore added = more;  // NOLINT(performance-unnecessary-copy-initialization)
    append(added.values(), added.state().divisors);
  }

  /// The same for rows that are not this store's own.
  void append(const Values& more, std::span<const double> more_divisors) {
    Values& grown = own_values();
    std::vector<double>& divisors = state_->divisors;
    const Index before = grown.rows();
    divisors.resize(static_cast<std::size_t>(before));  // in case the last call ran out of memory
    divisors.insert(divisors.end(), more_divisors.begin(), more_divisors.end());
    grown.conservativeResize(before + more.rows(), more.cols());  // a realloc
    grown.bottomRows(more.rows()) = more;

    // Rows past the sieve are scanned exactly, until they are enough to be worth a new one.
    if (state_->sieve && state_->sieve->strips() * strip_rows < size() - size() / 16 - strip_rows) {
      state_->ready = nullptr;
      state_->sieve.reset();
      state_->claimed = false;
    }
  }

 private:
  struct State {
    std::shared_ptr<const Values> values = std::make_shared<const Values>();
    Values* growable = nullptr;  ///< The same matrix, if this class made it.
    std::vector<double> divisors;
    std::unique_ptr<const Sieve> sieve;
    std::atomic<const Sieve*> ready = nullptr;
    std::atomic<Index> questions = 0;
    std::atomic<bool> claimed = false;
  };

  [[nodiscard]] State& state() const {
    if (state_) return *state_;
    static State empty;
    return empty;
  }

  Values& own_values() {
    if (!is_sole_owner(state_) || !is_sole_owner(state_->values) || !state_->growable) {
      const auto copy = std::make_shared<Values>(values());
      *this = RowStore(copy, state().divisors);
      state_->growable = copy.get();
    }
    return *state_->growable;
  }

  std::shared_ptr<State> state_;
};

}  // namespace semspace::detail
