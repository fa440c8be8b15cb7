#include <cmath>
#include <map>
#include <string>
#include <utility>

#include <semspace/core/random.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/network/matrices.hpp>

#include "matrix/cells.hpp"

namespace {

ss::Network sports() {
  ss::Network network;
  network.add("baseball", "IsA", "sport", 3);
  network.add("baseball", "IsA", "game", 2);
  network.add("baseball", "IsA", "sport", 0.5);
  network.add("sport", "UsedFor", "baseball", -1);
  return network;
}

using FeatureCells = std::map<std::pair<std::string, ss::Feature>, double>;

FeatureCells cells_by_brute_force(const ss::Network& network, int cutoff) {
  FeatureCells cells;
  for (const auto& edge : network.edges()) {
    const auto& relation = network.relations()[edge.relation];
    const auto& source = network.concepts()[edge.source];
    const auto& target = network.concepts()[edge.target];
    cells[{source, ss::Feature::right(relation, target)}] += edge.weight;
    cells[{target, ss::Feature::left(relation, source)}] += edge.weight;
  }
  for (bool dropped = true; dropped;) {
    std::map<std::string, int> rows;
    std::map<ss::Feature, int> cols;
    for (const auto& [at, value] : cells) {
      ++rows[at.first];
      ++cols[at.second];
    }
    dropped = 0 < std::erase_if(cells, [&](const auto& cell) {
                return rows[cell.first.first] < cutoff || cols[cell.first.second] < cutoff;
              });
  }
  return cells;
}

}  // namespace

TEST_CASE("An edge gives a feature to each of its ends") {
  const auto network = sports();
  const auto a = ss::concept_feature_matrix(network);
  CHECK(a.row_labels().shares_with(network.concepts()));
  CHECK(a.col_labels()[0] == ss::Feature::right("IsA", "sport"));
  CHECK(a.col_labels()[1] == ss::Feature::left("IsA", "baseball"));
  CHECK(a.entry_count() == 6);
  CHECK(a("baseball", ss::Feature::right("IsA", "sport")) == 3.5);
  CHECK(a("sport", ss::Feature::left("IsA", "baseball")) == 3.5);
  CHECK(a("baseball", ss::Feature::left("UsedFor", "sport")) == -1);
}

TEST_CASE("A cutoff leaves what dropping short lines again and again leaves") {
  ss::Random random(1);
  ss::Network network;
  const auto name = [&](ss::Index count) {
    return std::to_string(random.below(1 + random.below(count)));
  };
  for (int i = 0; i < 900; ++i) network.add(name(60), name(3), name(60), random.normal());
  for (const int cutoff : {0, 1, 2, 4, 7, 100}) {
    CAPTURE(cutoff);
    const auto a = ss::concept_feature_matrix(network, {.cutoff = cutoff});
    const FeatureCells expected = cells_by_brute_force(network, cutoff);
    REQUIRE(a.entry_count() == std::ssize(expected));
    for (const auto& [at, value] : expected) REQUIRE(a(at.first, at.second) == value);
    for (ss::Index i = 0; i < a.rows(); ++i) REQUIRE(a.values().row(i).nonZeros() >= cutoff);
  }
  CHECK_THROWS_WITH(ss::concept_feature_matrix(network, {.cutoff = -1}), mentions("cutoff"));
}

TEST_CASE("A cutoff unravels a long chain from its ends") {
  ss::Network chain;
  for (int i = 0; i < 100'000; ++i) chain.add(std::to_string(i), "Next", std::to_string(i + 1));
  CHECK(ss::association_matrix(chain, {.cutoff = 2}).rows() == 0);
  chain.add("100000", "Next", "50000");
  CHECK(ss::association_matrix(chain, {.cutoff = 2}).rows() == 50'001);
}

TEST_CASE("Associations ignore relation and direction") {
  const auto a = ss::association_matrix<float>(sports());
  CHECK(a.row_labels().shares_with(a.col_labels()));
  CHECK(a("baseball", "sport") == 2.5F);
  CHECK(a("sport", "baseball") == 2.5F);
  CHECK(a("sport", "game") == 0);
}

TEST_CASE("Pairs keep their direction") {
  const auto a = ss::pair_relation_matrix(sports());
  CHECK(a.rows() == 3);
  CHECK(a({"baseball", "sport"}, "IsA") == 3.5);
  CHECK(a({"sport", "baseball"}, "IsA") == 0);
  CHECK(a({"sport", "baseball"}, "UsedFor") == -1);
}

TEST_CASE("An empty network gives empty matrices") {
  CHECK(ss::concept_feature_matrix({}, {.cutoff = 5}).cols() == 0);
  CHECK(ss::association_matrix({}).rows() == 0);
  CHECK(ss::pair_relation_matrix({}).rows() == 0);
}

TEST_CASE("A network refuses edges that mean nothing") {
  ss::Network network;
  CHECK_THROWS_WITH(network.add("a", "IsA", "b", NAN), mentions("(a, IsA, b)"));
  CHECK(network.concepts().empty());
  CHECK_THROWS_AS(ss::Network({"a"}, {"IsA"}, {{0, 0, 1}}), ss::InvalidArgument);
  const auto whole = sports();
  CHECK(ss::Network(whole.concepts(), whole.relations(), whole.edges()) == whole);
}

TEST_CASE("Large networks give what a builder gives edge by edge, on any threads") {
  ss::Random random(3);
  ss::Network network;
  ss::SparseMatrixBuilder<std::string, ss::Feature> features;
  ss::SparseMatrixBuilder<ss::ConceptPair, std::string> pairs;
  for (int i = 0; i < 60'000; ++i) {
    const std::string source = std::to_string(random.below(900));
    const std::string relation = std::to_string(random.below(7));
    const std::string target = std::to_string(random.below(300));
    network.add(source, relation, target, i);
    features.add(source, ss::Feature::right(relation, target), i);
    features.add(target, ss::Feature::left(relation, source), i);
    pairs.add({source, target}, relation, i);
  }
  const auto same = [](const auto& a, const auto& b) {
    return a.row_labels() == b.row_labels() && a.col_labels() == b.col_labels() &&
           same_entries(a.values(), b.values());
  };
  const auto by_feature = std::move(features).build();
  const auto by_pair = std::move(pairs).build();
  for (const int threads : {1, 3}) {
    CHECK(same(ss::concept_feature_matrix(network, {.threads = threads}), by_feature));
    CHECK(same(ss::pair_relation_matrix(network, {.threads = threads}), by_pair));
  }
}
