#pragma once

#include <string>
#include <tuple>

#include <semspace/io/save/matrix.hpp>
#include <semspace/poincare/embedding.hpp>

namespace semspace {

template <PortableLabel Label>
struct SaveTraits<PoincareEmbedding<Label>> {
  static std::string name() { return detail::saved_name<Label>("PoincareEmbedding"); }
  static auto parts(const PoincareEmbedding<Label>& ball) { return std::tie(ball.matrix()); }
};

}  // namespace semspace
