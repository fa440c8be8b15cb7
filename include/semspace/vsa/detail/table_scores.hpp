#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

#include <semspace/vsa/detail/column_scaler.hpp>
#include <semspace/vsa/detail/prototypes.hpp>
#include <semspace/vsa/projection_encoder.hpp>

namespace semspace::detail {

/// The first eighth of the components is +1 for every point. That is the intercept, by which a
/// diffuse class can claim the points that are near no other.
inline Index intercept_words(int dimensions) { return dimensions / 64 / 8; }

inline Hypervector encode_point(const ProjectionEncoder& encoder, const ScaledRow& point) {
  Hypervector code = encoder.encode(point);
  std::fill_n(storage_of(code)[0], intercept_words(code.dimensions()), 0);
  return code;
}

/// Calls `take(class, dot product)` for an encoded point, reading only the top few binary digits of
/// each prototype. That halves the time, and adds far less noise than the random projection has.
template <std::invocable<Index, double> Take>
void score_point(const Prototypes& prototypes, const Hypervector& code, const Take& take) {
  constexpr Index digits = 5;
  const auto probe = bits::probe_of(code);
  const auto intercept = static_cast<double>(64 * intercept_words(code.dimensions()));
  const double sum_of_the_rest = probe.sum(code.dimensions()) - intercept;
  for (Index c = 0; c < prototypes.size(); ++c) {
    const Bundle& prototype = prototypes.bundles()[c];
    const bits::Rows planes = storage_of(prototype).rows();
    const Index dropped = std::max<Index>(0, planes.count - digits);
    // The dropped digits are known in the intercept, whose components are equal. Elsewhere they
    // are taken at their mean.
    const auto mask = static_cast<std::int64_t>((std::uint64_t{1} << dropped) - 1);
    const auto largest = static_cast<double>(mask);
    const double product = (largest + 1) * probe.dot(planes.slice(dropped, digits)) +
                           static_cast<double>(prototype[0] & mask) * intercept +
                           largest / 2 * sum_of_the_rest;
    take(c, product);
  }
}

}  // namespace semspace::detail
