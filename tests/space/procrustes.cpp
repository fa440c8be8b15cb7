#include <string>
#include <utility>
#include <vector>

#include <semspace/space/procrustes.hpp>

#include "space/fixtures.hpp"
#include "support/test.hpp"

namespace {

// A product of three reflections.
Eigen::MatrixXd orthogonal_matrix(ss::Index size) {
  Eigen::MatrixXd product = Eigen::MatrixXd::Identity(size, size);
  for (const int seed : {1, 2, 3}) {
    const Eigen::VectorXd normal = normal_values<double>(size, 1, seed).normalized();
    product -= 2 * (product * normal) * normal.transpose();
  }
  return product;
}

}  // namespace

TEMPLATE_TEST_CASE("Procrustes finds a rotation from the shared labels", "", float, double) {
  const Eigen::MatrixXd rotation = orthogonal_matrix(12);
  ss::DenseValues<double> values = normal_values<double>(90, 12, 4);
  values.row(50).setZero();
  // The target lacks the first labels, and has the others backwards and at other lengths.
  const ss::DenseValues<double> turned = values * rotation;
  const ss::DenseValues<double> stretched =
      Eigen::VectorXd::LinSpaced(90, 1, 50).asDiagonal() * turned;
  ss::Embedding<int, TestType> target;
  for (int i = 89; i >= 30; --i) target.add(first_label + i, stretched.row(i));
  const ss::Embedding<int, TestType> source(int_labels(90), values.cast<TestType>());

  const auto aligned = ss::procrustes(source, target);
  CHECK(aligned.pairs == 59);
  CHECK(aligned.mean_cosine == Approx(1));
  CHECK(aligned.rotation.template cast<double>().isApprox(rotation, 1e-5));
  CHECK(aligned.embedding.labels() == source.labels());
  CHECK(aligned.embedding.values().template cast<double>().isApprox(turned, 1e-5));
}

TEST_CASE("Procrustes on given pairs translates other labels, and keeps cosines") {
  const auto values = normal_values<double>(100, 8, 5);
  const ss::Embedding<int, double> source(int_labels(100), values);
  const ss::DenseValues<double> noisy =
      values * orthogonal_matrix(10).topRows(8) + 0.02 * normal_values<double>(100, 10, 6);
  ss::Embedding<std::string, double> target;
  std::vector<std::pair<int, std::string>> pairs{{7, "0"}, {1000, "unknown"}};
  for (int i = 0; i < 100; ++i) {
    target.add(std::to_string(i), noisy.row(i));
    if (i < 30) pairs.emplace_back(first_label + i, std::to_string(i));
  }
  const auto aligned = ss::procrustes(source, target, pairs);
  CHECK(aligned.pairs == 30);
  CHECK(aligned.embedding.similarity(1040, 1041) == Approx(source.similarity(1040, 1041)));
  for (int i = 30; i < 100; ++i) {
    CHECK(target.nearest(aligned.embedding.vector(first_label + i))[0].label == std::to_string(i));
  }
  pairs.resize(9);
  pairs.emplace_back(1002, "50");  // a second translation adds no direction
  CHECK_THROWS_WITH(ss::procrustes(source, target, pairs), mentions("at least 8, but is 7"));
}
