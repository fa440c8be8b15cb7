#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <type_traits>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/kernels/sparse_gram_product.hpp>
#include <semspace/kernels/sparse_panel_product.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// Moves rows of equal length side by side, because the end of a short row is otherwise a
/// mispredicted branch. Returns the number that each row had. Rows move only within a window, so
/// that the rows of a result are still written nearly in order.
template <Real Scalar>
std::vector<int> sort_rows_by_length(SparseValues<Scalar>& a, int threads) {
  constexpr Index window = 512;
  constexpr int longest = 31;
  int* const starts = a.outerIndexPtr();
  std::vector<int> numbers(a.rows());
  const auto sort_windows = [&](Share share) {
    std::vector<int> old_starts;
    std::vector<int> cols;
    std::vector<Scalar> values;
    for (Index begin = share.begin; begin < share.end; begin += window) {
      const Index size = std::min(window, share.end - begin);
      const int first = starts[begin];
      old_starts.assign(starts + begin, starts + begin + size + 1);
      cols.assign(a.innerIndexPtr() + first, a.innerIndexPtr() + old_starts[size]);
      values.assign(a.valuePtr() + first, a.valuePtr() + old_starts[size]);

      const auto key = [&](Index i) {
        return std::min(old_starts[i + 1] - old_starts[i], longest);
      };
      std::array<Index, longest + 1> next{};
      for (Index i = 0; i < size; ++i) ++next[key(i)];
      std::exclusive_scan(next.begin(), next.end(), next.begin(), begin);
      for (Index i = 0; i < size; ++i) numbers[next[key(i)]++] = static_cast<int>(begin + i);

      int to = first;
      for (Index row = begin; row < begin + size; ++row) {
        if (row > begin) starts[row] = to;  // another thread may be reading the first
        const int* const bounds = &old_starts[numbers[row] - begin];
        for (int at = bounds[0] - first, end = bounds[1] - first; at < end; ++at, ++to) {
          a.innerIndexPtr()[to] = cols[at];
          a.valuePtr()[to] = values[at];
        }
      }
    }
  };
  parallel_shares(a.rows(), threads_for(a.nonZeros(), threads), sort_windows, window);
  return numbers;
}

/// Threaded products with a compressed sparse matrix of any shape, which must outlive this object.
/// The panels lie as they do for a `TallOperator`.
template <Real Scalar>
class SparseMultiplier {
 public:
  /// `row_numbers` is what `sort_rows_by_length` returned for `a`, if that was called.
  SparseMultiplier(const SparseValues<Scalar>& a, int threads, const int* row_numbers = nullptr)
      : cols_(a.cols()) {
    // Each part has its own copies of x and y, so parts are few enough for that to stay the lesser
    // cost. They are balanced by cost, in which a row counts for several entries.
    const auto cost_before = [&](Index row) { return a.outerIndexPtr()[row] + 2 * row; };
    const Index cost = cost_before(a.rows());
    parts_.resize(
        std::clamp<Index>(cost / std::max<Index>(2 * cols_, 1), 1, threads_for(cost, threads)));
    for (int part = 0; part < part_count(); ++part) {
      const Share share = row_share(a.rows(), cost_before, part, part_count());
      parts_[part] = sparse_panel_of(a, share.begin, share.end);
      parts_[part].row_numbers = row_numbers;
    }
  }

  void multiply(Panel<const Scalar> x, Panel<Scalar> u) {
    const Panel<Scalar> inputs = row_for_each_part(inputs_, x.rows);
    parallel_tasks(part_count(), part_count(), [&](Index part) {
      multiply_sparse(parts_[part], interleave(x, inputs.row(part), x.rows), u);
    });
  }

  void multiply_transposed(Panel<const Scalar> u, Panel<Scalar> y) {
    sum_parts(y, [&](auto width, Index part, Scalar* sum) {
      add_transposed_product<width()>(parts_[part], u, sum);
    });
  }

  void multiply_gram(Panel<const Scalar> x, Panel<Scalar> y) {
    const Panel<Scalar> inputs = row_for_each_part(inputs_, width_for(x.rows));
    sum_parts(y, [&](auto width, Index part, Scalar* sum) {
      add_gram_product<width()>(parts_[part], interleave(x, inputs.row(part), width()).data, sum);
    });
  }

 private:
  static Index width_for(Index vectors) { return vectors == 1 ? 1 : round_up(vectors, 8); }

  [[nodiscard]] int part_count() const { return static_cast<int>(parts_.size()); }

  Panel<Scalar> row_for_each_part(Workspace<Scalar>& memory, Index width) const {
    return memory.panel(part_count(), round_up(cols_ * width, max_block));
  }

  /// The vectors as columns. Each part makes its own copy, because random reads of what another
  /// core wrote are slow.
  Panel<const Scalar> interleave(Panel<const Scalar> x, Scalar* to, Index width) const {
    const Panel<Scalar> columns{to, cols_, width, width};
    if (x.rows < width) set_zero(columns);
    copy_transposed(x, columns);
    return columns;
  }

  /// y is the total of the interleaved vectors that `add(width, part, sum)` adds up for each part.
  template <class Add>
  void sum_parts(Panel<Scalar> y, const Add& add) {
    const Index width = width_for(y.rows);
    const Panel<Scalar> sums = row_for_each_part(sums_, width);
    parallel_tasks(part_count(), part_count(), [&](Index part) {
      set_zero(sums.middle_rows(part, 1));
      if (width == 1) {
        add(std::integral_constant<int, 1>{}, part, sums.row(part));
      } else if (width == 8) {
        add(std::integral_constant<int, 8>{}, part, sums.row(part));
      } else {
        add(std::integral_constant<int, 16>{}, part, sums.row(part));
      }
    });
    collect(sums, width, y);
  }

  void collect(Panel<Scalar> sums, Index width, Panel<Scalar> y) const {
    const auto add_up = [&](Share share) {
      constexpr Index piece = 256;
      for (Index at = share.begin; at < share.end; at += piece) {
        const Index size = std::min(piece, share.end - at);
        Scalar* const total = sums.row(share.part) + at * width;
        for (Index part = 0; part < sums.rows; ++part) {
          if (part != share.part) add_scaled(sums.row(part) + at * width, 1, total, size * width);
        }
        copy_transposed({total, size, y.rows, width}, y.middle_cols(at, size));
      }
    };
    parallel_shares(cols_, part_count(), add_up, max_block);
  }

  Index cols_;
  std::vector<SparsePanel<Scalar>> parts_;
  Workspace<Scalar> inputs_;
  Workspace<Scalar> sums_;
};

}  // namespace semspace::detail
