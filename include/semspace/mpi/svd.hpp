#pragma once

#include <optional>
#include <utility>

#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/mpi/detail/packing.hpp>
#include <semspace/mpi/detail/stacked_rows.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/svd/svd.hpp>

namespace semspace::mpi {

/// `semspace::svd` of the matrix that has every rank's `rows`, in the order of the ranks. A rank
/// may have none. The entries never leave their rank, so only each share must fit `max_entries`.
///
/// Rank 0 runs the solver, with its own `k` and options, and it alone gets the result. The others
/// use only `threads`. Throws `RankFailed` where `semspace::svd` throws, or if two ranks have a
/// row label in common or differ in their column labels.
template <PortableLabel RowLabel, PortableLabel ColLabel, Real Scalar>
std::optional<Svd<RowLabel, ColLabel, Scalar>> svd(
    Ranks& ranks, const SparseMatrix<RowLabel, ColLabel, Scalar>& rows, Index k,
    const SvdOptions& options = {}) {
  return ranks.together([&]() -> std::optional<Svd<RowLabel, ColLabel, Scalar>> {
    detail::transfer::require_same(ranks, "the column labels",
                                   detail::fingerprint(rows.col_labels()));
    detail::largest_finite_entry(rows.values(),
                                 detail::cell_name(rows.row_labels(), rows.col_labels()));
    auto row_labels = detail::unpack_labels<RowLabel>(
        detail::transfer::gather(ranks, detail::pack_labels(rows.row_labels())));

    SvdOptions allowed = options;
    allowed.threads = ranks.allowed_threads(options.threads);
    const detail::StackedRows<Scalar> stacked(ranks, rows.values(), allowed.threads);
    if (ranks.rank() != 0) {
      stacked.serve();
      return std::nullopt;
    }
    auto f = semspace::svd(stacked, k, allowed);
    stacked.dismiss();
    return {{.u = {std::move(row_labels), f.u.col_labels(), f.u.shared_values()},
             .s = std::move(f.s),
             .v = {rows.col_labels(), f.v.col_labels(), f.v.shared_values()},
             .col_means = std::move(f.col_means),
             .report = f.report}};
  });
}

}  // namespace semspace::mpi
