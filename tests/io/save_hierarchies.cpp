#include <tuple>

#include <semspace/io/save/hierarchy.hpp>
#include <semspace/io/save/poincare.hpp>

#include "saving.hpp"

namespace {

TEST_CASE("Hierarchies and their embeddings answer the same after loading") {
  const ss::Hierarchy<> tree{
      {"dog", "pet"}, {"dog", "mammal"}, {"mammal", "animal"}, {"rock", "rock"}};
  check_saving("hierarchy", tree,
               [](const auto& h) { return std::tuple(h, h.labels(), h.ancestors("dog")); });
  check_saving("related_pairs", ss::RelatedPairs<int>{{1, 2}, {2, 1}, {3, 1}},
               [](const auto& pairs) {
                 return std::tuple(pairs.size(), pairs.contains(3, 1), pairs.contains(1, 3));
               });
  const ss::PoincareEmbedding<> ball({"a", "b"}, ss::DenseValues<double>{{0, 0.1}, {1 - 1e-13, 0}});
  check_saving("poincare", ball, [](const auto& b) { return b.distance("a", "b"); });
}

}  // namespace
