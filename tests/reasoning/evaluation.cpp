#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/reasoning/agreement.hpp>
#include <semspace/reasoning/held_out_ranks.hpp>
#include <semspace/reasoning/hold_out.hpp>

#include "animals.hpp"
#include "matrix/cells.hpp"

namespace {

/// Few distinct values, so that there are many ties.
ss::SparseMatrix<int> coarse_cells(ss::Random& random, int rows, int cols, int cells) {
  ss::SparseMatrixBuilder<int> builder({.repeats = ss::Repeats::replace});
  for (int i = 0; i < cells; ++i) {
    const auto row = static_cast<int>(random.below(rows));
    const auto col = static_cast<int>(random.below(cols));
    builder.add(row, col, static_cast<double>(random.below(5) - 1));
  }
  return std::move(builder).build();
}

ss::ProductView<int> coarse_view(ss::Random& random, int rows, int cols) {
  const auto factor = [&](int size) {
    ss::DenseValues<double> values(size, 3);
    for (double& value : values.reshaped()) value = static_cast<double>(random.below(5) - 2);
    return ss::DenseMatrix<int>(ss::LabelIndex<int>::numbered(size), values);
  };
  const auto left = factor(rows);
  return {left, Eigen::Vector3d::Ones(), factor(cols)};
}

}  // namespace

TEST_CASE("Agreement counts what comparing every pair counts") {
  ss::Random random(2);
  const auto view = coarse_view(random, 25, 30);
  const auto ratings = coarse_cells(random, 30, 30, 500);
  ss::Agreement expected;
  std::int64_t agreeing = 0;
  for (const auto [row, col, rating] : ss::entries(ratings)) {
    ++(row < 25 ? expected.rated : expected.skipped);
    for (const auto other : ss::entries(ratings)) {
      if (row >= 25 || other.row >= 25 || rating <= other.value) continue;
      ++expected.pairs;
      agreeing += view(row, col) > view(other.row, other.col) ? 1 : 0;
      expected.tied += view(row, col) == view(other.row, other.col) ? 1 : 0;
    }
  }
  const auto found = ss::agreement(view, ratings);
  CHECK(found.pairs == expected.pairs);
  CHECK(found.tied == expected.tied);
  CHECK(found.rated == expected.rated);
  CHECK(found.skipped == expected.skipped);
  CHECK(found.share == static_cast<double>(agreeing) / static_cast<double>(expected.pairs));
}

TEST_CASE("Agreement copes with more than 2^32 pairs, and refuses to judge by none") {
  ss::Random random(3);
  const auto ratings = coarse_cells(random, 2000, 2000, 120'000);
  const auto perfect = ss::agreement(ratings, ratings);
  CHECK(perfect.pairs > std::int64_t{1} << 32U);
  CHECK(perfect.share == 1);
  const auto few = coarse_cells(random, 5, 5, 20);
  CHECK(ss::agreement(few * 0, few).share == 0);
  CHECK_THROWS_WITH(ss::agreement(few, few * 0), mentions("two different ratings"));
  CHECK_THROWS_WITH(ss::agreement(few * NAN, few), mentions("NaN"));
}

TEST_CASE("Held-out ranks are what counting higher scores gives") {
  ss::Random random(4);
  const auto view = coarse_view(random, 450, 200);
  const auto known = coarse_cells(random, 450, 200, 20'000);
  // Rows with many held-out cells are ranked another way.
  const auto held_out = coarse_cells(random, GENERATE(460, 5), 210, 2000);
  const auto seen = ss::to_dense(ss::reindex(ss::transform_values(known, [](double) { return 1; }),
                                             view.row_labels(), view.col_labels()));
  const auto wanted = ss::to_dense(ss::reindex(held_out, view.row_labels(), view.col_labels()));
  const auto scores = view.to_dense();
  std::vector<ss::Index> expected;
  for (const auto [row, col, weight] : ss::entries(wanted)) {
    if (weight <= 0 || seen(row, col) != 0) continue;
    expected.push_back(1 + (scores.values().row(row).array() >= view(row, col) &&
                            seen.values().row(row).array() == 0 &&
                            wanted.values().row(row).array() <= 0)
                               .count());
  }
  std::ranges::sort(expected);
  for (const int threads : {1, 3}) {
    const auto found = ss::rank_held_out(view, held_out, known, {.threads = threads});
    CHECK(found.ranks == expected);
    CHECK(found.skipped == held_out.entry_count() - std::ssize(expected));
  }
  CHECK_THROWS_AS(ss::rank_held_out(view, known, known), ss::InvalidArgument);
  const auto stop = [](const ss::Progress&) { return false; };
  CHECK_THROWS_AS(ss::rank_held_out(view, held_out, known, {.progress = stop}), ss::Stopped);
}

TEST_CASE("Ranks are summed up as MRR, mean rank and hits") {
  const ss::ProductView<int> view({{0}, ss::DenseValues<double>{{1}}}, Eigen::VectorXd::Ones(1),
                                  {{1, 2, 3, 4}, ss::DenseValues<double>{{4}, {3}, {2}, {1}}});
  ss::SparseMatrixBuilder<int> held_out;
  held_out.add(0, 1, 1);
  held_out.add(0, 4, 1);
  const auto found = ss::rank_held_out(view, std::move(held_out).build(), ss::SparseMatrix<int>());
  CHECK(found.mean_reciprocal_rank == Approx((1 + 1.0 / 3) / 2));
  CHECK(found.mean_rank == 2);
  CHECK(found.hits(2) == 0.5);
  CHECK(found.hits(3) == 1);
}

TEST_CASE("No repeat or mirror image of a test edge stays in training") {
  auto network = animals();
  const auto original = network;
  for (const auto& edge : original.edges()) {
    const auto [source, relation, target, weight] = original.named(edge);
    network.add(target, relation, source);
  }
  const auto [train, test] = ss::hold_out(network, {.share = 0.25});
  CHECK(train.edge_count() + test.edge_count() == network.edge_count());
  CHECK(static_cast<double>(test.edge_count()) == Approx(240).margin(60));
  CHECK(ss::elementwise_product(ss::association_matrix(train), ss::association_matrix(test))
            .entry_count() == 0);
  CHECK(ss::hold_out(network, {.share = 0.25}).test == test);
  CHECK(ss::hold_out(network, {.share = 0.25, .seed = 2}).test != test);
  CHECK_THROWS_WITH(ss::hold_out(network, {.share = 10}), mentions("share"));
}

TEST_CASE("A matrix is split cell by cell") {
  ss::Random random(5);
  const auto a = coarse_cells(random, 100, 100, 4000);
  const auto [train, test] = ss::hold_out(a);
  CHECK(train.entry_count() + test.entry_count() == a.entry_count());
  CHECK(static_cast<double>(test.entry_count()) == Approx(330).margin(60));
  CHECK((train + test - a).values().coeffs().isZero(0));
}

TEST_CASE("Splits and agreement are the same on any number of threads") {
  ss::Random random(6);
  const auto ratings = coarse_cells(random, 500, 400, 70'000);
  CHECK(same_entries(ss::hold_out(ratings, {.threads = 1}).test.values(),
                     ss::hold_out(ratings, {.threads = 3}).test.values()));
  const auto view = coarse_view(random, 490, 390);
  CHECK(ss::agreement(view, ratings, 3).share == ss::agreement(view.to_dense(), ratings, 1).share);

  ss::Network network;
  for (int i = 0; i < 50'000; ++i)
    network.add(std::to_string(i % 997), "R", std::to_string(i % 89));
  CHECK((ss::hold_out(network, {.threads = 1}).test == ss::hold_out(network, {.threads = 3}).test));
}
