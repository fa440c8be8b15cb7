#pragma once

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/mpi/detail/packing.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/text/detail/count_sums.hpp>
#include <semspace/text/ppmi.hpp>

namespace semspace {
namespace detail {

template <Real Result, LabelType RowLabel, PortableLabel ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Result> ppmi_of_shares(
    mpi::Ranks& ranks, const SparseMatrix<RowLabel, ColLabel, Scalar>& counts,
    PpmiOptions options) {
  options.threads = ranks.allowed_threads(options.threads);
  transfer::require_same(ranks, "the column labels", fingerprint(counts.col_labels()));
  transfer::require_same(ranks, "smoothing or shift",
                         fingerprint({options.smoothing, options.shift}));
  Eigen::ArrayXd sums = col_counts(counts);
  transfer::sum_on_first(ranks, transfer::elements(sums));
  transfer::broadcast(ranks, transfer::elements(sums));
  require_finite_total(sums);
  return {counts.row_labels(), counts.col_labels(),
          ppmi_values<Result>(counts.values(), sums, options)};
}

}  // namespace detail

namespace mpi {

/// This rank's rows of `semspace::ppmi` of the matrix that has every rank's rows of `counts`.
/// Each row must be whole on one rank. Only the columns' sums travel.
template <LabelType RowLabel, PortableLabel ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> ppmi(
    Ranks& ranks, const SparseMatrix<RowLabel, ColLabel, Scalar>& counts,
    const PpmiOptions& options = {}) {
  return ranks.together([&] {
    detail::check_options(options);
    return detail::ppmi_of_shares<Scalar>(ranks, counts, options);
  });
}

}  // namespace mpi
}  // namespace semspace
