#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <semspace/space/detail/quantized_index.hpp>
#include <semspace/space/embedding.hpp>

#include "space/fixtures.hpp"
#include "support/test.hpp"

namespace {

template <class Scalar>
Eigen::MatrixXd unit_rows(const ss::DenseValues<Scalar>& values) {
  Eigen::MatrixXd unit = values.template cast<double>();
  for (auto row : unit.rowwise()) row.stableNormalize();
  return unit;
}

// Shapes of data that strain an 8-bit copy.
std::vector<std::pair<std::string, ss::DenseValues<float>>> awkward_vectors(ss::Index dimensions) {
  constexpr ss::Index rows = 700;
  const auto normal = normal_values<float>(rows, dimensions, 1);
  ss::DenseValues<float> outlier = normal;
  outlier.col(0) *= 1000;
  const Eigen::VectorXf lengths = (normal.col(0) * 20).array().exp().min(1e36F).max(1e-36F);
  ss::DenseValues<float> repeated = normal.topRows(7).replicate(rows / 7, 1);
  repeated.middleRows(100, 90).setZero();
  return {{"normal", normal},
          {"heavy tails", normal.array().cube()},
          {"one direction", normal.array() * 1e-3F + 1},
          {"one large axis", outlier},
          {"any length", lengths.asDiagonal() * normal},
          {"signs", normal.array().sign()},
          {"few axes", (normal.array() > 2).cast<float>()},
          {"repeats and zeros", repeated}};
}

// Asks for every cosine on its own, which takes no index, heap or threads.
ss::Ranking<int> nearest_one_by_one(const ss::Embedding<int>& space, int label, std::size_t n) {
  Eigen::VectorXd cosines(space.size());
  for (int i = 0; i < space.size(); ++i) cosines[i] = space.similarity(label, first_label + i);
  return sorted_top(cosines, n, {label});
}

// What the index gives as upper bounds on the rows' products with `query`.
Eigen::VectorXd upper_bounds(const ss::detail::QuantizedIndex<double>& index, ss::Index rows,
                             const Eigen::VectorXd& query) {
  const Eigen::VectorXd unit = query.normalized();
  const auto codes = index.quantize({unit.begin(), unit.end()});
  Eigen::VectorXd all = Eigen::VectorXd::Zero(rows);
  ss::detail::BlockBounds bounds{};
  for (ss::Index i = 0; i < rows && query.norm() > 0; ++i) {
    if (i % ss::detail::block_rows == 0) index.bound(i, {&codes, 1}, &bounds);
    all[i] = bounds.rows.at(i % ss::detail::block_rows) * query.norm();
  }
  return all;
}

}  // namespace

TEMPLATE_TEST_CASE("Nearest labels are those of a plain matrix product", "", float, double) {
  for (const int dimensions : {3, 16, 37, 300}) {
    const auto values = normal_values<TestType>(1003, dimensions, 2);
    const Eigen::MatrixXd unit = unit_rows(values);
    for_each_instruction_set([&] {
      const ss::Embedding<int, TestType> space(int_labels(values.rows()), values);
      for (const int row : {0, 0, 500, 1002}) {  // the first search has no index
        const int label = first_label + row;
        check_same_ranking(space.nearest(label, 10),
                           sorted_top(unit * unit.row(row).transpose(), 10, {label}));
      }
    });
  }
}

TEST_CASE("The index changes no answer and no bit of a score") {
  const int dimensions = GENERATE(1, 2, 5, 50, 129);
  for (const auto& shape : awkward_vectors(dimensions)) {
    CAPTURE(shape.first, dimensions);
    for_each_instruction_set([&] {
      const ss::Embedding<int> space(int_labels(700), shape.second);
      std::vector<int> labels;
      for (int row = 0; row < 700; row += 71) labels.push_back(first_label + row);
      const auto batch = space.nearest_each(labels, 12);
      for (std::size_t i = 0; i < labels.size(); ++i) {
        const auto expected = nearest_one_by_one(space, labels[i], 12);
        REQUIRE(batch[i] == expected);
        REQUIRE(space.nearest(labels[i], 12) == expected);
      }
      const auto all = nearest_one_by_one(space, 1071, 700);
      for (ss::Index place = 0; place < std::ssize(all); place += 29) {
        REQUIRE(space.rank(1071, all[place].label) == place + 1);
      }
    });
  }
}

TEST_CASE("Many queries over few rows get the answers of one at a time") {
  for (const int rows : {50, 281}) {
    const ss::Embedding<int> space(int_labels(rows), normal_values<float>(rows, 21, 4));
    for (int label = first_label; const auto& answer : space.nearest_all(10, {.threads = 2})) {
      REQUIRE(answer == nearest_one_by_one(space, label++, 10));
    }
  }
}

TEST_CASE("The index's bounds lie above the exact products, and not far above") {
  namespace detail = ss::detail;
  const double scale = GENERATE(1e-200, 1e-35, 1.0, 1e25, 1e200);
  for (const auto& shape : awkward_vectors(70)) {
    CAPTURE(shape.first, scale);
    const ss::DenseValues<double> rows = shape.second.cast<double>() * scale;
    for_each_instruction_set([&] {
      const detail::QuantizedIndex index(detail::panel_of(rows), {}, 1);
      const Eigen::VectorXd query = shape.second.row(3).cast<double>().transpose();
      const Eigen::VectorXd slack = upper_bounds(index, rows.rows(), query) - rows * query;
      REQUIRE((slack.array() >= 0).all());
      // In these the axes that tell rows apart have variance 1, whatever else the rows hold.
      if (scale == 1 && shape.first == "normal") CHECK(slack.maxCoeff() < 0.05 * 70);
      if (scale == 1 && shape.first == "one large axis") CHECK(slack.mean() < 0.2 * 70);
    });
  }
}

TEST_CASE("Products of bytes are exact for the heaviest codes that a query may have") {
  namespace detail = ss::detail;
  const int dimensions = GENERATE(31, 64, 300);
  // Every code is as large as it can be, and each row meets itself and its opposite.
  ss::DenseValues<double> rows = normal_values<double>(256, dimensions, 9).array().sign();
  // The main directions come from a sample of the even rows, and must take nothing away.
  for (int i = 0; i < 256; i += 2) rows.row(i).setZero();
  for (int i = 3; i < 256; i += 4) rows.row(i) = -rows.row(i - 2);
  for_each_instruction_set([&] {
    const detail::QuantizedIndex index(detail::panel_of(std::as_const(rows)), {}, 1);
    const Eigen::VectorXd bounds = upper_bounds(index, 4, rows.row(1).transpose());
    CHECK(bounds[1] == Approx(dimensions).epsilon(0.1));
    CHECK(bounds[3] == Approx(-dimensions).epsilon(0.1));
  });
}

TEST_CASE("Copies of a row come in order, with or without a filter or a minimum score") {
  const ss::Embedding<int> space(int_labels(3000),
                                 normal_values<float>(3, 24, 8).replicate(1000, 1));
  const auto late = [](int label) { return label >= 3500; };
  for (const int n : {1, 10, 1500}) {
    const auto expected = nearest_one_by_one(space, 1004, n);
    CHECK(space.nearest_each({1004, 1000}, n)[0] == expected);
    CHECK(space.nearest(1004, n, {.min_score = expected.back().score}) == expected);
    auto filtered = nearest_one_by_one(space, 1004, 3000);
    std::erase_if(filtered, [&](const auto& entry) { return !late(entry.label); });
    filtered.resize(std::min<std::size_t>(n, filtered.size()));
    CHECK(space.nearest(1004, n, {.filter = late}) == filtered);
    CHECK(space.nearest_each({1004, 1000}, n, {.filter = late})[0] == filtered);
  }
}

TEST_CASE("A filter sees each label at most once, on any number of threads") {
  const ss::Embedding<int> space(int_labels(14'000), normal_values<float>(14'000, 6, 10));
  space.prepare_search();
  const auto analogy = [&](int threads) {
    std::vector<int> calls(14'000);
    const auto filter = [&](int label) { return ++calls[label - first_label] + label % 7 == 1; };
    auto found = space.analogy(1001, 1002, 1003, 30, ss::AnalogyRule::multiplication,
                               {.filter = filter, .threads = threads});
    CHECK(std::ranges::max(calls) == 1);
    return found;
  };
  CHECK(analogy(2) == analogy(1));
}

TEST_CASE("The longest rows that an index takes do not overflow it, and longer ones are scanned") {
  for (const ss::Index extra : {0, 1}) {
    ss::DenseValues<float> values(256, ss::detail::QuantizedIndex<float>::max_dimensions + extra);
    for (int i = 0; i < 256; ++i) values.row(i).setConstant(i % 2 == 0 ? 1 : -1);
    const ss::Embedding<int> space(int_labels(256), std::move(values));
    const auto found = space.nearest_each({1000, 1001}, 2);
    CHECK(labels_of(found[0]) == std::vector{1002, 1004});
    CHECK(labels_of(found[1]) == std::vector{1003, 1005});
  }
}

TEST_CASE("Answers do not depend on threads or on the size of a batch") {
  const ss::Embedding<int> space(int_labels(9001), normal_values<float>(9001, 320, 3));
  const std::vector<int> labels(space.labels().begin(), space.labels().begin() + 500);
  const auto expected = space.nearest_each(labels, 5, {.threads = 1});
  for (const int threads : {2, 3}) {
    for (const int count : {0, 1, 2, 5, 7, 100, 500}) {
      const auto found =
          space.nearest_each({labels.begin(), labels.begin() + count}, 5, {.threads = threads});
      REQUIRE(found == std::vector(expected.begin(), expected.begin() + count));
    }
  }
}

TEST_CASE("Threads may search at once, while one of them builds the index") {
  const ss::Embedding<int> space(int_labels(5000), normal_values<float>(5000, 40, 4));
  std::array<std::vector<ss::Ranking<int>>, 4> found;
  std::vector<std::thread> threads;
  threads.reserve(found.size());
  for (auto& answers : found) {
    threads.emplace_back([&] {
      for (int i = 0; i < 20; ++i) answers.push_back(space.nearest(1007, 5, {.threads = 1}));
    });
  }
  for (auto& thread : threads) thread.join();
  const std::vector expected(20, nearest_one_by_one(space, 1007, 5));
  for (const auto& answers : found) CHECK(answers == expected);
}

TEST_CASE("A filter and a minimum score apply before the top n are chosen") {
  const ss::Embedding<int> space(int_labels(9000), normal_values<float>(9000, 300, 5));
  auto expected = nearest_one_by_one(space, 1001, 9000);
  std::erase_if(expected, [](const auto& entry) { return entry.label % 50 != 0; });
  expected.resize(10);

  const auto caller = std::this_thread::get_id();
  bool strayed = false;
  const auto filter = [&](int label) {
    strayed = strayed || std::this_thread::get_id() != caller;
    return label % 50 == 0;
  };
  for (int repeat = 0; repeat < 2; ++repeat) {
    CHECK(space.nearest(1001, 10, {.filter = filter, .threads = 2}) == expected);
  }
  CHECK(space.nearest_each({1002, 1001}, 10, {.filter = filter, .threads = 2})[1] == expected);
  CHECK_FALSE(strayed);

  expected.resize(4);
  CHECK(space.nearest(1001, 10, {.filter = filter, .min_score = expected[3].score}) == expected);
  CHECK(space.nearest(1001, 10, {.filter = [](int) { return false; }}).empty());
  CHECK_THROWS_WITH(space.nearest(1001, 1, {.min_score = std::nan("")}), mentions("min_score"));
}

TEST_CASE("Both rules of analogy follow their formulas") {
  const auto values = normal_values<float>(900, 20, 6);
  const ss::Embedding<int> space(int_labels(900), values);
  const Eigen::MatrixXd unit = unit_rows(values);
  const auto moved = [&](int row) -> Eigen::ArrayXd {
    return ((unit * unit.row(row).transpose()).array() + 1) / 2;
  };
  const std::vector<std::array<int, 3>> asked{
      {1005, 1002, 1899}, {1000, 1001, 1002}, {1009, 1009, 1400}};
  for_each_instruction_set([&] {
    const auto sums = space.analogy_each(asked, 8);
    const auto ratios = space.analogy_each(asked, 8, ss::AnalogyRule::multiplication);
    for (std::size_t i = 0; i < asked.size(); ++i) {
      const auto [a, b, c] = asked[i];
      const Eigen::VectorXd target =
          unit.row(b - first_label) - unit.row(a - first_label) + unit.row(c - first_label);
      check_same_ranking(sums[i], sorted_top(unit * target.normalized(), 8, {a, b, c}));
      const Eigen::VectorXd ratio =
          moved(b - first_label) * moved(c - first_label) / (moved(a - first_label) + 1e-6);
      check_same_ranking(ratios[i], sorted_top(ratio, 8, {a, b, c}));
      CHECK(space.analogy(a, b, c, 8, ss::AnalogyRule::multiplication) == ratios[i]);
    }
  });
}

TEST_CASE("Scores above max_score are left out before the top n are chosen") {
  const ss::Embedding<int> space(int_labels(900), normal_values<float>(900, 20, 7));
  const auto all = nearest_one_by_one(space, 1000, 50);
  CHECK(space.nearest_each({1001, 1000}, 10, {.max_score = all[40].score})[1] ==
        ss::Ranking<int>(all.begin() + 40, all.end()));
}
