#include <string>
#include <tuple>

#include <semspace/io/save/matrix.hpp>
#include <semspace/io/save/network.hpp>
#include <semspace/io/save/space.hpp>
#include <semspace/io/save/svd.hpp>
#include <semspace/network/matrices.hpp>

#include "saving.hpp"

namespace {

const auto itself = [](const auto& value) { return value; };

const auto cells_and_labels = [](const auto& m) {
  return std::tuple(m.row_labels(), m.col_labels(),
                    Eigen::MatrixXd(m.template cast<double>().values()));
};

TEST_CASE("Indexes, vectors, matrices and networks are the same after loading") {
  using namespace std::string_literals;
  check_saving("labels", ss::LabelIndex<>{"", "a\0\xff"s, "new york"}, itself);
  check_saving("integer_labels", ss::LabelIndex<int>{-7, 2'000'000'000}, itself);
  check_saving("vector", ss::Vector<>({"a", "b"}, Eigen::Vector2d(1, -0.1)),
               [](const auto& v) { return std::tuple(v.labels(), v.values()); });
  check_saving("dense_matrix",
               ss::DenseMatrix<>({"a", "b"}, ss::DenseValues<double>{{1, 2}, {3, 4}}),
               cells_and_labels);
  check_saving("empty_matrix", ss::SparseMatrix<>(), cells_and_labels);

  ss::Network network;
  network.add("pig", "HasA", "leg", 0.75);
  network.add("pig", "CapableOf", "fly", -0.5);
  check_saving("network", network, itself);
  check_saving("feature_matrix", ss::concept_feature_matrix(network).cast<float>(),
               cells_and_labels);
}

TEST_CASE("An embedding answers the same after loading") {
  const ss::Embedding<> words({"cat", "dog", "car"},
                              ss::DenseValues<float>{{1, 0.1F}, {2, 0.5F}, {0, 1}});
  check_saving("embedding", words,
               [](const auto& e) { return std::tuple(e.values(), e.nearest("cat", 2)); });
}

TEST_CASE("An SVD keeps its means and its report") {
  const ss::Svd<std::string, int> f{
      .u = {{"a", "b"}, ss::DenseValues<double>{{0.6}, {0.8}}},
      .s = Eigen::VectorXd::Constant(1, 3),
      .v = {{7, 9}, ss::DenseValues<double>{{1}, {0}}},
      .col_means = Eigen::Vector2d(0.5, 2),
      .report = {.residual = 1e-9, .rank = 1, .explained = 0.9, .products = 4}};
  check_saving("svd", f, [](const auto& g) {
    return std::tuple(cells_and_labels(g.u), g.s, cells_and_labels(g.v), g.col_means,
                      g.report.residual, g.report.rank, g.report.explained, g.report.products);
  });
}

TEST_CASE("An SVD keeps its method, and one without loses the rows that are rounding errors") {
  ss::Svd<std::string, int> f{
      .u = {{"a", "b", "c"}, ss::DenseValues<double>{{1}, {1e-12}, {1e-17}}},
      .s = Eigen::VectorXd::Constant(1, 3),
      .v = {{7, 9}, ss::DenseValues<double>{{1}, {-1e-17}}},
      .report = {.rank = 1, .products = 4, .method = ss::SvdMethod::spectra}};
  check_saving("svd_with_method", f, [](const auto& g) {
    return std::tuple(cells_and_labels(g.u), g.report.products, g.report.method);
  });

  f.report.method = ss::SvdMethod::automatic;
  const auto old = ss::load<decltype(f)>(pipe_input(saved_bytes(f)));
  CHECK(old.u("b", 0) == 1e-12);
  CHECK(old.u("c", 0) == 0);
  CHECK(old.v(9, 0) == 0);
}

}  // namespace
