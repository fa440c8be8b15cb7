#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <Eigen/LU>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/reasoning/hold_out.hpp>
#include <semspace/reasoning/recommender_scores.hpp>

#include "support/test.hpp"

namespace {

/// Users watch, and rate higher, the films whose ids have the same parity as their own. Film 999
/// has one rating, of five stars.
ss::SparseMatrix<int> film_ratings(int users, int films, bool clicks = false) {
  ss::Random random(1);
  ss::SparseMatrixBuilder<int> builder;
  for (int user = 0; user < users; ++user) {
    for (int film = 0; film < films; ++film) {
      const bool suits = user % 2 == film % 2;
      if (random.uniform() >= (suits ? 0.7 : 0.25)) continue;
      builder.add(user, film, clicks ? 1 : (suits ? 4 : 1) + static_cast<double>(random.below(2)));
    }
  }
  builder.add(1, 999, clicks ? 1 : 5);
  return std::move(builder).build();
}

}  // namespace

TEST_CASE("Recommendations are EASE's, over users, over items and by SVD") {
  const auto [users, films, max_exact] =
      GENERATE(table<int, int, int>({{12, 20, 100}, {30, 12, 100}, {30, 12, 0}}));
  const auto clicks = film_ratings(users, films, true);
  const auto model = ss::recommender(clicks, {.max_exact = max_exact});
  const Eigen::MatrixXd x = clicks.values();
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(x.cols(), x.cols());
  const Eigen::MatrixXd p =
      (x.transpose() * x + model.model().ridge.ridge().penalty * identity).inverse();
  const Eigen::MatrixXd b = identity - p * p.diagonal().cwiseInverse().asDiagonal();
  const Eigen::RowVectorXd expected = x.row(2) * b + x.colwise().mean() / 1000;

  const auto found = model.recommend(2, 100);
  CHECK(std::ssize(found) == (x.row(2).array() == 0).count());
  ss::Mix<int> own;
  for (const int film : clicks.col_labels()) {
    if (clicks(2, film) != 0) own.emplace_back(film);
  }
  CHECK(labels_of(model.recommend_for(own, 3)) == labels_of(model.recommend(2, 3)));
  for (const auto& [film, score] : found) {
    CHECK(score == Approx(expected[clicks.col_labels().position(film)]).margin(1e-4));
    const auto why = model.explain(2, film);
    CHECK(why.prediction == Approx(score).margin(1e-5));
    CHECK(why.reasons.size() == own.size());
  }
  CHECK(model.predict(2, 999) == 1);
}

TEST_CASE("A recommender learns tastes, for old users and new ones") {
  const auto [train, test] = ss::hold_out(film_ratings(100, 40), {.share = 0.2});
  const auto model = ss::recommender(train);
  const auto scores = ss::evaluate_recommender(model, test, {.min_rating = 4});
  CHECK(scores.rmse < 0.7);  // the noise alone gives 0.5, and the mean 1.4
  CHECK(scores.recall > 0.9);
  for (const auto& list : model.recommend_each({2, 4, 6}, 3)) {
    for (const int film : labels_of(list)) CHECK(film % 2 == 0);
  }
  CHECK(model.recommend_each({3, -1}) == std::vector{model.recommend(3), model.recommend(-1)});
  CHECK(model.recommend_for({1, 3, 12345}, 1).at(0).label % 2 == 1);
  CHECK(model.recommend_for({{1, -1}, {3, -1}}, 1).at(0).label % 2 == 0);
  for (const int film : labels_of(model.similar_items(7, 5)))
    CHECK((film % 2 == 1 && film < 40 && film != 7));
  CHECK(model.similar_items_each({7, 8}) ==
        std::vector{model.recommend_for({7}), model.similar_items(8)});
  CHECK(model.predict_for({{1, 5}, {2, 1}, {3, 5}, {4, 1}}, 5) >
        1 + model.predict_for({{1, 1}, {2, 5}, {3, 1}, {4, 5}}, 5));
  const auto is_late = [](int film) { return film > 30; };
  CHECK(model.recommend(2, 1, {.filter = is_late}).at(0).label > 30);
}

TEST_CASE("Unknown users and items get the best fallback") {
  const auto ratings = film_ratings(30, 12);
  const auto model = ss::recommender(ratings);
  CHECK(model.predict(-1, -1) == Approx(ratings.values().coeffs().mean()));
  CHECK(model.predict(-1, 999) > model.predict(-1, -1));
  CHECK(model.predict(-1, 999) < 4.5);
  CHECK(model.recommend(-1, 100).back().label == 999);
  CHECK(model.recommend_for({}) == model.recommend(-1));
  CHECK(model.explain(-1, 3).reasons.empty());
  CHECK_THROWS_AS(model.similar_items(-1), ss::UnknownLabel);
}

TEST_CASE("A recommender does not depend on the unit of the ratings, or on threads") {
  const auto ratings = film_ratings(100, 50);
  const auto model = ss::recommender(ratings, {.threads = 1});
  const auto other = ss::recommender(ratings, {.threads = 3});
  CHECK(other.recommend(3) == model.recommend(3));
  CHECK(other.predict(3, 4) == model.predict(3, 4));
  const auto huge = ss::recommender(ratings * 1e300);
  CHECK(huge.recommend(3) == model.recommend(3));
  CHECK(huge.predict(3, 4) / 1e300 == Approx(model.predict(3, 4)).epsilon(1e-3));
}

TEST_CASE("nDCG, recall and RMSE follow their formulas") {
  const auto model = ss::recommender(film_ratings(30, 12, true));
  const auto list = model.recommend(-1, 3);
  ss::SparseMatrixBuilder<int> builder;
  builder.add(-1, list[1].label, 1);
  builder.add(-1, -5, 3);
  builder.add(-2, list[0].label, 0);
  const auto test = std::move(builder).build();
  const auto scores = ss::evaluate_recommender(model, test, {.n = 3});
  CHECK(scores.users == 1);
  CHECK(scores.recall == 0.5);
  CHECK(scores.ndcg == Approx(1 / std::log2(3) / (1 + 1 / std::log2(3))));
  CHECK(scores.rmse == Approx(std::sqrt(5.0 / 3)));
  CHECK_THROWS_WITH(ss::evaluate_recommender(model, test, {.min_rating = 4}),
                    mentions("min_rating"));
}

TEST_CASE("A recommender takes one rating, and refuses none or a NaN") {
  const auto one = [](double value) {
    return ss::SparseMatrix<int>(
        {7}, {8}, ss::SparseValues<double>(Eigen::MatrixXd::Ones(1, 1).sparseView() * value));
  };
  CHECK(ss::recommender(one(3)).predict(7, 8) == 3);
  CHECK(ss::recommender(one(-3), {.max_exact = 0}).recommend(7).empty());
  CHECK_THROWS_WITH(ss::recommender(one(std::numeric_limits<double>::quiet_NaN())),
                    mentions("(7, 8)"));
  CHECK_THROWS_AS(ss::recommender(ss::SparseMatrix<int>()), ss::InvalidArgument);
  const auto stop = [](const ss::Progress&) { return false; };
  CHECK_THROWS_AS(ss::recommender(film_ratings(30, 12), {.progress = stop}), ss::Stopped);
}
