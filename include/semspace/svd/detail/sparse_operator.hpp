#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/svd/detail/components.hpp>
#include <semspace/svd/detail/sparse_multiplier.hpp>
#include <semspace/svd/detail/tall_operator.hpp>

namespace semspace::detail {

/// A compressed sparse matrix, which must outlive the operator. It is copied only if it is wide,
/// of unusual scale, or has short rows. Components and submatrices number the rows as stored.
template <Real Scalar>
class SparseOperator final : public TallOperator<Scalar> {
 public:
  /// `largest` is the largest magnitude in `a`.
  SparseOperator(const SparseValues<Scalar>& a, double largest, int threads)
      : TallOperator<Scalar>({a.rows(), a.cols()}),
        matrix_(tall_and_scaled(a, largest, threads)),
        multiplier_(matrix_, threads, row_numbers_.empty() ? nullptr : row_numbers_.data()),
        threads_(threads) {}

  SparseOperator(SparseOperator& whole, Submatrix part)
      : TallOperator<Scalar>(OperatorInfo::untransposed(0, std::ssize(part.cols))),
        matrix_(extract(whole, part)),
        multiplier_(matrix_, whole.threads_),
        threads_(whole.threads_) {}

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) override { multiplier_.multiply(x, u); }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) override {
    multiplier_.multiply_transposed(u, y);
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) override {
    multiplier_.multiply_gram(x, y);
  }

  std::optional<Components> components() override {
    const SparsePanel<Scalar> a = sparse_panel_of(matrix_, 0, this->rows());
    return find_components(this->rows(), this->cols(), [a](Index row, const auto& visit) {
      for (int at = a.starts[row], end = a.starts[row + 1]; at < end; ++at) {
        visit(a.cols[at], a.values[at]);
      }
    });
  }

  std::unique_ptr<GramOperator<Scalar>> submatrix(Submatrix part) override {
    return std::make_unique<SparseOperator>(*this, part);
  }

 private:
  /// Fills in the info, and returns `a` or its copy.
  const SparseValues<Scalar>& tall_and_scaled(const SparseValues<Scalar>& a, double largest,
                                              int threads) {
    OperatorInfo& info = this->info();
    info.entries = a.nonZeros();
    info.exponent = scale_exponent(largest);
    const bool short_rows = info.entries < 64 * info.rows;
    const bool copies = info.transposed || info.exponent != 0 || short_rows;
    if (info.transposed) {
      transposed(a, threads).swap(copy_);
    } else if (copies) {
      copy_ = a;
    }
    scale_down(copy_.valuePtr(), copy_.nonZeros(), info.exponent);
    if (short_rows) row_numbers_ = sort_rows_by_length(copy_, threads);
    const SparseValues<Scalar>& tall = copies ? copy_ : a;
    info.squared_norm = dot_of(tall.valuePtr(), tall.valuePtr(), tall.nonZeros());
    return tall;
  }

  /// Fills in the info, and returns a copy of `part` without its empty rows.
  const SparseValues<Scalar>& extract(SparseOperator& whole, Submatrix part) {
    const SparsePanel<Scalar> a = sparse_panel_of(whole.matrix_, 0, whole.rows());
    std::vector<int>& new_cols = whole.new_cols_;
    new_cols.resize(whole.cols(), -1);
    for (int j = 0; j < this->cols(); ++j) new_cols[part.cols[j]] = j;
    Index most = 0;
    for (const int row : part.rows) most += a.starts[row + 1] - a.starts[row];

    std::vector<int> starts{0};
    SparseValues<Scalar> entries = uninitialized_sparse<Scalar>(0, 0, most);
    int* const cols = entries.innerIndexPtr();
    Scalar* const values = entries.valuePtr();
    int size = 0;
    for (const int row : part.rows) {
      for (int at = a.starts[row], end = a.starts[row + 1]; at < end; ++at) {
        const int col = cols[size] = new_cols[a.cols[at]];
        values[size] = a.values[at];
        size += col >= 0 ? 1 : 0;
      }
      if (size > starts.back()) starts.push_back(size);
    }
    for (const int col : part.cols) new_cols[col] = -1;

    this->info().rows = std::ssize(starts) - 1;
    this->info().entries = size;
    copy_.resize(this->rows(), this->cols());
    std::copy(starts.begin(), starts.end(), copy_.outerIndexPtr());
    copy_.data().swap(entries.data());
    copy_.resizeNonZeros(size);
    return copy_;
  }

  SparseValues<Scalar> copy_;  // these two are filled while `matrix_` is initialised
  std::vector<int> row_numbers_;
  const SparseValues<Scalar>& matrix_;
  SparseMultiplier<Scalar> multiplier_;
  int threads_;
  std::vector<int> new_cols_;  // -1 between calls, so a small submatrix costs only its own size
};

}  // namespace semspace::detail
