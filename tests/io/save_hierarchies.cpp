#include <sstream>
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
  check_saving(
      "weighted_pairs", ss::RelatedPairs<int>{{1, 2, 0.5}, {2, 1, 3}, {3, 1, 1}},
      [](const auto& pairs) { return std::tuple(pairs.weight(1, 2), pairs.weight(2, 1)); });
  const ss::PoincareEmbedding<> ball({"a", "b"}, ss::DenseValues<double>{{0, 0.1}, {1 - 1e-13, 0}});
  check_saving("poincare", ball, [](const auto& b) { return b.distance("a", "b"); });
  check_saving("poincare_thresholds", ss::PoincareEmbedding<>(ball.matrix(), {0.25, 40}),
               [](const auto& b) { return std::tuple(b.dimensions(), b.kind_of("b", "a")); });
}

TEST_CASE("A saved ball of no points cannot claim dimensions that the file does not hold") {
  std::stringstream file;
  ss::ContainerWriter writer(file);
  ss::write_part(writer, ss::SaveTraits<ss::PoincareEmbedding<>>::name());
  ss::write_part(writer, ss::LabelIndex<>());
  ss::write_part(writer, ss::LabelIndex<ss::Axis>());
  ss::write_part(writer, ss::DenseValues<double>(0, 2'000'000'000));
  CHECK_THROWS_WITH(ss::load<ss::PoincareEmbedding<>>(file), mentions("not a valid"));
}

}  // namespace
