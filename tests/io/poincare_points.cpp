#include <cmath>
#include <sstream>

#include <semspace/io/poincare_points.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

TEST_CASE("Poincaré points keep their distances through text, even at the rim") {
  const double rim = std::sqrt(0.5) * (1 - 1e-13);
  const ss::PoincareEmbedding<> ball({"a", "b"},
                                     ss::DenseValues<double>{{rim, rim}, {-rim, rim / 3}});
  std::stringstream text;
  ss::write_word2vec_text(text, ball);
  CHECK(ss::read_poincare(text).distance("a", "b") == ball.distance("a", "b"));
  CHECK_THROWS_WITH(ss::read_poincare(text_input("far 0.8 0.8\n")),
                    mentions("sample") && mentions("far"));
}
