#pragma once

#include <bit>
#include <cstdint>

#include <semspace/kernels/bit_logic.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/hypervector.hpp>

namespace semspace {

/// The hypervector nearest to `sum`: +1 where it is positive and -1 where it is negative.
///
/// A zero becomes a fixed pseudo-random sign, flipped by the signs of four nearby components. So
/// ties are repeatable and unbiased, similar bundles break them alike, and unrelated bundles do
/// not come to resemble each other, as they would by sharing one tie-breaking vector.
inline Hypervector sign(const Bundle& sum) {
  const detail::bits::Rows planes = storage_of(sum).rows();
  Hypervector result(sum.dimensions());
  std::uint64_t* out = storage_of(result)[0];
  detail::bits::or_rows(out, planes);
  Random ties = detail::random_for(detail::RandomStream::ties, 0);
  for (Index at = 0; at < detail::bits::used_words(planes.dimensions); ++at) {
    const std::uint64_t nonzero = out[at];
    const std::uint64_t negative = planes.count == 0 ? 0 : planes[planes.count - 1][at];
    const std::uint64_t tie = ties() ^ std::rotl(negative, 7) ^ std::rotl(negative, 19) ^
                              std::rotl(negative, 36) ^ std::rotl(negative, 58);
    out[at] = negative | (tie & ~nonzero);
  }
  detail::bits::clear_padding(out, sum.dimensions());
  return result;
}

}  // namespace semspace
