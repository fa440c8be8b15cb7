#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include <semspace/io/sample_table.hpp>
#include <semspace/vsa/table_classifier.hpp>

#include "vsa/support.hpp"

namespace {

struct LabelledRows {
  Eigen::MatrixXd rows;
  std::vector<int> labels;
};

/// Class c is a ring of radius c + 1 in the first two columns. Other columns are noise.
LabelledRows rings(int count, std::uint64_t seed, int classes = 3, int columns = 2) {
  ss::Random random(seed);
  LabelledRows table{Eigen::MatrixXd::NullaryExpr(count, columns, [&] { return random.normal(); }),
                     std::vector<int>(count)};
  for (int i = 0; i < count; ++i) {
    table.labels[i] = i % classes;
    table.rows.row(i).head(2) *=
        (table.labels[i] + 1 + 0.1 * random.normal()) / table.rows.row(i).head(2).norm();
  }
  return table;
}

template <class Label>
double share_right(const ss::TableClassifier<Label>& classifier, const Eigen::MatrixXd& rows,
                   const std::vector<Label>& labels) {
  double right = 0;
  for (std::size_t i = 0; const auto& ranking : classifier.nearest_each(rows, 1))
    right += ranking.at(0).label == labels[i++] ? 1 : 0;
  return right / static_cast<double>(labels.size());
}

template <class Label>
double share_rejected(const ss::TableClassifier<Label>& classifier, const Eigen::MatrixXd& rows) {
  const auto classes = classifier.classify_each(rows);
  const auto rejected = std::ranges::count_if(classes, [](const auto& found) { return !found; });
  return static_cast<double>(rejected) / static_cast<double>(rows.rows());
}

}  // namespace

TEST_CASE("A table's classes are learnt whatever the units, skew or offset of its columns") {
  const LabelledRows training = rings(300, 1);
  const LabelledRows test = rings(200, 2);
  const std::vector<std::function<double(double)>> changes{
      [](double x) { return x; }, [](double x) { return 1e-310 * x; },
      [](double x) { return 5e307 * x; }, [](double x) { return 1.7e9 + x; },
      [](double x) { return std::exp(2 * x); }};
  for (const auto& change : changes) {
    CAPTURE(change(1));
    const auto changed = [&](const Eigen::MatrixXd& rows) {
      Eigen::MatrixXd wider(rows.rows(), 3);
      wider << rows.col(0).unaryExpr(change), rows.col(1),
          Eigen::VectorXd::Constant(rows.rows(), 7);
      return wider;
    };
    const auto classifier =
        ss::table_classifier(changed(training.rows), training.labels, {.dimensions = 4000});
    CHECK(share_right(classifier, changed(test.rows), test.labels) > 0.85);
    CHECK(share_rejected(classifier, changed(test.rows)) <= 0.02);
  }
}

TEST_CASE("Columns of noise do not drown the one that matters") {
  const auto shifted = [](LabelledRows table) {
    for (int i = 0; i < table.rows.rows(); ++i) table.rows(i, 5) += 5 * table.labels[i];
    return table;
  };
  const LabelledRows training = shifted(rings(200, 1, 2, 150));
  const LabelledRows test = shifted(rings(200, 2, 2, 150));
  CHECK(share_right(ss::table_classifier(training.rows, training.labels), test.rows, test.labels) >
        0.95);
}

TEST_CASE("Held-out rows choose a narrower kernel for a finer pattern") {
  ss::Random random(3);
  const Eigen::MatrixXd rows =
      Eigen::MatrixXd::NullaryExpr(3000, 1, [&] { return random.uniform(); });
  const auto width_for = [&](int stripes) {
    std::vector<int> labels(rows.rows());
    for (int i = 0; i < rows.rows(); ++i) labels[i] = static_cast<int>(stripes * rows(i)) % 2;
    return ss::table_classifier(rows, labels, {.dimensions = 2048, .epochs = 1}).width();
  };
  CHECK(width_for(20) < width_for(2));
}

TEST_CASE("Rows unlike the training rows are rejected, but still have a nearest class") {
  const LabelledRows training = rings(400, 1, 2);
  const auto classifier = ss::table_classifier(training.rows, training.labels);
  CHECK(share_rejected(classifier, training.rows) == 0);
  CHECK(classifier.classify({0, 2}).value().label == 1);
  for (const double x : {0.0, 4.0, -1e300}) {
    CHECK_FALSE(classifier.classify({x, 0}));
    CHECK(classifier.nearest({x, 0}).size() == 2);
  }
}

TEST_CASE("Single rows, batches, threads and instruction sets give one answer") {
  const LabelledRows table = rings(200, 1, 3, 4);
  const auto classifier = ss::table_classifier(table.rows, table.labels, {.threads = 1});
  const auto rankings = classifier.nearest_each(table.rows, 2, {.threads = 1});
  for_each_instruction_set([&] {
    const auto other = ss::table_classifier(table.rows, table.labels, {.threads = 3});
    CHECK(other.nearest_each(table.rows, 2, {.threads = 3}) == rankings);
  });
  const auto classes = classifier.classify_each(table.rows, {.threads = 3});
  for (int i = 0; i < 200; i += 19) {
    const Eigen::VectorXd row = table.rows.row(i);
    CHECK(classifier.nearest(row, 2) == rankings[i]);
    CHECK(classifier.classify(table.rows.row(i)) == rankings[i][0]);
    CHECK(classes[i] == rankings[i][0]);
  }
  const auto odd =
      classifier.nearest(table.rows.row(0), 3, {.filter = [](int c) { return c == 1; }});
  CHECK(labels_of(odd) == std::vector{1});
}

TEST_CASE("A run of rows of a new class is learnt online, and the old classes stay") {
  const LabelledRows old = rings(200, 1, 2);
  auto classifier = ss::table_classifier(old.rows, old.labels, {.dimensions = 4000});
  CHECK_FALSE(classifier.classify({3, 0}));
  const LabelledRows more = rings(300, 2);
  for (int i = 2; i < 300; i += 3) classifier.learn(more.labels[i], more.rows.row(i));
  CHECK(classifier.classify({3, 0}).value().label == 2);
  const LabelledRows test = rings(300, 3);
  CHECK(share_right(classifier, test.rows, test.labels) > 0.9);
}

TEST_CASE("Tiny tables, one class and a class of one row all work") {
  const auto single = ss::table_classifier(Eigen::RowVector2f(1, 2), std::vector<std::string>{"a"});
  CHECK(single.classify({1, 2}).value().label == "a");
  auto one_class = ss::table_classifier(Eigen::Vector3i(1, 2, 3), std::vector{7, 7, 7});
  one_class.learn(8, {30});
  CHECK(one_class.classify({2}).value().label == 7);
  CHECK(one_class.classify({30}).value().label == 8);

  LabelledRows table = rings(300, 1, 2);
  table.rows.row(17) << 4, 4;
  table.labels[17] = 9;
  CHECK(ss::table_classifier(table.rows, table.labels).classify({4, 4.1}).value().label == 9);
}

TEST_CASE("A bad table or row is an error that says where") {
  LabelledRows table = rings(100, 1);
  auto classifier = ss::table_classifier(table.rows, table.labels, {.dimensions = 500});
  table.rows(41, 1) = NAN;
  table.rows(90, 0) = std::numeric_limits<double>::infinity();
  const auto where = mentions("row 41, column 1 (counted from 0) is nan");
  CHECK_THROWS_WITH(ss::table_classifier(table.rows, table.labels), where);
  CHECK_THROWS_WITH(classifier.classify_each(table.rows), where);
  CHECK_THROWS_WITH(classifier.nearest_each(table.rows), where);
  CHECK_THROWS_WITH(classifier.learn(5, table.rows.row(90)), mentions("column 0"));
  CHECK(classifier.labels().size() == 3);
  CHECK_THROWS_WITH(classifier.classify({1, 2, 3}), mentions("expected 2 columns"));
  CHECK_THROWS_WITH(ss::table_classifier(table.rows, std::vector{1}), mentions("100 labels"));
  CHECK_THROWS_WITH(ss::table_classifier(Eigen::MatrixXd(0, 2), std::vector<int>()),
                    mentions("samples"));
}

TEST_CASE("A width and epochs can be given, and fitting can be stopped") {
  const LabelledRows table = rings(100, 1);
  const auto given = ss::table_classifier(table.rows, table.labels, {.width = 0.4, .epochs = 3});
  CHECK(given.width() == 0.4);
  CHECK(given.epochs() == 3);
  const auto stop = [](const ss::Progress& progress) { return progress.done < 2; };
  CHECK(ss::table_classifier(table.rows, table.labels, {.progress = stop}).epochs() == 2);
}

TEST_CASE("Digits, pen digits and spoken letters are classified with default options", "[.data]") {
  const auto [name, target] =
      GENERATE(std::pair("digits", 0.98), std::pair("pendigits", 0.975), std::pair("isolet", 0.94));
  CAPTURE(name);
  const auto read = [table = std::string(name)](const char* part) {
    return ss::read_samples(public_data("tables/" + table + part), {.column_numbers = {1}});
  };
  const ss::Samples training = read("-train.csv");
  const ss::Samples test = read("-test.csv");
  const auto classifier = ss::table_classifier(training.values, training.labels);
  CHECK(share_right(classifier, test.values, test.labels) >= target);
  CHECK(share_rejected(classifier, test.values) <= 0.02);

  ss::Random random(1);
  const double low = training.values.minCoeff();
  const double high = training.values.maxCoeff();
  const auto noise = [&] { return std::lerp(low, high, random.uniform()); };
  CHECK(share_rejected(classifier, Eigen::MatrixXd::NullaryExpr(500, test.values.cols(), noise)) >
        0.9);
}
