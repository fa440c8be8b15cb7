#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/dense_product.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/detail/row_scale.hpp>
#include <semspace/space/embedding.hpp>
#include <semspace/svd/svd.hpp>

namespace semspace {

/// One embedding, rotated onto the axes of another.
template <LabelType Label = std::string, Real Scalar = float>
struct Alignment {
  Embedding<Label, Scalar> embedding;  ///< Every vector of the source, times `rotation`.
  DenseValues<Scalar> rotation;        ///< R. A row vector x on the source's axes becomes x R.
  Index pairs = 0;                     ///< How many R was fitted to.
  double mean_cosine = 0;              ///< Between the two vectors of those pairs, once rotated.
};

namespace detail {

inline Index count_distinct(std::vector<Index> positions) {
  std::sort(positions.begin(), positions.end());
  return std::unique(positions.begin(), positions.end()) - positions.begin();
}

/// The rows at `positions`, each at length 1.
template <Real Scalar>
DenseValues<double> unit_rows(const DenseValues<Scalar>& values,
                              const std::vector<Index>& positions) {
  DenseValues<double> rows(std::ssize(positions), values.cols());
  for (Index i = 0; const Index position : positions) {
    const auto row = values.row(position);
    const auto [factor, divisor] = CosineRule().scale_of(row.data(), row.size());
    rows.row(i++) = row.template cast<double>() * factor / divisor;
  }
  return rows;
}

}  // namespace detail

/// Rotates `source` so that the vectors of each pair (label in `source`, label in `target`) agree
/// as well as they can: the orthogonal Procrustes problem. With those vectors at length 1 as the
/// rows of X and Y, and X'Y = U S V', the rotation is R = U V'. Cosines within the source do not
/// change, unless the target has fewer dimensions. O((pairs + size) x dimensions^2).
///
/// A pair with an unknown label or a vector of zeros is skipped. Throws `InvalidArgument` if either
/// side of those that remain has fewer labels than dimensions, which leaves part of R arbitrary.
template <LabelType Label, LabelType TargetLabel, Real Scalar>
Alignment<Label, Scalar> procrustes(const Embedding<Label, Scalar>& source,
                                    const Embedding<TargetLabel, Scalar>& target,
                                    const std::vector<std::pair<Label, TargetLabel>>& pairs,
                                    int threads = 0) {
  std::vector<Index> from;
  std::vector<Index> to;
  for (const auto& [source_label, target_label] : pairs) {
    const auto i = source.labels().find(source_label);
    const auto j = target.labels().find(target_label);
    if (!i || !j || source.values().row(*i).isZero(0) || target.values().row(*j).isZero(0))
      continue;
    from.push_back(*i);
    to.push_back(*j);
  }
  const Index used = std::ssize(from);
  const Index axes = std::max<Index>(std::min(source.dimensions(), target.dimensions()), 1);
  detail::require_at_least("the number of distinct labels in usable pairs",
                           std::min(detail::count_distinct(from), detail::count_distinct(to)),
                           axes);

  const DenseValues<double> x_transposed = detail::unit_rows(source.values(), from).transpose();
  const auto f =
      svd(detail::multiply(x_transposed, detail::unit_rows(target.values(), to), threads), axes,
          {.threads = threads});
  const DenseValues<double> v_transposed = f.v.values().transpose();
  DenseValues<Scalar> rotation =
      detail::multiply(f.u.values(), v_transposed, threads).template cast<Scalar>();
  auto rotated = detail::multiply(source.values(), rotation, threads);
  return {{source.labels(), std::move(rotated), threads},
          std::move(rotation),
          used,
          f.s.sum() / static_cast<double>(used)};
}

/// The same, pairing each label that both have with itself.
template <LabelType Label, Real Scalar>
Alignment<Label, Scalar> procrustes(const Embedding<Label, Scalar>& source,
                                    const Embedding<Label, Scalar>& target, int threads = 0) {
  std::vector<std::pair<Label, Label>> pairs;
  pairs.reserve(static_cast<std::size_t>(source.size()));
  for (const Label& label : source.labels()) pairs.emplace_back(label, label);
  return procrustes(source, target, pairs, threads);
}

}  // namespace semspace
