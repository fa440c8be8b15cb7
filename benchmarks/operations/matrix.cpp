// Small: sparse matrices of 300 x 400 with about 4,000 entries, and dense ones of 300 x 24.
// Large: 60,000 x 90,000 with about 1.5 million entries, and 60,000 x 72. Labels are strings.
// Operands share them, unless a name says "other labels": then a tenth differ and the rest are
// shuffled.

#include <cmath>
#include <concepts>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/category.hpp>
#include <semspace/matrix/center.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/matrix/print.hpp>
#include <semspace/matrix/product.hpp>
#include <semspace/matrix/rename.hpp>
#include <semspace/matrix/select.hpp>
#include <semspace/matrix/stack.hpp>
#include <semspace/matrix/wrap.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using bench::bytes_of;
using bench::Timer;
using ss::Index;

/// Shuffled, with one label in `every` replaced by a new one.
ss::LabelIndex<> other_labels(const ss::LabelIndex<>& labels, Index every) {
  std::vector<std::string> others(labels.begin(), labels.end());
  ss::Random(1).shuffle(others);
  for (Index i = 0; i < labels.size(); i += every) others[i] += '2';
  return ss::LabelIndex<>(std::move(others));
}

ss::LabelIndex<> shuffled_half(const ss::LabelIndex<>& labels) {
  std::vector<std::string> half(labels.begin(), labels.end());
  ss::Random(2).shuffle(half);
  half.resize(half.size() / 2);
  return ss::LabelIndex<>(std::move(half));
}

template <ss::Real Scalar>
struct Inputs {
  using Sparse = ss::SparseMatrix<std::string, std::string, Scalar>;
  using Dense = ss::DenseMatrix<std::string, ss::Axis, Scalar>;

  explicit Inputs(const Timer& timer)
      : a(bench::sparse_matrix<Scalar>(timer.pick(300, 60'000), timer.pick(400, 90'000),
                                       timer.pick(5'000, 1'600'000))),
        b(with_labels(bench::sparse_matrix<Scalar>(a.rows(), a.cols(), a.entry_count(), 2),
                      a.row_labels(), a.col_labels())),
        u(bench::dense_matrix<Scalar>(a.rows(), timer.pick(24, 72))),
        v(bench::dense_matrix<Scalar>(a.cols(), u.cols(), 2)) {}

  Sparse a;
  Sparse b;
  Dense u;
  Dense v;
  Sparse other = with_labels(b, other_labels(a.row_labels(), 10), other_labels(a.col_labels(), 10));
  ss::LabelIndex<> some_rows = shuffled_half(a.row_labels());
  ss::LabelIndex<> some_cols = shuffled_half(a.col_labels());
  ss::LabelIndex<> new_rows = other_labels(a.row_labels(), 1);
  ss::LabelIndex<> new_cols = other_labels(a.col_labels(), 1);
  std::string row = a.row_labels()[7];
  std::string col = a.col_labels()[7];

  /// A corner with few enough entries to be squared, or to be made dense.
  Sparse corner =
      select_cols(select_rows(a, bench::words(a.rows() / 16)), bench::words(a.cols() / 24));
};

template <ss::Real Scalar>
void share(const Timer& timer, const Inputs<Scalar>& in) {
  timer.share("matrix-a", in.a.values());
  timer.share("matrix-b", in.b.values());
  timer.share("matrix-corner", in.corner.values());
  timer.share("matrix-u", in.u.values());
  timer.share("matrix-v", in.v.values());
  timer.share_lines("matrix-rows", in.a.row_labels());
  timer.share_lines("matrix-cols", in.a.col_labels());
  timer.share_lines("matrix-other-rows", in.other.row_labels());
  timer.share_lines("matrix-other-cols", in.other.col_labels());
  timer.share_lines("matrix-some-rows", in.some_rows);
  timer.share_lines("matrix-some-cols", in.some_cols);
  timer.share_lines("matrix-new-rows", in.new_rows);
  timer.share_lines("matrix-new-cols", in.new_cols);
}

template <ss::Real Scalar>
void making(const Timer& timer, const Inputs<Scalar>& in) {
  using Other = std::conditional_t<std::same_as<Scalar, float>, double, float>;
  const auto& a = in.a;
  const Index bytes = bytes_of(a);

  struct Fact {
    std::string row;
    std::string col;
    double value;
  };
  std::vector<Fact> facts;
  for (const auto [row, col, value] : entries(a)) facts.push_back({row, col, value});
  ss::Random(3).shuffle(facts);
  timer.time("`SparseMatrixBuilder`", bytes, [&] {
    ss::SparseMatrixBuilder<std::string, std::string, Scalar> builder;
    for (const Fact& fact : facts) builder.add(fact.row, fact.col, fact.value);
    return std::move(builder).build();
  });

  const auto full = to_dense(in.corner);
  timer.time("`to_dense`", bytes_of(full), [&] { return to_dense(in.corner); });
  timer.time("`to_sparse`", bytes_of(full), [&] { return to_sparse(full); });
  timer.time("Sparse `transpose`", 2 * bytes, [&] { return a.transpose(); });
  timer.time("Dense `transpose`", 2 * bytes_of(in.u), [&] { return in.u.transpose(); });
  timer.time("Sparse `cast`", 2 * bytes, [&] { return a.template cast<Other>(); });
  timer.time("Dense `cast`", 2 * bytes_of(in.u), [&] { return in.u.template cast<Other>(); });

  const Eigen::SparseMatrix<Scalar> by_cols = a.values();
  const auto wrap = [&] { return ss::wrap(by_cols, a.row_labels(), a.col_labels()); };
  timer.time("`wrap`", 0, wrap);
  timer.time("`copy` of wrapped columns", 2 * bytes, [&] { return wrap().copy(); });
  timer.time("Wrapped columns × vector", bytes, [&, x = in.v.col(0)] { return wrap() * x; });
}

template <ss::Real Scalar>
void reading(const Timer& timer, const Inputs<Scalar>& in) {
  const auto& a = in.a;
  const auto x = in.u.col(0);
  timer.time("One cell", 0, [&] { return a(in.row, in.col); });
  timer.time("Sparse `row`", a.cols() * sizeof(Scalar), [&] { return a.row(in.row); });
  timer.time("Sparse `col`", bytes_of(a), [&] { return a.col(in.col); });
  timer.time("Dense `row`", 0, [&] { return in.u.row(in.row); });
  timer.time("Dense `col`", bytes_of(in.u), [&] { return in.u.col(3); });
  timer.time("`top(10)` or `bottom(10)`", bytes_of(x), [&] { return x.top(10); });
  timer.time("`entries`", bytes_of(a), [&] {
    Index found = 0;
    for (const auto entry : entries(a)) found += static_cast<Index>(entry.value > 1);
    return found;
  });
  timer.time("A preview", 0, [&] { return (std::ostringstream() << a).str(); });
}

template <ss::Real Scalar>
void arithmetic(const Timer& timer, const Inputs<Scalar>& in) {
  const auto& a = in.a;
  const auto& u = in.u;
  const Index bytes = bytes_of(a);
  const auto twice = u * 2;
  const auto x = u.col(0);
  const auto y = u.col(1);
  const ss::Vector<std::string, Scalar> other(in.other.row_labels(), y.values());
  const auto root = [](Scalar value) { return std::sqrt(value); };
  timer.time("Sparse + sparse", 4 * bytes, [&] { return a + in.b; });
  timer.time("Sparse + sparse, other labels", 4 * bytes, [&] { return a + in.other; });
  timer.time("Sparse `elementwise_product`", 2 * bytes,
             [&] { return elementwise_product(a, in.b); });
  timer.time("Sparse × number", 2 * bytes, [&] { return a * 3; });
  timer.time("Sparse `transform_values`", 2 * bytes, [&] { return transform_values(a, root); });
  timer.time("Dense + dense", 3 * bytes_of(u), [&] { return u + twice; });
  timer.time("Dense × number", 2 * bytes_of(u), [&] { return u * 3; });
  timer.time("Vector + vector", 3 * bytes_of(x), [&] { return x + y; });
  timer.time("Vector + vector, other labels", 3 * bytes_of(x), [&] { return x + other; });
  timer.time("`dot`", 2 * bytes_of(x), [&] { return dot(x, y); });
  timer.time("`dot`, other labels", 2 * bytes_of(x), [&] { return dot(x, other); });
}

template <ss::Real Scalar>
void products(const Timer& timer, const Inputs<Scalar>& in) {
  const auto& a = in.a;
  const auto& u = in.u;
  const Index bytes = bytes_of(a);
  const auto flipped = in.corner.transpose();
  const auto wide = u.transpose();
  const auto square = wide * u;
  const auto x = u.col(0);
  const auto y = in.v.col(0);
  const auto axes = u.row(in.row);
  const ss::Mix<> four{bench::word(1), bench::word(2), bench::word(3), bench::word(4)};
  timer.time("Sparse × sparse", bytes, [&] { return in.corner * flipped; });
  timer.time("Sparse × dense", bytes + bytes_of(u, in.v), [&] { return a * in.v; });
  timer.time("Dense × sparse", bytes + bytes_of(u, in.v), [&] { return wide * a; });
  timer.time("Dense × dense", 2 * bytes_of(u), [&] { return u * square; });
  timer.time("Sparse × vector", bytes, [&] { return a * y; });
  timer.time("Vector × sparse", bytes, [&] { return x * a; });
  timer.time("Dense × vector", bytes_of(u), [&] { return u * axes; });
  timer.time("Vector × dense", bytes_of(u), [&] { return x * u; });
  timer.time("Category × sparse", bytes_of(y), [&] { return four * a; });
  timer.time("Sparse × category", bytes, [&] { return a * four; });
}

template <ss::Real Scalar>
void parts(const Timer& timer, const Inputs<Scalar>& in) {
  const auto& a = in.a;
  const auto& rows = a.row_labels();
  const Index bytes = bytes_of(a);
  const auto early = [](const std::string& label) { return label[0] < 'n'; };
  const auto above_one = [](const auto&, const auto&, Scalar value) { return value > 1; };
  const auto longer = [](const std::string& label) { return label + '!'; };
  const auto stem = [](const std::string& label) { return label.substr(0, 3); };
  const auto below = with_labels(in.b, in.new_rows, a.col_labels());
  const auto beside = with_labels(in.b, rows, in.new_cols);
  const auto dense_below = with_labels(in.u, in.new_rows, in.u.col_labels());
  timer.time("Sparse `select_rows`", bytes, [&] { return select_rows(a, in.some_rows); });
  timer.time("Sparse `select_cols`", bytes, [&] { return select_cols(a, in.some_cols); });
  timer.time("Dense `select_rows`", bytes_of(in.u),
             [&] { return select_rows(in.u, in.some_rows); });
  timer.time("`reindex`", 2 * bytes, [&] { return reindex(in.other, rows, a.col_labels()); });
  timer.time("`label_union`", 64 * a.rows(),
             [&] { return label_union(rows, in.other.row_labels()); });
  timer.time("`filter_rows`", bytes, [&] { return filter_rows(a, early); });
  timer.time("`filter_cols`", bytes, [&] { return filter_cols(a, early); });
  timer.time("`filter_entries`", bytes, [&] { return filter_entries(a, above_one); });
  timer.time("`prune`", 2 * bytes, [&] { return prune(a, 5); });
  timer.time("`drop_empty`", 2 * bytes, [&] { return drop_empty(a); });
  timer.time("`rename_rows` or `rename_cols`", 64 * a.rows(),
             [&] { return rename_rows(a, longer); });
  timer.time("`merge_rows`", 2 * bytes, [&] { return merge_rows(a, stem); });
  timer.time("`merge_cols`", 2 * bytes, [&] { return merge_cols(a, stem); });
  timer.time("Sparse `stack_rows`", 4 * bytes, [&] { return stack_rows(a, below); });
  timer.time("Sparse `stack_cols`", 4 * bytes, [&] { return stack_cols(a, beside); });
  timer.time("Dense `stack_rows`", 4 * bytes_of(in.u),
             [&] { return stack_rows(in.u, dense_below); });
}

template <ss::Real Scalar>
void weighting(const Timer& timer, const Inputs<Scalar>& in) {
  const auto& a = in.a;
  const Index bytes = 2 * bytes_of(a);
  timer.time("Sparse `normalize_rows`", bytes, [&] { return normalize_rows(a); });
  timer.time("`normalize_cols`", bytes, [&] { return normalize_cols(a); });
  timer.time("`normalize_all`", bytes, [&] { return normalize_all(a); });
  timer.time("Dense `normalize_rows`", 2 * bytes_of(in.u), [&] { return normalize_rows(in.u); });
  timer.time("`center` by rows", bytes, [&] { return center(a, {.by = ss::CenterBy::rows}); });
  timer.time("`center` by columns", bytes, [&] { return center(a, {.by = ss::CenterBy::cols}); });
  timer.time("`center` by both", bytes, [&] { return center(a); });
}

template <ss::Real Scalar>
void all(const Timer& timer) {
  const Inputs<Scalar> in(timer);
  if constexpr (std::same_as<Scalar, double>) share(timer, in);
  making(timer, in);
  reading(timer, in);
  arithmetic(timer, in);
  products(timer, in);
  parts(timer, in);
  weighting(timer, in);
}

}  // namespace

int main(int argc, char** argv) {
  bench::Sweep(argc, argv).run(all<float>, all<double>);
  return 0;
}
