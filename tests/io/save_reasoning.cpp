#include <string>
#include <tuple>
#include <utility>

#include <semspace/io/save/reasoning.hpp>
#include <semspace/matrix/builder.hpp>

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

TEST_CASE("A link predictor keeps its rules and weights") {
  ss::Network network;
  for (int i = 0; i < 8; ++i) {
    const std::string n = std::to_string(i);
    network.add("child" + n, "IsA", "parent" + n);
    network.add("parent" + n, "HasA", "part" + n);
    if (i > 0) network.add("child" + n, "HasA", "part" + n);
  }
  const auto model = ss::link_predictor(network);
  check_saving("link_predictor", model, [](const auto& m) {
    return std::tuple(labels_of(m.targets("child0", "HasA").top(1)),
                      m.explain("child0", "HasA", "part0").reasons.front().label);
  });
  CHECK(ss::load<ss::LinkPredictor<>>(pipe_input(saved_bytes(model))).likely_facts("child0") ==
        model.likely_facts("child0"));
}

TEST_CASE("A recommender keeps both its models") {
  ss::SparseMatrixBuilder<int> ratings;
  for (int user = 0; user < 6; ++user) {
    for (int item = user % 2; item < 8; item += 2) {
      if (item != user) ratings.add(user, item, 1 + item % 2 * 3);
    }
  }
  const auto model = ss::recommender(std::move(ratings).build());
  check_saving("recommender", model, [](const auto& m) {
    return std::tuple(labels_of(m.recommend(3, 1)), m.predict(3, 3) > m.predict(2, 2));
  });
  const auto copy = ss::load<ss::Recommender<int>>(pipe_input(saved_bytes(model)));
  CHECK(copy.recommend(3) == model.recommend(3));
  CHECK(copy.predict(3, 3) == model.predict(3, 3));
}
