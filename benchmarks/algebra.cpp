// Each operation by label beside the same work on bare Eigen matrices. Under "shared" the operands
// have one index, as results of one matrix do; under "equal" they have separate copies of it.

#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <semspace/core/random.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/category.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/select.hpp>
#include <semspace/matrix/stack.hpp>
#include <semspace/network/matrices.hpp>

#include "support/networks.hpp"

namespace {

namespace ss = semspace;
using SparseCells = ss::SparseValues<double>;
using DenseCells = ss::DenseValues<double>;

template <class Label>
ss::LabelIndex<Label> separate(const ss::LabelIndex<Label>& labels) {
  return ss::LabelIndex<Label>(std::vector<Label>(labels.begin(), labels.end()));
}

template <ss::StoredMatrix M>
M separate(const M& a) {
  return ss::with_labels(a, separate(a.row_labels()), separate(a.col_labels()));
}

template <class Label>
ss::Vector<Label> separate(const ss::Vector<Label>& v) {
  return {separate(v.labels()), v.values()};
}

template <class Call>
void add(const std::string& name, const Call& call) {
  benchmark::RegisterBenchmark(name.c_str(), [call](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(call());
  })->UseRealTime();
}

/// `on_labels` and `on_cells` do the same work, the second on the operands' values.
template <class A, class B, class OnLabels, class OnCells>
void compare(const std::string& name, const A& a, const B& b, OnLabels on_labels,
             OnCells on_cells) {
  add(name + "/eigen", [=] { return on_cells(a.values(), b.values()); });
  add(name + "/shared", [=] { return on_labels(a, b); });
  add(name + "/equal", [=, copy = separate(b)] { return on_labels(a, copy); });
}

/// For an expression that reads the same on labels and in Eigen, where it must become a `Result`.
template <class Result, class A, class B, class Expression>
void compare(const std::string& name, const A& a, const B& b, Expression expression) {
  compare(name, a, b, expression,
          [=](const auto& x, const auto& y) { return Result(expression(x, y)); });
}

using Facts = ss::SparseMatrix<std::string, ss::Feature>;

void add_arithmetic(const Facts& whole) {
  ss::Random random(1);
  const auto most = [&](const auto&, const auto&, double) { return random.uniform() < 0.8; };
  const auto a = ss::filter_entries(whole, most);
  const auto b = ss::filter_entries(whole, most);
  const ss::DenseMatrix<> u(a.row_labels(), DenseCells::Random(a.rows(), 100));
  const ss::DenseMatrix<ss::Feature> v(a.col_labels(), DenseCells::Random(a.cols(), 100));
  const ss::DenseMatrix<ss::Axis> turn(u.col_labels(), DenseCells::Random(100, 100));

  const auto plus = [](const auto& x, const auto& y) { return x + y; };
  const auto times = [](const auto& x, const auto& y) { return x * y; };
  const auto elementwise = [](const auto& x, const auto& y) {
    return ss::elementwise_product(x, y);
  };
  compare<SparseCells>("Sparse + sparse", a, b, plus);
  compare<DenseCells>("Dense + dense", u, u * 2, plus);
  compare<Eigen::VectorXd>("Vector + vector", u.col(0), u.col(1), plus);
  compare("Sparse, element-wise product", a, b, elementwise,
          [](const auto& x, const auto& y) { return SparseCells(x.cwiseProduct(y)); });
  compare<SparseCells>("Sparse × sparse", a, b.transpose(), times);
  compare<DenseCells>("Sparse × dense", a, v, times);
  compare<DenseCells>("Dense × sparse", u.transpose(), a, times);
  compare<DenseCells>("Dense × dense", u, turn, times);
  compare<Eigen::VectorXd>("Sparse × vector", a, v.col(0), times);
  compare<Eigen::VectorXd>("Dense × vector", u, turn.col(0), times);
  const auto from_left = [](const auto& x, const auto& y) -> Eigen::RowVectorXd {
    return x.transpose() * y;
  };
  compare("Vector × sparse", u.col(0), a, times, from_left);
  compare("Vector × dense", u.col(0), u, times, from_left);
  add("Scaling/eigen", [=] { return SparseCells(a.values() * 2); });
  add("Scaling/shared", [=] { return a * 2; });
}

void add_parts(const Facts& a) {
  std::vector<Eigen::Triplet<double>> ones;
  ss::LabelIndex<> some;
  for (int i = 0; i < a.rows(); i += 2) ones.emplace_back(some.add(a.row_labels()[i]), i, 1);
  SparseCells selector(some.size(), a.rows());
  selector.setFromTriplets(ones.begin(), ones.end());
  add("Selecting half the rows/eigen", [=] { return SparseCells(selector * a.values()); });
  add("Selecting half the rows/shared", [=] { return ss::select_rows(a, some); });

  const auto top = ss::with_labels(a, ss::LabelIndex<int>::numbered(a.rows()), a.col_labels());
  const auto bottom =
      ss::with_labels(a, ss::LabelIndex<int>::numbered(a.rows(), -a.rows()), a.col_labels());
  compare(
      "Stacking rows", top, bottom,
      [](const auto& x, const auto& y) { return ss::stack_rows(x, y); },
      [](const SparseCells& x, const SparseCells& y) {
        SparseCells both(x.rows() + y.rows(), x.cols());
        both.topRows(x.rows()) = x;
        both.bottomRows(y.rows()) = y;
        return both;
      });

  add("Visiting every entry/eigen", [=] {
    double sum = 0;
    for (ss::Index row = 0; row < a.rows(); ++row) {
      for (SparseCells::InnerIterator cell(a.values(), row); cell; ++cell) sum += cell.value();
    }
    return sum;
  });
  add("Visiting every entry/shared", [=] {
    double sum = 0;
    for (const auto entry : ss::entries(a)) sum += entry.value;
    return sum;
  });

  const ss::Mix<> category{"car", "bus", "train", "bicycle"};
  const auto rows = a.row_labels().positions({"car", "bus", "train", "bicycle"});
  add("A category of four/eigen", [=] {
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(a.cols());
    for (const ss::Index row : rows) sum += a.values().row(row).transpose();
    return sum;
  });
  add("A category of four/shared", [=] { return category * a; });
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const Facts a = ss::concept_feature_matrix(ss::read_network(network_path()), {.cutoff = 5});
  add_arithmetic(a);
  add_parts(a);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
