#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/space/detail/arguments.hpp>
#include <semspace/space/detail/row_store.hpp>

namespace semspace::detail {

/// One side of a `ProductView`. Copies share everything.
template <LabelType Label, Real Scalar>
struct Factor {
  LabelIndex<Label> labels{};
  RowStore<Scalar> rows{};
  std::shared_ptr<const Eigen::VectorXd> shifts{};  ///< Null if there are none.

  /// `what` names the shifts, which may be empty, in an error.
  static Factor of(const DenseMatrix<Label, Axis, Scalar>& matrix, Eigen::VectorXd shifts,
                   std::string_view what) {
    Factor factor{matrix.row_labels(), RowStore<Scalar>(matrix.shared_values())};
    if (shifts.size() == 0) return factor;
    require_count(what, shifts.size(), matrix.rows());
    if (!is_finite_vector(shifts.data(), shifts.size())) {
      throw InvalidArgument("the " + std::string(what) + " are not finite");
    }
    factor.shifts = std::make_shared<const Eigen::VectorXd>(std::move(shifts));
    return factor;
  }

  [[nodiscard]] double shift(Index i) const { return shifts ? (*shifts)[i] : 0; }

  [[nodiscard]] DenseMatrix<Label, Axis, Scalar> matrix() const {
    return {labels, LabelIndex<Axis>::numbered(rows.dimensions()), rows.shared_values()};
  }

  [[nodiscard]] Factor select(LabelIndex<Label> chosen) const {
    const std::vector<Index> positions = labels.positions(chosen);
    Factor part{std::move(chosen), rows.subset(positions)};
    if (!shifts) return part;
    Eigen::VectorXd kept(part.labels.size());
    for (Index i = 0; i < kept.size(); ++i) kept[i] = shift(positions[i]);
    part.shifts = std::make_shared<const Eigen::VectorXd>(std::move(kept));
    return part;
  }
};

}  // namespace semspace::detail
