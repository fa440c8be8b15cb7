#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/bit_logic.hpp>
#include <semspace/kernels/bit_transpose.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/streams.hpp>

namespace semspace {

/// Moves component i to (i + steps) mod D. Any number of steps, forwards or back, costs little
/// more than a copy. Rotations commute with each other; use `Permutation` where they must not.
template <AnyHypervector Vector>
Vector rotate(const Vector& vector, Index steps = 1) {
  const detail::bits::Rows rows = storage_of(vector).rows();
  detail::bits::RowBuffer rotated(rows.dimensions, rows.count);
  detail::bits::rotate_rows(rotated[0], rows, steps);
  return Vector(std::move(rotated));
}

/// `out = rotate(vector, steps)`, which allocates nothing if `out` is another vector with room.
template <AnyHypervector Vector>
void rotate_into(Vector& out, const Vector& vector, Index steps = 1) {
  detail::bits::require_same_dimensions(out.dimensions(), vector.dimensions());
  if (&out == &vector) {
    out = rotate(vector, steps);
    return;
  }
  storage_of(out).resize(storage_of(vector).count());
  detail::bits::rotate_rows(storage_of(out)[0], storage_of(vector).rows(), steps);
}

/// A seeded random order of the components, the same on every machine.
///
/// It is drawn from the orders that form one cycle. So no component stays where it is, the first
/// D powers all differ, and every power takes one pass, O(D). Copies share the table.
class Permutation {
 public:
  Permutation(int dimensions, std::uint64_t seed) {
    std::vector<std::int32_t> cycle(detail::bits::checked_dimensions(dimensions));
    std::iota(cycle.begin(), cycle.end(), 0);
    detail::random_for(detail::RandomStream::permutation, seed).shuffle(cycle);
    std::vector<std::int32_t> sources(cycle.size());
    for (std::int32_t before = cycle.back(); const std::int32_t component : cycle)
      sources[component] = std::exchange(before, component);
    tables_ = std::make_shared<const Tables>(Tables{std::move(cycle), std::move(sources)});
  }

  [[nodiscard]] int dimensions() const {
    if (!tables_) detail::bits::throw_moved_from();
    return static_cast<int>(tables_->cycle.size());
  }

  /// Applies it `power` times. A negative power applies the inverse.
  template <AnyHypervector Vector>
  [[nodiscard]] Vector operator()(const Vector& vector, Index power = 1) const {
    detail::bits::require_same_dimensions(dimensions(), vector.dimensions());
    const detail::bits::Rows rows = storage_of(vector).rows();
    detail::bits::RowBuffer result(rows.dimensions, rows.count);
    // Eight planes move at once, as a byte for each component.
    const Index padded = 64 * detail::bits::row_words(rows.dimensions);
    detail::AlignedBuffer<std::uint8_t> bytes(2 * padded);
    std::uint8_t* const from = bytes.data();
    std::uint8_t* const to = from + padded;
    for (Index first = 0; first < rows.count; first += 8) {
      detail::bits::rows_to_bytes(rows.slice(first, 8), from);
      move_along_cycle(from, to, power);
      detail::bits::bytes_to_rows(std::span(to, rows.dimensions), result[first],
                                  rows.slice(first, 8).count);
    }
    return Vector(std::move(result));
  }

  template <AnyHypervector Vector>
  [[nodiscard]] Vector inverse(const Vector& vector, Index power = 1) const {
    return (*this)(vector, -(power % dimensions()));
  }

 private:
  struct Tables {
    std::vector<std::int32_t> cycle;
    std::vector<std::int32_t> sources;  // What one step brings to each component.
  };

  // One step either way, the usual power, is in order on one side, which nearly halves its time.
  void move_along_cycle(const std::uint8_t* from, std::uint8_t* to, Index power) const {
    const Index size = dimensions();
    const Index steps = detail::bits::wrap(power, dimensions());
    const std::int32_t* cycle = tables_->cycle.data();
    const std::int32_t* sources = tables_->sources.data();
    if (steps == 1) {
#pragma GCC unroll 8
      for (Index i = 0; i < size; ++i) to[i] = from[sources[i]];
      return;
    }
    if (steps == size - 1) {
#pragma GCC unroll 8
      for (Index i = 0; i < size; ++i) to[sources[i]] = from[i];
      return;
    }
#pragma GCC unroll 8
    for (Index i = 0; i < steps; ++i) to[cycle[i]] = from[cycle[i + size - steps]];
#pragma GCC unroll 8
    for (Index i = steps; i < size; ++i) to[cycle[i]] = from[cycle[i - steps]];
  }

  std::shared_ptr<const Tables> tables_;
};

}  // namespace semspace
