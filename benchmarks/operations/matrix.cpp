// Small: sparse matrices of 300 x 400 with about 4,000 entries, and dense ones of 300 x 24.
// Large: 60,000 x 90,000 with about 1.5 million entries, and 60,000 x 72. Labels are strings.
// Operands share them, unless a name says "other labels": then a tenth differ and the rest are
// shuffled.

#include <concepts>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/center.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/matrix/product.hpp>
#include <semspace/matrix/rename.hpp>
#include <semspace/matrix/select.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using bench::Timer;
using ss::Index;

/// Shuffled, with one label in ten replaced by a new one.
ss::LabelIndex<> other_labels(const ss::LabelIndex<>& labels) {
  std::vector<std::string> others(labels.begin(), labels.end());
  ss::Random(1).shuffle(others);
  for (Index i = 0; i < labels.size(); i += 10) others[i] += '2';
  return ss::LabelIndex<>(std::move(others));
}

template <ss::Real Scalar>
struct Inputs {
  using Sparse = ss::SparseMatrix<std::string, std::string, Scalar>;
  using Dense = ss::DenseMatrix<std::string, ss::Axis, Scalar>;

  explicit Inputs(const Timer& timer)
      : a(bench::sparse_matrix<Scalar>(timer.pick(300, 60'000), timer.pick(400, 90'000),
                                       timer.pick(5'000, 1'600'000))),
        other(with_labels(bench::sparse_matrix<Scalar>(a.rows(), a.cols(), a.entry_count(), 2),
                          other_labels(a.row_labels()), other_labels(a.col_labels()))),
        u(bench::dense_matrix<Scalar>(a.rows(), timer.pick(24, 72))),
        v(bench::dense_matrix<Scalar>(a.cols(), u.cols(), 2)) {}

  Sparse a;
  Sparse other;
  Dense u;
  Dense v;

  /// A corner with few enough entries to be squared.
  Sparse corner =
      select_cols(select_rows(a, bench::words(a.rows() / 16)), bench::words(a.cols() / 24));
};

template <ss::Real Scalar>
void share(const Timer& timer, const Inputs<Scalar>& in) {
  timer.share("matrix-a", in.a.values());
  timer.share("matrix-other", in.other.values());
  timer.share("matrix-corner", in.corner.values());
  timer.share("matrix-u", in.u.values());
  timer.share("matrix-v", in.v.values());
  timer.share_lines("matrix-rows", in.a.row_labels());
  timer.share_lines("matrix-cols", in.a.col_labels());
  timer.share_lines("matrix-other-rows", in.other.row_labels());
  timer.share_lines("matrix-other-cols", in.other.col_labels());
}

template <ss::Real Scalar>
void building(const Timer& timer, const Inputs<Scalar>& in) {
  const auto& a = in.a;
  struct Fact {
    std::string row;
    std::string col;
    double value;
  };
  std::vector<Fact> facts;
  for (const auto [row, col, value] : entries(a)) facts.push_back({row, col, value});
  ss::Random(3).shuffle(facts);
  timer.time("`SparseMatrixBuilder`", [&] {
    ss::SparseMatrixBuilder<std::string, std::string, Scalar> builder;
    for (const Fact& fact : facts) builder.add(fact.row, fact.col, fact.value);
    return std::move(builder).build();
  });

  const auto stem = [](const std::string& label) { return label.substr(0, 3); };
  timer.time("Sparse `transpose`", [&] { return a.transpose(); });
  timer.time("Sparse + sparse, other labels", [&] { return a + in.other; });
  timer.time("`prune`", [&] { return prune(a, 5); });
  timer.time("`merge_rows`", [&] { return merge_rows(a, stem); });
}

template <ss::Real Scalar>
void products(const Timer& timer, const Inputs<Scalar>& in) {
  const auto flipped = in.corner.transpose();
  const auto square = in.u.transpose() * in.u;
  const auto x = in.u.col(0);
  const auto y = in.v.col(0);
  timer.time("Sparse × sparse", [&] { return in.corner * flipped; });
  timer.time("Sparse × dense", [&] { return in.a * in.v; });
  timer.time("Dense × dense", [&] { return in.u * square; });
  timer.time("Sparse × vector", [&] { return in.a * y; });
  timer.time("Vector × sparse", [&] { return x * in.a; });
}

template <ss::Real Scalar>
void all(const Timer& timer) {
  const Inputs<Scalar> in(timer);
  if constexpr (std::same_as<Scalar, double>) share(timer, in);
  building(timer, in);
  products(timer, in);
  timer.time("`normalize_all`", [&] { return normalize_all(in.a); });
  timer.time("`center`", [&] { return center(in.a); });
}

}  // namespace

int main(int argc, char** argv) {
  bench::Sweep(argc, argv).run(all<float>, all<double>);
  return 0;
}
