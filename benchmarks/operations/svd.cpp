// Sparse: 300 x 500 with 3,000 entries, and 60,000 x 40,000 with 1 million. Dense: 100 x 40 and
// 5,000 x 400. Folding takes all the rows or columns of a second matrix like the sparse one.

#include <string>

#include <semspace/matrix/normalize.hpp>
#include <semspace/matrix/rename.hpp>
#include <semspace/svd/fold.hpp>
#include <semspace/svd/svd.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

template <ss::Real T>
struct Products {
  using Scalar = T;
  const ss::SparseValues<T>* a;

  [[nodiscard]] Index rows() const { return a->rows(); }
  [[nodiscard]] Index cols() const { return a->cols(); }
  [[nodiscard]] Index entry_count() const { return a->nonZeros(); }
  void multiply(const ss::DenseValues<T>& x, ss::DenseValues<T>& y) const { y.noalias() = *a * x; }
  void multiply_transposed(const ss::DenseValues<T>& x, ss::DenseValues<T>& y) const {
    y.noalias() = a->transpose() * x;
  }
};

ss::LabelIndex<> new_labels(Index count) {
  ss::LabelIndex<> labels;
  for (Index i = 0; i < count; ++i) labels.add("new " + bench::word(i));
  return labels;
}

template <ss::Real Scalar>
void sparse(const bench::Timer& timer) {
  const auto make = [&](int seed) {
    return ss::normalize_all(bench::sparse_matrix<Scalar>(
        timer.pick(300, 60'000), timer.pick(500, 40'000), timer.pick(3'000, 1'000'000), seed));
  };
  const auto a = make(1);
  timer.share("svd-sparse", a.values());
  timer.time("`svd`, sparse, k = 3", [&] { return ss::svd(a, 3); });
  timer.time("`svd`, sparse, k = 30", [&] { return ss::svd(a, 30); });
  timer.time("`svd`, Spectra alone, k = 30",
             [&] { return ss::svd(a, 30, {.method = ss::SvdMethod::spectra}); });
  timer.time("`svd`, centred, k = 30", [&] { return ss::svd(a, 30, {.center = true}); });
  timer.time("`svd` of an operator, k = 30",
             [&] { return ss::svd(Products<Scalar>{&a.values()}, 30); });

  const auto f = ss::svd(a, 30);
  const auto more = make(2);
  const auto rows = ss::with_labels(more, new_labels(a.rows()), a.col_labels());
  const auto cols = ss::with_labels(more, a.row_labels(), new_labels(a.cols()));
  timer.share("svd-more", more.values());
  timer.share("svd-u", f.u.values());
  timer.share("svd-s", f.s);
  timer.share("svd-v", f.v.values());
  timer.time("`fold_rows`", [&] { return ss::fold_rows(f, rows); });
  timer.time("`fold_cols`", [&] { return ss::fold_cols(f, cols); });
  timer.time("`with_rows`", [&] { return ss::with_rows(f, rows); });
}

template <ss::Real Scalar>
void dense(const bench::Timer& timer) {
  const auto a = bench::dense_matrix<Scalar>(timer.pick(100, 5'000), timer.pick(40, 400));
  timer.share("svd-dense", a.values());
  timer.time("`svd`, dense, k = 3", [&] { return ss::svd(a, 3); });
  timer.time("`svd`, dense, a quarter", [&] { return ss::svd(a, a.cols() / 4); });
  timer.time("`svd`, dense, in full", [&] { return ss::svd(a, a.cols()); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(sparse<float>, sparse<double>);
  sweep.run(dense<float>, dense<double>);
  return 0;
}
