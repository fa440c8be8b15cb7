#include <string>
#include <tuple>

#include <semspace/io/save/reasoning.hpp>

#include "saving.hpp"

TEST_CASE("An analogy space keeps its recipe, and shifts their labels") {
  const auto legs = ss::Feature::right("HasA", "leg");
  const auto wings = ss::Feature::right("HasA", "wing");
  const ss::SparseMatrix<std::string, ss::Feature> known(
      {"pig"}, {legs, wings}, ss::SparseValues<double>(Eigen::RowVector2d(16, -9).sparseView()));
  const ss::AnalogySpace<> space(
      known, {.axes = 1, .weight_power = 0.5, .normalize = false, .axis_power = 2},
      {.u = {known.row_labels(), ss::DenseValues<double>{{1}}},
       .s = Eigen::VectorXd::Constant(1, 5),
       .v = {known.col_labels(), ss::DenseValues<double>{{0.8}, {-0.6}}}});
  check_saving("analogy_space", space, [&](const auto& model) {
    return std::tuple(model.explain("pig", wings).reasons,
                      model.new_concept({{legs, 4}}).predictions(wings));
  });

  check_saving("shifts", ss::center(known, {.by = ss::CenterBy::cols}).shifts,
               [&](const auto& s) { return std::tuple(s.mean, s.rows("pig"), s.cols(wings)); });
}
