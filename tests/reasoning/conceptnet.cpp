// ConceptNet 4, against figures from SciPy in double.

#include <cmath>
#include <cstddef>
#include <string>

#include <semspace/io/network_table.hpp>
#include <semspace/io/ratings_table.hpp>
#include <semspace/matrix/category.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/reasoning/agreement.hpp>
#include <semspace/reasoning/views.hpp>
#include <semspace/svd/svd.hpp>

#include "animals.hpp"

namespace {

/// Equal once rounded to `places` decimals.
Approx to_places(double value, int places) {
  return Approx(value).epsilon(0).margin(0.5 * std::pow(10.0, -places));
}

template <class Label>
void check_top(const ss::Ranking<Label>& found, const ss::Ranking<>& expected, int places) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(ss::label_text(found.at(i).label) == expected[i].label);
    CHECK(found.at(i).score == to_places(expected[i].score, places));
  }
}

FeatureMatrix conceptnet(int cutoff) {
  return ss::concept_feature_matrix(ss::read_network(public_data("conceptnet4/en.tsv")),
                                    {.cutoff = cutoff});
}

FeatureMatrix people() { return ss::read_ratings(public_data("conceptnet4/ratings.tsv")); }

const ss::Mix<> vehicles{"car", "bus", "train", "bicycle"};
const auto can_fly = ss::Feature::right("CapableOf", "fly");

}  // namespace

TEST_CASE("All of ConceptNet gives SciPy's figures", "[.data]") {
  const auto a = conceptnet(0);
  CHECK(a.rows() == 22'144);
  CHECK(a.cols() == 115'760);
  CHECK(a.entry_count() == 450'404);
  CHECK(a("baseball", ss::Feature::right("IsA", "sport")) == to_places(3.609584, 6));
  check_top(
      (vehicles * a).top(3),
      {{"HasA/four wheel", 5.0384}, {"UsedFor/transportation", 4.9259}, {"MadeOf/metal", 4.8139}},
      4);

  const auto f = ss::svd(a, 100);
  CHECK(f.s[0] == to_places(55.214066, 6));
  CHECK(f.s[1] == to_places(38.805705, 6));
  CHECK(f.s[49] == to_places(15.648252, 6));
  CHECK(f.s[99] == to_places(12.840851, 6));
  CHECK(ss::reconstruct(f)("pig", has("leg")) == to_places(0.126064, 6));
  CHECK(ss::reconstruct(f)("pig", can_fly) == to_places(-0.178417, 6));
  CHECK(ss::similarity(f)("horse", "cow") == to_places(55.74813, 5));
  CHECK(ss::cosine_similarity(f)("horse", "cow") == to_places(0.773298, 6));
  CHECK(ss::cosine_similarity(f)("horse", "stapler") == to_places(-0.008528, 6));
  check_top(ss::similarity(f).row("table").top(3),
            {{"table", 165.034}, {"desk", 70.603}, {"chair", 52.840}}, 3);

  const auto g = ss::svd(ss::normalize_all(a), 100);
  CHECK(g.s[0] == to_places(7.466217, 6));
  CHECK(g.s[99] == to_places(3.111549, 6));
  check_top(ss::similarity(g).row("table").top(3),
            {{"table", 2.0541}, {"plate", 1.8166}, {"desk", 1.7541}}, 4);
  const auto judged = ss::agreement(ss::reconstruct(g), people());
  CHECK(judged.rated == 5461);
  CHECK(judged.share == to_places(0.6867, 4));
}

TEST_CASE("ConceptNet at cutoff 5 gives SciPy's figures", "[.data]") {
  const auto a = conceptnet(5);
  CHECK(a.rows() == 11'175);
  CHECK(a.cols() == 19'879);
  CHECK(a.entry_count() == 255'024);
  CHECK(a("baseball", ss::Feature::right("IsA", "sport")) == to_places(3.609584, 6));

  const auto f = ss::svd(a, 100);
  CHECK(f.s[0] == to_places(40.395903, 6));
  CHECK(f.s[1] == to_places(31.922991, 6));
  CHECK(f.s[49] == to_places(13.557914, 6));
  CHECK(f.s[99] == to_places(10.976857, 6));
  CHECK(ss::reconstruct(f)("pig", has("leg")) == to_places(0.162720, 6));
  CHECK(ss::reconstruct(f)("pig", can_fly) == to_places(-0.257554, 6));
  CHECK(ss::similarity(f)("horse", "cow") == to_places(36.74019, 5));
  CHECK(ss::cosine_similarity(f)("horse", "cow") == to_places(0.835960, 6));
  CHECK(ss::cosine_similarity(f)("horse", "stapler") == to_places(-0.039744, 6));
  check_top(ss::similarity(f).row("table").top(4),
            {{"table", 135.953}, {"desk", 60.093}, {"chair", 47.749}, {"kitchen", 43.018}}, 3);

  const auto g = ss::svd(ss::normalize_all(a), 100);
  CHECK(g.s[0] == to_places(6.049476, 6));
  CHECK(g.s[99] == to_places(2.541328, 6));
  check_top(ss::similarity(g).row("table").top(4),
            {{"table", 1.6421}, {"desk", 1.1624}, {"kitchen", 1.0022}, {"chair", 0.8400}}, 4);
  check_top((vehicles * ss::reconstruct(g)).top(2),
            {{"UsedFor/travel", 0.5106}, {"AtLocation/garage", 0.4925}}, 4);
  const auto judged = ss::agreement(ss::reconstruct(g), people());
  CHECK(judged.rated == 3724);
  CHECK(judged.share == to_places(0.7122, 4));
}
