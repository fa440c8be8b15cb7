#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/space/embedding.hpp>

#include "space/fixtures.hpp"
#include "support/test.hpp"

namespace {

// The same edits on plain lists.
struct ListedVectors {
  std::vector<int> labels;
  std::vector<Eigen::RowVectorXf> rows;

  [[nodiscard]] ss::Embedding<int> build() const {
    ss::DenseValues<float> values(std::ssize(rows), rows[0].size());
    for (ss::Index i = 0; i < values.rows(); ++i) values.row(i) = rows[i];
    return {ss::LabelIndex<int>(labels), std::move(values)};
  }
};

void check_as_built_afresh(const ss::Embedding<int>& edited, const ListedVectors& listed) {
  const auto fresh = listed.build();
  REQUIRE(edited.labels() == fresh.labels());
  REQUIRE((edited.values() == fresh.values()));
  // The first search of `fresh` scores every row.
  REQUIRE(edited.nearest(listed.rows.back(), 20) == fresh.nearest(listed.rows.back(), 20));
}

}  // namespace

TEST_CASE("After any edits an embedding answers as one built afresh, and its copies as before") {
  ss::Random random(GENERATE(1, 2));
  const auto vectors = normal_values<float>(1500, 9, 3);
  ListedVectors listed;
  ss::Embedding<int> edited;
  std::vector<std::pair<ss::Embedding<int>, ListedVectors>> copies;
  for (int step = 0; step < vectors.rows(); ++step) {
    const auto choice = step < 300 ? 0 : random.below(3);
    const auto at = step < 300 ? 0 : random.below(listed.labels.size());
    if (choice == 0) {
      edited.add(step, vectors.row(step));
      listed.labels.push_back(step);
      listed.rows.emplace_back(vectors.row(step));
    } else if (choice == 1) {
      edited.assign(listed.labels[at], vectors.row(step));
      listed.rows[at] = vectors.row(step);
    } else {
      edited.remove(listed.labels[at]);
      listed.labels[at] = listed.labels.back();
      listed.rows[at] = listed.rows.back();
      listed.labels.pop_back();
      listed.rows.pop_back();
    }
    if (step % 11 == 0) check_as_built_afresh(edited, listed);
    if (step % 190 == 0) copies.emplace_back(edited, listed);
  }
  for (const auto& [copy, then] : copies) check_as_built_afresh(copy, then);
}

TEST_CASE("Vectors are changed in place unless someone else could see it") {
  ss::Embedding<int> space(int_labels(300), normal_values<float>(300, 4, 1));
  const float* const before = space.values().data();
  space.assign(1000, Eigen::Vector4f::Ones());
  CHECK(space.values().data() == before);

  const auto matrix = space.matrix();
  space.assign(1000, Eigen::Vector4f::Zero());
  CHECK(matrix(1000, 0) == 1);

  const ss::DenseValues<float> borrowed = matrix.values().topRows(matrix.rows());
  ss::Embedding<int> borrower(ss::DenseMatrix<int, ss::Axis, float>(
      matrix.row_labels(), matrix.col_labels(),
      std::shared_ptr<const ss::DenseValues<float>>(&borrowed, [](const auto*) {})));
  borrower.remove(1000);
  CHECK((borrowed == matrix.values()));
}

TEST_CASE("Adding and removing one vector at a time rarely moves the others") {
  ss::Embedding<int> space;
  int moves = 0;
  auto note = [&, last = space.values().data()]() mutable {
    moves += std::exchange(last, space.values().data()) != space.values().data() ? 1 : 0;
  };
  for (int i = 0; i < 3000; ++i) {
    space.add(i, Eigen::Vector2d(i, 1));
    note();
  }
  for (int i = 0; i < 2999; ++i) {
    space.remove(i);
    note();
  }
  CHECK(moves < 30);
  CHECK(space.values() == ss::DenseValues<float>{{2999, 1}});
}

TEST_CASE("An edit keeps the quantised index") {
  const auto values = normal_values<float>(320, 4, 1);
  ss::detail::RowStore<float> rows(ss::detail::share(values),
                                   std::vector<ss::detail::RowScale>(320));
  const auto* const index = rows.index_for(2, 1);
  REQUIRE(index != nullptr);
  rows.resize(321, 4);
  rows.assign(320, values.data(), {});
  CHECK(rows.index_for(0, 1) == index);
}

TEST_CASE("An edit may be given parts of its own embedding") {
  const std::string first(40, 'a');
  const std::string second(40, 'b');
  ss::Embedding<> words({first, second}, ss::DenseValues<float>{{1, 2}, {3, 4}});
  words.add(std::string_view(words.labels()[0]).substr(1), words.values().row(1));
  words.assign(words.labels()[1], words.values().row(0));
  words.remove(words.labels()[0]);
  CHECK(words.labels() == ss::LabelIndex<>{first.substr(1), second});
  CHECK(words.values() == ss::DenseValues<float>{{3, 4}, {1, 2}});
}

TEST_CASE("An emptied embedding keeps its dimensions, and a failed edit changes nothing") {
  ss::Embedding<> words({"only"}, ss::DenseValues<float>{{1, 2}});
  CHECK_THROWS_AS(words.remove("other"), ss::UnknownLabel);
  CHECK_THROWS_WITH(words.assign("only", Eigen::Vector2d(1e300, 0)), mentions("only"));
  CHECK(words.vector("only") == Eigen::Vector2f(1, 2));
  words.remove("only");
  CHECK(words.nearest(Eigen::Vector2f(1, 0)).empty());
  CHECK_THROWS_WITH(words.assign("next", Eigen::Vector3f::Ones()), mentions("2 dimensions"));
  words.assign("next", Eigen::Vector2f(2, 0));
  CHECK(words.nearest(Eigen::Vector2f(1, 0)) == ss::Ranking<>{{"next", 1}});
}

TEST_CASE("A moved-from embedding is empty, and can be filled again") {
  ss::Embedding<int> space(int_labels(300), normal_values<float>(300, 4, 1));
  space.prepare_search();
  const auto taken = std::move(space);
  CHECK(space.nearest_all().empty());  // NOLINT(bugprone-use-after-move)
  space.add(1, Eigen::Vector2f(1, 0));
  CHECK(space.size() == 1);
  CHECK(taken.size() == 300);
  CHECK(ss::Embedding<int>().dimensions() == 0);
}
