#include <iterator>
#include <ranges>
#include <string>
#include <utility>

#include <semspace/matrix/rename.hpp>
#include <semspace/matrix/select.hpp>
#include <semspace/matrix/stack.hpp>

#include "cells.hpp"

static_assert(std::ranges::forward_range<ss::Entries<ss::SparseMatrix<>>>);

TEST_CASE("Rows and columns are selected and filtered by label") {
  const auto check = [](const auto& a) {
    const auto chosen = ss::select_cols(ss::select_rows(a, {"lime", "apple"}), {"red", "green"});
    CHECK(Eigen::MatrixXd(chosen.values()) == Eigen::Matrix2d{{0, 4}, {2, 1}});
    CHECK_THROWS_WITH(ss::select_rows(a, {"plum"}), mentions("plum"));
    const auto is_short = [](const std::string& label) { return label.size() < 5; };
    CHECK(nonzero_cells(ss::filter_rows(a, is_short)) == CellMap{{{"lime", "green"}, 4}});
    CHECK(ss::filter_cols(a, is_short).col("red").values() == a.col("red").values());
    CHECK(ss::filter_cols(a, is_short).cols() == 1);
  };
  check(fruit_colours());
  check(ss::to_dense(fruit_colours()));
}

TEST_CASE("Filtering entries keeps the labels until the empty ones are dropped") {
  const auto a = ss::filter_entries(
      fruit_colours(),
      [](const auto&, const auto& col, double value) { return col == "red" && value > 2; });
  CHECK(a.rows() == 3);
  CHECK(ss::drop_empty(a).row_labels() == ss::LabelIndex<>{"cherry"});
  CHECK(ss::drop_empty(a).col_labels() == ss::LabelIndex<>{"red"});
  CHECK(ss::drop_empty(matrix_of({{{"stored", "zero"}, 0}})).rows() == 1);
  CHECK(ss::prune(fruit_colours(), 2).rows() == 0);
}

TEST_CASE("Renaming shares the values, and merging adds them up") {
  const auto check = [](const auto& a) {
    const auto length = [](const std::string& label) { return label.size(); };
    CHECK(ss::rename_rows(a, length)(6, "red") == 3);
    CHECK(&ss::rename_cols(a, length).values() == &a.values());
    const auto kind = [](const std::string& label) { return label == "lime" ? "citrus" : "other"; };
    CHECK_THROWS_WITH(ss::rename_rows(a, kind), mentions("other"));
    CHECK(nonzero_cells(ss::merge_rows(a, kind)) ==
          CellMap{{{"other", "green"}, 1}, {{"other", "red"}, 5}, {{"citrus", "green"}, 4}});
    CHECK(ss::merge_cols(a, kind).col("other").values() == Eigen::Vector3d(3, 3, 4));
  };
  check(fruit_colours());
  check(ss::to_dense(fruit_colours()));
}

TEST_CASE("Stacking matches the other side by label") {
  const auto more = matrix_of({{{"plum", "purple"}, 5}, {{"plum", "red"}, 6}});
  CellMap all = nonzero_cells(fruit_colours());
  all.merge(nonzero_cells(more));
  const auto check = [&](const auto& a, const auto& b) {
    CHECK(nonzero_cells(ss::stack_rows(a, b)) == all);
    CHECK(nonzero_cells(ss::stack_cols(a.transpose(), b.transpose()).transpose()) == all);
    CHECK(nonzero_cells(ss::stack_rows({}, a)) == nonzero_cells(a));
    CHECK_THROWS_WITH(ss::stack_cols(a, b), mentions("\"red\""));
  };
  check(fruit_colours(), more);
  check(ss::to_dense(fruit_colours()), ss::to_dense(more));
}

TEST_CASE("Entries pass over empty rows, and keep a temporary matrix alive") {
  std::string seen;
  const ss::LabelIndex<> rows{"first", "lime", "gap", "gaps", "apple", "last"};
  for (const auto [row, col, value] : ss::entries(ss::reindex_rows(fruit_colours(), rows))) {
    seen.append(row).append(" ").append(col).append(std::to_string(static_cast<int>(value)) + ' ');
  }
  CHECK(seen == "lime green4 apple green1 apple red2 ");
  CHECK(std::ranges::distance(ss::entries(ss::to_dense(fruit_colours()))) == 6);
  CHECK(std::ranges::distance(ss::entries(ss::SparseMatrix<>())) == 0);
}

TEST_CASE("Large selections agree with Eigen's products on any number of threads") {
  ss::Random random(8);
  // Short rows are sorted by ranking, and long ones by digits.
  const auto a = random_integers(random, GENERATE(40, 5000), 3000, 120'000);
  const auto choose = [&](const ss::LabelIndex<>& labels, ss::Index count) {
    auto positions = ss::detail::all_positions(labels.size());
    random.shuffle(positions);
    positions.resize(count);
    ss::SparseValues<double> ones(count, labels.size());
    for (ss::Index i = 0; i < count; ++i) ones.insert(i, positions[i]) = 1;
    return std::pair(labels.subset(positions), ones);
  };
  const auto [rows, row_ones] = choose(a.row_labels(), a.rows() * 3 / 4);
  const auto [cols, col_ones] = choose(a.col_labels(), GENERATE(100, 2500));
  const ss::SparseValues<double> expected = row_ones * a.values() * col_ones.transpose();
  for (const int threads : {1, 3}) {
    CHECK(same_entries(ss::reindex(a, rows, cols, threads).values(), expected));
    CHECK(same_entries(ss::select_rows(ss::select_cols(a, cols, threads), rows, threads).values(),
                       expected));
  }
}

TEST_CASE("A filter that keeps little gives back the room of the rest") {
  ss::Random random(9);
  const auto few =
      ss::filter_entries(random_integers(random, 50, 50, 1000),
                         [](const auto& row, const auto&, double) { return row == "7"; });
  CHECK(few.values().data().allocatedSize() == few.entry_count());
}
