#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/poincare/embedding.hpp>

#include "support/test.hpp"

namespace {

ss::PoincareEmbedding<> small_ball() {
  return {{"animal", "dog", "puppy", "cat"},
          ss::DenseValues<double>{{0, 0}, {0.5, 0}, {0.9, 0}, {0, 0.6}}};
}

}  // namespace

TEST_CASE("a ball answers by label") {
  using Labels = std::vector<std::string>;
  const auto ball = small_ball();
  CHECK(ball.distance("animal", "dog") == Approx(std::log(3)));
  CHECK(ball.depth("puppy") == Approx(std::log(19)));
  CHECK(ball.norm("cat") == Approx(0.6));
  CHECK(ball.norm_difference("dog", "puppy") == Approx(0.4));
  CHECK(ball.similarity("animal", "dog") == Approx(1 / (1 + std::log(3))));
  CHECK(ball.kind_of("dog", "animal") == Approx(1));
  CHECK(ball.kind_of("animal", "dog") == Approx(1 - 2 * std::log(3)));
  CHECK(ball.is_a("puppy", "dog"));
  CHECK_FALSE(ball.is_a("dog", "puppy"));
  CHECK_FALSE(ball.is_a("dog", "dog"));
  CHECK(ball.distances("dog")("cat") == Approx(ball.distance("dog", "cat")));

  CHECK(labels_of(ball.nearest("dog", 10)) == Labels{"animal", "puppy", "cat"});
  CHECK(labels_of(ball.nearest(Eigen::Vector2d(0.5, 0), 1)) == Labels{"dog"});
  CHECK(ball.nearest("dog", 0).empty());
  CHECK(ball.rank("dog", "cat") == 3);
  CHECK(ball.rank("dog", "dog") == 0);
  CHECK(ball.nearer_than("dog", "dog").empty());
  CHECK(labels_of(ball.nearer_than("dog", "cat")) == Labels{"animal", "puppy"});
  CHECK(labels_of(ball.likely_ancestors("puppy", 2)) == Labels{"dog", "animal"});
  CHECK(ball.likely_ancestors("animal", 2).empty());
  CHECK(labels_of(ball.likely_descendants("dog", 5)) == Labels{"puppy", "cat"});
  CHECK(labels_of(ball.likely_parents("puppy")) == Labels{"dog", "animal", "cat"});
  CHECK(ball.likely_parents("animal").empty());

  const ss::PoincareEmbedding<> fitted(ball.matrix(), {0, 1.2, 3, 1.5});
  const auto parents = fitted.likely_parents("puppy");
  CHECK(labels_of(parents) == Labels{"dog", "cat", "animal"});
  CHECK(parents[0].score == fitted.kind_of("puppy", "dog"));
  CHECK(parents[2].score == Approx(-std::log(3)));
}

TEST_CASE("a ball's searches take the common options, alone or in a batch") {
  using Labels = std::vector<std::string>;
  const auto ball = small_ball();
  const auto no_dog = [](const std::string& label) { return label != "dog"; };
  CHECK(labels_of(ball.nearest("puppy", 1, {.filter = no_dog})) == Labels{"animal"});
  CHECK(labels_of(ball.nearest("dog", 5, {.max_score = 1.5})) == Labels{"animal"});
  CHECK(labels_of(ball.nearest("dog", 1, {.min_score = 1.5})) == Labels{"puppy"});
  CHECK(labels_of(ball.likely_descendants("animal", 5, {.filter = no_dog})).size() == 2);
  const Labels asked{"puppy", "dog"};
  CHECK(ball.nearest_each(asked)[1] == ball.nearest("dog"));
  CHECK(ball.nearest_each(std::vector{ball.point("cat")})[0][0].label == "cat");
  CHECK(ball.likely_parents_each({"dog", "cat"}, 1).size() == 2);
  CHECK(ball.likely_ancestors_each(asked)[0] == ball.likely_ancestors("puppy"));
  CHECK(ball.likely_parents_each(asked)[0] == ball.likely_parents("puppy"));
  CHECK(ball.likely_descendants_each(asked)[1] == ball.likely_descendants("dog"));
}

TEST_CASE("a copy of a ball outlives it, and a moved-from ball is empty") {
  auto ball = small_ball();
  const auto copy = ball;
  static_cast<void>(ss::PoincareEmbedding<>(std::move(ball)));
  CHECK(copy.distance("animal", "dog") == Approx(std::log(3)));
  CHECK_THROWS_AS(ball.nearest("dog"), ss::UnknownLabel);  // NOLINT(bugprone-use-after-move)
}

TEST_CASE("the threaded search agrees with sorting every distance") {
  constexpr int size = 20'000;
  ss::Random random(3);
  const ss::PoincareEmbedding<int> ball(
      ss::LabelIndex<int>::numbered(size),
      ss::DenseValues<double>::NullaryExpr(size, 6, [&] { return 0.8 * random.uniform() - 0.4; }));
  std::vector<double> expected;
  for (int i = 1; i < size; ++i) expected.push_back(ball.distance(0, i));
  std::ranges::sort(expected);
  const auto found = ball.nearest(0, 20, GENERATE(1, 3));
  REQUIRE(found.size() == 20);
  for (int i = 0; i < 20; ++i) {
    CHECK(found[i].score == Approx(expected[i]).epsilon(1e-12));
    CHECK(found[i].score == Approx(ball.distance(0, found[i].label)).epsilon(1e-12));
  }

  CHECK(ball.rank(0, found[19].label, 3) == 20);
  CHECK((ball.distances(0, 3).values() == ball.distances(0, 1).values()));

  const auto all = ball.likely_descendants(0, size);
  CHECK(ball.likely_descendants(0, 20) == ss::Ranking<int>(all.begin(), all.begin() + 20));
  CHECK(all[0].score == Approx(ball.depth(all[0].label) - ball.distance(0, all[0].label)));
}

TEST_CASE("scans agree with single distances at every scale, on every instruction set") {
  constexpr int size = 203;
  const int dimensions = GENERATE(1, 2, 5, 8, 11);
  ss::Random random(4);
  ss::DenseValues<double> points =
      ss::DenseValues<double>::NullaryExpr(size, dimensions, [&] { return random.normal(); });
  for (int i = 0; i < size; ++i) {
    const double small = std::pow(10, -0.07 * (i + 1));
    points.row(i) *= (i % 2 == 0 ? small : 1 - small) / points.row(i).norm();
  }
  points.row(size - 1) = points.row(7);
  for_each_instruction_set([&] {
    const ss::PoincareEmbedding<int> ball(ss::LabelIndex<int>::numbered(size), points);
    for (const int from : {0, 7, 150, 151}) {
      const auto all = ball.distances(from);
      for (int to = 0; to < size; ++to) {
        REQUIRE(all(to) == Approx(ball.distance(from, to)).epsilon(1e-14).scale(0));
        REQUIRE(all(to) ==
                Approx(ss::poincare_distance(ball.point(from), ball.point(to))).epsilon(1e-9));
      }
      REQUIRE(all(7) == all(size - 1));
      for (ss::Index place = 0; const auto& found : ball.nearest(from, size)) {
        REQUIRE(ball.rank(from, found.label) == ++place);
      }
    }
  });
}

TEST_CASE("a ball names the label or the point that it cannot take") {
  const auto ball = small_ball();
  CHECK_THROWS_WITH(ball.distance("dog", "wolf"), mentions("wolf"));
  CHECK_THROWS_AS(ball.nearest(Eigen::Vector3d(0, 0, 0), 1), ss::InvalidArgument);
  CHECK_THROWS_AS(ball.distances(Eigen::Vector2d(1, 1)), ss::InvalidArgument);
  CHECK_THROWS_WITH(ss::PoincareEmbedding<>({"in", "out"}, ss::DenseValues<double>{{0, 0}, {0, 1}}),
                    mentions("\"out\" has norm 1"));
}
