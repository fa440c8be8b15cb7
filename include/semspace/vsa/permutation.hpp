#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/row_kernels.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/detail/transpose.hpp>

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
    detail::random_for(detail::Draw::permutation, seed).shuffle(cycle);
    cycle_ = std::make_shared<const std::vector<std::int32_t>>(std::move(cycle));
  }

  [[nodiscard]] int dimensions() const noexcept { return static_cast<int>(cycle_->size()); }

  /// Applies it `power` times. A negative power applies the inverse.
  template <AnyHypervector Vector>
  [[nodiscard]] Vector operator()(const Vector& vector, Index power = 1) const {
    detail::bits::require_same_dimensions(dimensions(), vector.dimensions());
    const detail::bits::Rows rows = storage_of(vector).rows();
    detail::bits::RowBuffer result(rows.dimensions, rows.count);
    for (Index first = 0; first < rows.count; first += 8) {
      const auto bytes = detail::bits::bytes_of_rows(rows.slice(first, 8));
      detail::bits::rows_from_bytes(result, first, move_along_cycle(bytes, power));
    }
    return Vector(std::move(result));
  }

  template <AnyHypervector Vector>
  [[nodiscard]] Vector inverse(const Vector& vector, Index power = 1) const {
    return (*this)(vector, -(power % dimensions()));
  }

 private:
  [[nodiscard]] detail::bits::Bytes move_along_cycle(const detail::bits::Bytes& bytes,
                                                     Index power) const {
    const Index size = dimensions();
    const Index steps = detail::bits::wrap(power, dimensions());
    detail::bits::Bytes moved(bytes.size());
    // Plain pointers, since a byte that is stored might otherwise be one of the vectors' own.
    const std::int32_t* cycle = cycle_->data();
    const std::uint8_t* from = bytes.data();
    std::uint8_t* to = moved.data();
    for (Index i = 0; i < steps; ++i) to[cycle[i]] = from[cycle[i + size - steps]];
    for (Index i = steps; i < size; ++i) to[cycle[i]] = from[cycle[i - steps]];
    return moved;
  }

  std::shared_ptr<const std::vector<std::int32_t>> cycle_;
};

}  // namespace semspace
