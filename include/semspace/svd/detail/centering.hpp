#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/svd/detail/components.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// Subtracts each row's mean, and returns the means.
template <Real Scalar>
std::vector<Scalar> center_rows(Panel<Scalar> a) {
  std::vector<Scalar> means(a.rows);
  for (Index i = 0; i < a.rows; ++i) {
    const double sum = std::accumulate(a.row(i), a.row(i) + a.cols, 0.0);
    means[i] = static_cast<Scalar>(sum / static_cast<double>(a.cols));
    as_vector(a.row(i), a.cols).array() -= means[i];
  }
  return means;
}

/// Subtracts each column's mean, and returns the means.
template <Real Scalar>
std::vector<Scalar> center_cols(Panel<Scalar> a) {
  std::vector<double> sums(a.cols);
  for (Index i = 0; i < a.rows; ++i) {
    as_vector(sums.data(), a.cols) += as_vector(a.row(i), a.cols).template cast<double>();
  }
  std::vector<Scalar> means(a.cols);
  for (Index j = 0; j < a.cols; ++j)
    means[j] = static_cast<Scalar>(sums[j] / static_cast<double>(a.rows));
  for (Index i = 0; i < a.rows; ++i) add_scaled(means.data(), -1, a.row(i), a.cols);
  return means;
}

/// Another operator with the user's columns centred. That is C A, where C subtracts the mean of a
/// vector, so the matrix itself stays as sparse as it is.
template <Real Scalar>
class CenteredOperator final : public TallOperator<Scalar> {
 public:
  explicit CenteredOperator(TallOperator<Scalar>& a) : TallOperator<Scalar>(a.info()), a_(a) {
    OperatorInfo& info = this->info();
    const Index count = info.transposed ? info.cols : info.rows;
    const Index width = info.transposed ? info.rows : info.cols;
    const std::vector<Scalar> ones(count, 1);
    std::vector<Scalar> sums(width);
    if (info.transposed) {
      a.multiply({ones.data(), 1, count, count}, {sums.data(), width, 1, 1});
    } else {
      a.multiply_transposed({ones.data(), count, 1, 1}, {sums.data(), 1, width, width});
    }
    info.squared_norm -= dot_of(sums.data(), sums.data(), width) / static_cast<double>(count);
    means_.resize(width);
    for (Index j = 0; j < width; ++j) {
      means_[j] =
          static_cast<Scalar>(std::ldexp(sums[j] / static_cast<double>(count), info.exponent));
    }
  }

  /// In the user's units.
  [[nodiscard]] Eigen::VectorX<Scalar> means() const { return means_; }

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) override {
    if (this->info().transposed) {
      const Panel<Scalar> centered = copy_of(x);
      center_rows(centered);
      a_.multiply(centered, u);
    } else {
      a_.multiply(x, u);
      center_cols(u);
    }
  }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) override {
    if (this->info().transposed) {
      a_.multiply_transposed(u, y);
      center_rows(y);
    } else {
      const Panel<Scalar> centered = copy_of(u);
      center_cols(centered);
      a_.multiply_transposed(centered, y);
    }
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) override {
    if (this->info().transposed) {
      const Panel<Scalar> centered = copy_of(x);
      center_rows(centered);
      a_.multiply_gram(centered, y);
      center_rows(y);
    } else {
      const Panel<Scalar> u = scratch_.panel(this->rows(), x.rows);
      multiply(x, u);
      a_.multiply_transposed(u, y);  // C is a projection, so once is enough
    }
  }

 private:
  Panel<Scalar> copy_of(Panel<const Scalar> vectors) {
    const Panel<Scalar> copy = scratch_.panel(vectors.rows, vectors.cols);
    copy_panel(vectors, copy);
    return copy;
  }

  TallOperator<Scalar>& a_;
  Eigen::VectorX<Scalar> means_;
  Workspace<Scalar> scratch_;
};

/// Centres the user's columns, which are the rows of `tall` if it is `transposed`, and returns
/// their means. A mean far above the spread is rounded by more than the tolerance allows, so a
/// second pass subtracts what the first left. It also makes a constant column exactly 0.
template <Real Scalar>
Eigen::VectorX<Scalar> center_dense(Panel<Scalar> tall, bool transposed) {
  Eigen::VectorX<Scalar> means(transposed ? tall.rows : tall.cols);
  const std::vector<Scalar> first = transposed ? center_rows(tall) : center_cols(tall);
  const std::vector<Scalar> second = transposed ? center_rows(tall) : center_cols(tall);
  for (Index j = 0; j < means.size(); ++j) means[j] = first[j] + second[j];
  return means;
}

/// The mean of each column that is more than half full, and 0 for the others. Only such a column
/// can have a mean far above its spread, which centring a product would lose to cancellation.
template <Real Scalar>
std::vector<Scalar> full_column_means(const SparseValues<Scalar>& a) {
  const auto rows = static_cast<double>(a.rows());
  const int* const cols = a.innerIndexPtr();
  std::vector<double> means(a.cols());
  std::vector<int> counts(a.cols());
  for (Index at = 0; at < a.nonZeros(); ++at) {
    means[cols[at]] += a.valuePtr()[at] / rows;
    ++counts[cols[at]];
  }
  // A second pass corrects the rounding, so that a constant column becomes exactly 0.
  std::vector<double> errors(a.cols());
  for (Index at = 0; at < a.nonZeros(); ++at)
    errors[cols[at]] += a.valuePtr()[at] - means[cols[at]];
  std::vector<Scalar> result(a.cols());
  for (Index j = 0; j < a.cols(); ++j) {
    const double error = errors[j] - means[j] * (rows - counts[j]);
    if (counts[j] > a.rows() / 2) result[j] = static_cast<Scalar>(means[j] + error / rows);
  }
  return result;
}

/// A with `shifts` taken from every row.
template <Real Scalar>
SparseValues<Scalar> shift_columns(const SparseValues<Scalar>& a,
                                   const std::vector<Scalar>& shifts) {
  std::vector<int> shifted = numbers_below(a.cols());
  std::erase_if(shifted, [&](int col) { return shifts[col] == 0; });
  const int* const cols = a.innerIndexPtr();
  const Index others =
      std::count_if(cols, cols + a.nonZeros(), [&](int col) { return shifts[col] == 0; });
  auto result =
      uninitialized_sparse<Scalar>(a.rows(), a.cols(), others + a.rows() * std::ssize(shifted));
  int* to = result.innerIndexPtr();
  Scalar* value = result.valuePtr();
  for (Index row = 0; row < a.rows(); ++row) {
    const int* stored = cols + a.outerIndexPtr()[row];
    const int* const end = cols + a.outerIndexPtr()[row + 1];
    const int* const last = std::set_union(stored, end, shifted.begin(), shifted.end(), to);
    for (; to != last; ++to) {
      const bool is_stored = stored != end && *stored == *to;
      *value++ = (is_stored ? a.valuePtr()[stored++ - cols] : 0) - shifts[*to];
    }
    result.outerIndexPtr()[row + 1] = static_cast<int>(to - result.innerIndexPtr());
  }
  return result;
}

}  // namespace semspace::detail
