// Small: 30 points. Large: 200,000, of which the default 1,500 are drawn, or 1,000 singular values.

#include <cmath>
#include <string>

#include <semspace/io/svg.hpp>
#include <semspace/plot/disk.hpp>
#include <semspace/plot/hierarchy.hpp>
#include <semspace/plot/scatter.hpp>
#include <semspace/plot/singular_values.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using bench::Timer;
using ss::Index;

Index point_count(const Timer& timer) { return timer.pick(30, 200'000); }

/// The picture counts as data, beside the `bytes` that it is drawn from.
template <class Draw>
void time_plot(const Timer& timer, const std::string& name, Index bytes, const Draw& draw) {
  timer.time(name, bytes + std::ssize(draw()), draw);
}

template <ss::Real Scalar>
void points(const Timer& timer) {
  const auto matrix = bench::dense_matrix<Scalar>(point_count(timer), 20);
  const ss::Embedding<std::string, Scalar> words(matrix);
  const Index bytes = bench::bytes_of(matrix);
  time_plot(timer, "`plot_scatter`, matrix", bytes, [&] { return ss::plot_scatter(matrix, 0, 1); });
  time_plot(timer, "`plot_scatter`, embedding with a focus", bytes,
            [&] { return ss::plot_scatter(words, 0, 1, {.focus = bench::word(7)}); });
  ss::Svd<std::string, std::string, Scalar> factors;
  factors.s = Eigen::VectorX<Scalar>::LinSpaced(timer.pick(30, 1'000), 1, 30).cwiseInverse();
  time_plot(timer, "`plot_singular_values`", 0, [&] { return ss::plot_singular_values(factors); });
}

void hierarchies(const Timer& timer) {
  const ss::Hierarchy<> tree(bench::hierarchy_pairs(point_count(timer)));
  ss::DenseValues<double> places = bench::dense_matrix(tree.size(), 2).values();
  for (auto place : places.rowwise()) place *= std::tanh(4 * place.norm()) * 0.999 / place.norm();
  const ss::PoincareEmbedding<> ball(tree.labels(), places);
  const Index bytes = tree.closure().size() * Index{sizeof(ss::Node)};
  time_plot(timer, "`plot_hierarchy`", bytes, [&] { return ss::plot_hierarchy(tree); });
  time_plot(timer, "`plot_disk`", bytes, [&] { return ss::plot_disk(ball, tree); });
  time_plot(timer, "`plot_disk` with a focus", bytes,
            [&] { return ss::plot_disk(ball, tree, {.focus = bench::word(7)}); });
  const std::string picture = ss::plot_disk(ball, tree);
  timer.time("`write_svg`, to the disk", std::ssize(picture),
             [&] { ss::write_svg(timer.file("disk.svg"), picture); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(points<float>, points<double>);
  sweep.run(hierarchies);
  return 0;
}
