// Small: 1,000 labels. Large: 100,000. A label has 20 sparse entries, 10 edges, 50 dense values or
// 2,048 bits. `save` waits for the disk, as do its peers. The types left out are made of these.

#include <string>

#include <semspace/io/save/hierarchy.hpp>
#include <semspace/io/save/matrix.hpp>
#include <semspace/io/save/network.hpp>
#include <semspace/io/save/poincare.hpp>
#include <semspace/io/save/space.hpp>
#include <semspace/io/save/svd.hpp>
#include <semspace/io/save/vsa.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using bench::Timer;
using ss::Index;

Index label_count(const Timer& timer) { return timer.pick(1'000, 100'000); }

template <ss::Saveable Model>
void save_and_load(const Timer& timer, const std::string& type, const Model& model) {
  const auto path = timer.file("model.semspace");
  ss::save(path, model);
  timer.time("`save` `" + type + '`', [&] { ss::save(path, model); });
  timer.time("`load` `" + type + '`', [&] { return ss::load<Model>(path); });
}

template <ss::Real Scalar>
void matrices(const Timer& timer) {
  const Index count = label_count(timer);
  const auto sparse = bench::sparse_matrix<Scalar>(count, count, 20 * count);
  const auto dense = bench::dense_matrix<Scalar>(count, 50);
  timer.share("saved_sparse", sparse.values());
  timer.share("saved_dense", dense.values());
  save_and_load(timer, "SparseMatrix", sparse);
  save_and_load(timer, "DenseMatrix", dense);
  save_and_load(timer, "Embedding", ss::Embedding<std::string, Scalar>(dense));
  save_and_load(timer, "Vector", dense.col(0));
  save_and_load(
      timer, "Svd",
      ss::Svd<std::string, std::string, Scalar>{dense, Eigen::VectorX<Scalar>::Ones(50), dense});
}

void models(const Timer& timer) {
  const Index count = label_count(timer);
  const auto labels = bench::words(count);
  timer.share_lines("saved_labels", labels);
  save_and_load(timer, "LabelIndex", labels);
  save_and_load(timer, "Network", bench::network(10 * count));
  const ss::Hierarchy<> tree(bench::hierarchy_pairs(count));
  save_and_load(timer, "RelatedPairs", tree.edges());
  save_and_load(timer, "Hierarchy", tree);
  save_and_load(timer, "PoincareEmbedding",
                ss::PoincareEmbedding<>(labels, bench::dense_matrix(count, 50).values() / 20));
  ss::ItemMemory<> memory(2'048, 1);
  for (const auto& label : labels) memory.add(label);
  save_and_load(timer, "ItemMemory", memory);
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(matrices<float>, matrices<double>);
  sweep.run(models);
  return 0;
}
