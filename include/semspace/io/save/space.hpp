#pragma once

#include <string>
#include <tuple>

#include <semspace/io/save/matrix.hpp>
#include <semspace/space/embedding.hpp>

namespace semspace {

template <PortableLabel Label, Real Scalar>
struct SaveTraits<Embedding<Label, Scalar>> {
  static std::string name() { return detail::saved_name<Label, Scalar>("Embedding"); }
  static auto parts(const Embedding<Label, Scalar>& e) { return std::tie(e.labels(), e.values()); }
};

}  // namespace semspace
