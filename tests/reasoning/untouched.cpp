#include <semspace/reasoning/fit.hpp>

#include "animals.hpp"

TEST_CASE("A concept that no axis touches is zero in every answer") {
  ss::Network network = animals();
  network.add("Africa", "PartOf", "orient");
  network.add("Asia", "PartOf", "orient");
  const auto space = ss::analogy_space(ss::concept_feature_matrix(network), {.axes = 3});
  const auto& f = space.factors();
  const auto in_orient = ss::Feature::right("PartOf", "orient");
  CHECK(ss::cosine_similarity(f).row("Africa").to_dense().values().isZero(0));
  CHECK(ss::spreading_activation(f).row("Africa").to_dense().values().isZero(0));
  CHECK(space.neighbours("Africa").top(1).at(0).score == 0);
  CHECK(space.predict("Africa").top(1).at(0).score == 0);
  CHECK(space.explain("Africa", has("bird part0")).reasons ==
        ss::Ranking<ss::Feature>{{in_orient, 0}});
  CHECK(space.new_concept({in_orient}).coordinates.isZero(0));
}
