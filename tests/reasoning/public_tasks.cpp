// Quality on public data, with default options. The larger graphs are in benchmarks/.

#include <string>

#include <semspace/io/matrix_table.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/reasoning/hold_out.hpp>
#include <semspace/reasoning/link_ranks.hpp>
#include <semspace/reasoning/recommender_scores.hpp>

#include "support/test.hpp"

TEST_CASE("Missing facts are found as well as trained embeddings find them", "[.data]") {
  const auto [name, least] =
      GENERATE(table<std::string, double>({{"umls", 0.97}, {"codex-s", 0.47}}));
  const std::string folder = "knowledge-graphs/" + name;
  const auto part = [&](const char* file) { return ss::read_network(public_data(folder + file)); };
  const auto model = ss::link_predictor(part("/train.txt"));
  CHECK(ss::evaluate_links(model, part("/test.txt"), part("/valid.txt")).mean_reciprocal_rank >
        least);
}

TEST_CASE("MovieLens is ranked and rated well", "[.data]") {
  const auto ratings = ss::read_matrix_table<int>(public_data("movielens/ratings.csv"));
  const auto [train, test] = ss::hold_out(ratings, {.share = 0.2});
  const auto scores = ss::evaluate_recommender(ss::recommender(train), test);
  CHECK(scores.ndcg > 0.28);
  CHECK(scores.rmse < 0.885);
}
