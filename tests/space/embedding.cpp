#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include <semspace/space/embedding.hpp>
#include <semspace/space/print.hpp>

#include "space/fixtures.hpp"
#include "support/test.hpp"

namespace {

using WordList = std::vector<std::string>;

// The axes are royal, male, female and edible.
ss::Embedding<> court() {
  return {{"king", "queen", "man", "woman", "apple", "nothing"},
          ss::DenseValues<float>{
              {2, 2, 0, 0}, {1, 0, 1, 0}, {0, 3, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 5}, {0, 0, 0, 0}}};
}

}  // namespace

TEST_CASE("An embedding shares its matrix and keeps the values as they are") {
  const auto matrix = court().matrix();
  const ss::Embedding words(matrix);
  CHECK(words.size() == 6);
  CHECK(words.dimensions() == 4);
  CHECK(words.values().data() == matrix.values().data());
  CHECK(words.labels().shares_with(matrix.row_labels()));
  CHECK(words.vector("apple") == Eigen::Vector4f(0, 0, 0, 5));
}

TEST_CASE("Similarity is the cosine, and 0 with a vector of zeros") {
  const auto words = court();
  CHECK(words.similarity("king", "queen") == Approx(0.5));
  CHECK(words.similarity("nothing", "king") == 0);
  CHECK(words.similarity("nothing", "nothing") == 0);
  CHECK(words.nearest("nothing", 2) == ss::Ranking<>{{"king", 0}, {"queen", 0}});
  CHECK(words.nearest(Eigen::Vector4f::Zero(), 1) == ss::Ranking<>{{"king", 0}});
}

TEST_CASE("Cosines are symmetric to the bit and never pass 1, at any scale") {
  const auto values = normal_values<double>(40, 33, 1);
  const ss::Embedding<int, double> plain(int_labels(40), values);
  for (const double scale : {1e-308, 1e-300, 1e-141, 1.0, 1e139, 1e300, 3e307}) {
    const ss::Embedding<int, double> space(int_labels(40), values * scale);
    for (const int a : space.labels()) {
      REQUIRE(space.similarity(a, 1007) == space.similarity(1007, a));
      REQUIRE(space.similarity(a, 1007) == Approx(plain.similarity(a, 1007)).margin(1e-12));
      REQUIRE(space.similarity(a, a) <= 1);
    }
  }
}

TEST_CASE("Subnormal and huge vectors are searched like any others") {
  const ss::DenseValues<double> whole = (normal_values<double>(400, 20, 2) * 3).array().round();
  Eigen::VectorXd scales(400);
  const std::vector<int> exponents{-1074, -1040, -600, 0, 600, 1019};
  for (int i = 0; i < 400; ++i) scales[i] = std::ldexp(1, exponents[i % 6]);
  const ss::Embedding<int, double> plain(int_labels(400), whole);
  const ss::Embedding<int, double> scaled(int_labels(400), scales.asDiagonal() * whole);
  for (int i = 0; i < 12; ++i) {
    const int label = first_label + i;
    CHECK(scaled.similarity(label, label) == Approx(1).epsilon(1e-14));
    check_same_ranking(scaled.nearest(label), plain.nearest(label));
    check_same_ranking(scaled.nearest(scaled.vector(label)), plain.nearest(plain.vector(label)));
    check_same_ranking(scaled.analogy(label, 1024, 1029, 5), plain.analogy(label, 1024, 1029, 5));
  }
}

TEST_CASE("Top 0 is nothing, top n above the size is everything, and ties go to the earlier") {
  const auto words = court();
  CHECK(words.nearest("king", 0).empty());
  CHECK(labels_of(words.nearest("king", std::numeric_limits<ss::Index>::max())) ==
        WordList{"man", "queen", "woman", "apple", "nothing"});
  CHECK_THROWS_WITH(words.nearest("king", -1), mentions("-1"));
}

TEST_CASE("A query may be a vector or a mix of labels") {
  const auto words = court();
  CHECK(words.nearest(Eigen::RowVector4d(0, 0, 0, 0.1), 1) == ss::Ranking<>{{"apple", 1}});
  CHECK(words.nearest(words.matrix().row("apple"), 1) == ss::Ranking<>{{"apple", 1}});
  CHECK(words.nearest(std::vector<float>{0, 0, 0, 2}, 1) == ss::Ranking<>{{"apple", 1}});
  CHECK(words.nearest({"king", "woman", {"man", -1}}, 1) == words.analogy("man", "king", "woman"));
  CHECK(labels_of(words.nearest({{"man", 0.1}, {"woman", 2}}, 2)) == WordList{"queen", "king"});
  for (const auto rule : {ss::AnalogyRule::addition, ss::AnalogyRule::multiplication}) {
    CHECK(labels_of(words.analogy("man", "king", "woman", 1, rule)) == WordList{"queen"});
  }
}

TEST_CASE("Batches answer as single searches do") {
  const auto words = court();
  const auto all = words.nearest_all(3);
  const auto by_vector = words.nearest_each(words.values(), 3);
  REQUIRE(std::ssize(all) == words.size());
  for (int i = 0; i < words.size(); ++i) {
    CHECK(all[i] == words.nearest(words.labels()[i], 3));
    CHECK(by_vector[i] == words.nearest(words.values().row(i), 3));
  }
  CHECK(words.nearest_each({"man", "king"}, 3) == std::vector{all[2], all[0]});
  CHECK(words.nearest_each(std::vector{words.vector("man")}, 3)[0] == by_vector[2]);
  const ss::Mix<> mix{"king", {"man", -1}};
  CHECK(words.nearest_each(std::vector<ss::Mix<>>{mix}, 3)[0] == words.nearest(mix, 3));
}

TEST_CASE("A long batch reports its progress, and can be stopped") {
  const ss::Embedding<int> space(int_labels(3000), normal_values<float>(3000, 4, 2));
  std::vector<std::int64_t> done;
  const auto note = [&](const ss::Progress& progress) {
    done.push_back(progress.done);
    return progress.total == 3000;
  };
  CHECK(space.nearest_all(2, {.threads = 2, .progress = note}) == space.nearest_all(2));
  REQUIRE(done.size() > 1);
  CHECK(done.back() == 3000);
  CHECK_THROWS_AS(space.nearest_all(2, {.progress = [](const auto&) { return false; }}),
                  ss::Stopped);
}

TEST_CASE("The odd one out, and a label's rank") {
  const auto words = court();
  CHECK(words.odd_one_out({"king", "apple", "queen", "man"}) == "apple");
  CHECK(words.rank("king", "king") == 0);
  for (ss::Index place = 0; const auto& entry : words.nearest("king", 9)) {
    CHECK(words.rank("king", entry.label) == ++place);
  }
}

TEST_CASE("Adding rows leaves earlier copies as they were") {
  auto words = court();
  words.add("pear", Eigen::Vector4d(0, 0, 1, 9));
  const auto before = words;
  const auto matrix = words.matrix();
  words.add(ss::Embedding<>({"plum", "fig"}, ss::DenseValues<float>{{0, 0, 0, 1}, {0, 1, 0, 1}}));
  CHECK(labels_of(words.nearest("apple", 3)) == WordList{"plum", "pear", "fig"});
  CHECK(labels_of(before.nearest("apple", 2)) == WordList{"pear", "king"});
  CHECK(matrix.rows() == 7);
}

TEST_CASE("A row that cannot be added changes nothing") {
  auto words = court();
  CHECK_THROWS_WITH(words.add("king", Eigen::Vector4f::Ones()), mentions("king"));
  CHECK_THROWS_WITH(words.add(words), mentions("king"));
  CHECK_THROWS_WITH(words.add("pear", Eigen::Vector3f::Ones()), mentions("4 dimensions"));
  CHECK_THROWS_WITH(words.add("pear", Eigen::Vector4d::Constant(1e300)), mentions("pear"));
  CHECK(words.labels() == court().labels());
  CHECK(words.values() == court().values());
}

TEST_CASE("A selection is an embedding of its own") {
  const auto some = court().select({"woman", "king", "queen"});
  CHECK(labels_of(some.nearest("king")) == WordList{"queen", "woman"});
  CHECK(some.similarity("king", "queen") == court().similarity("king", "queen"));
}

TEST_CASE("Empty embeddings answer with nothing") {
  CHECK(ss::Embedding<>().nearest_all().empty());
  CHECK(ss::Embedding<>().matrix().rows() == 0);
  CHECK(court().select({}).nearest(Eigen::Vector4f::Ones()).empty());
  const ss::Embedding<int> flat(int_labels(300), ss::DenseValues<float>(300, 0));
  CHECK(flat.nearest_all(1)[0] == ss::Ranking<int>{{1001, 0}});
}

TEST_CASE("Bad input to an embedding is named") {
  const auto words = court();
  CHECK_FALSE(words.contains("duke"));
  CHECK_THROWS_WITH(words.nearest("duke"), mentions("duke"));
  CHECK_THROWS_WITH(words.nearest_each({"king", "duke"}), mentions("duke"));
  CHECK_THROWS_WITH(words.analogy("man", "duke", "woman"), mentions("duke"));
  CHECK_THROWS_WITH(words.nearest({"man", {"king", std::nan("")}}), mentions("king"));
  CHECK_THROWS_WITH(words.nearest(Eigen::Vector3f::Ones()), mentions("4 dimensions"));
  CHECK_THROWS_WITH(words.nearest(Eigen::MatrixXf::Ones(2, 2)), mentions("2 by 2"));
  CHECK_THROWS_WITH(words.nearest(Eigen::Vector4d::Constant(std::nan(""))), mentions("NaN"));
  CHECK_THROWS_WITH(words.odd_one_out({}), mentions("at least one"));
  CHECK_THROWS_AS(ss::Embedding<int>(int_labels(2), normal_values<float>(2, 2, 1)).nearest(0),
                  ss::UnknownLabel);

  ss::DenseValues<float> values = words.values();
  values(3, 1) = GENERATE(std::numeric_limits<float>::infinity(), std::nanf(""));
  CHECK_THROWS_WITH(ss::Embedding<>(words.labels(), values), mentions("woman"));
  CHECK_THROWS_WITH(ss::Embedding<>({"king"}, values), mentions("labels"));
}

TEST_CASE("An embedding prints a preview") {
  std::ostringstream out;
  out << court().select({"apple"});
  CHECK(out.str() == "Embedding (1 by 4)\n       0  1  2  3\napple  0  0  0  5\n");
}
