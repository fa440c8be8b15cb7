#pragma once

#include <string>
#include <tuple>

#include <semspace/io/save/matrix.hpp>
#include <semspace/io/save/svd.hpp>
#include <semspace/matrix/center.hpp>
#include <semspace/reasoning/analogy_space.hpp>

namespace semspace {

template <PortableLabel RowLabel, PortableLabel ColLabel>
struct SaveTraits<Shifts<RowLabel, ColLabel>> {
  static std::string name() { return detail::saved_name<RowLabel, ColLabel>("Shifts"); }
  static auto parts(const Shifts<RowLabel, ColLabel>& s) {
    return std::tie(s.mean, s.rows, s.cols);
  }
};

template <>
struct SaveTraits<Recipe> {
  static auto parts(const Recipe& r) {
    return std::tie(r.axes, r.weight_power, r.normalize, r.axis_power);
  }
};

template <PortableLabel RowLabel, PortableLabel ColLabel, Real Scalar>
struct SaveTraits<AnalogySpace<RowLabel, ColLabel, Scalar>> {
  static std::string name() {
    return detail::saved_name<RowLabel, ColLabel, Scalar>("AnalogySpace");
  }

  static auto parts(const AnalogySpace<RowLabel, ColLabel, Scalar>& space) {
    return std::tie(space.known(), space.recipe(), space.factors());
  }
};

}  // namespace semspace
