// Small: 30 points. Large: 200,000, of which the default 1,500 are drawn.

#include <cmath>
#include <string>

#include <semspace/plot/disk.hpp>
#include <semspace/plot/hierarchy.hpp>
#include <semspace/plot/scatter.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using bench::Timer;
using ss::Index;

Index point_count(const Timer& timer) { return timer.pick(30, 200'000); }

template <ss::Real Scalar>
void points(const Timer& timer) {
  const auto matrix = bench::dense_matrix<Scalar>(point_count(timer), 20);
  const ss::Embedding<std::string, Scalar> words(matrix);
  timer.time("`plot_scatter`, matrix", [&] { return ss::plot_scatter(matrix, 0, 1); });
  timer.time("`plot_scatter`, embedding with a focus",
             [&] { return ss::plot_scatter(words, 0, 1, {.focus = bench::word(7)}); });
}

void hierarchies(const Timer& timer) {
  const ss::Hierarchy<> tree(bench::hierarchy_pairs(point_count(timer)));
  ss::DenseValues<double> places = bench::dense_matrix(tree.size(), 2).values();
  for (auto place : places.rowwise()) place *= std::tanh(4 * place.norm()) * 0.999 / place.norm();
  const ss::PoincareEmbedding<> ball(tree.labels(), places);
  timer.time("`plot_hierarchy`", [&] { return ss::plot_hierarchy(tree); });
  timer.time("`plot_disk`", [&] { return ss::plot_disk(ball, tree); });
  timer.time("`plot_disk` with a focus",
             [&] { return ss::plot_disk(ball, tree, {.focus = bench::word(7)}); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(points<float>, points<double>);
  sweep.run(hierarchies);
  return 0;
}
