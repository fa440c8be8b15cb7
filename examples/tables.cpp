// Classifies the rows of a CSV file that has a column of classes and columns of numbers.

#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include <semspace/io/sample_table.hpp>
#include <semspace/io/save/vsa.hpp>
#include <semspace/vsa/table_classifier.hpp>

#include "support/model_file.hpp"
#include "support/program.hpp"
#include "support/table_flags.hpp"

namespace ss = semspace;

namespace {

void evaluate(const ss::TableClassifier<>& classifier, const ss::Samples& test, const char* kind) {
  const auto classes = classifier.classify_each(test.values);
  double right = 0;
  double rejected = 0;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (!classes[i]) {
      ++rejected;
    } else if (classes[i]->label == test.labels[i]) {
      ++right;
    }
  }
  const double percent = 100.0 / static_cast<double>(classes.size());
  std::cout << std::fixed << std::setprecision(1) << "Of " << classes.size() << ' ' << kind
            << " rows, " << right * percent << "% get their own class and " << rejected * percent
            << "% are rejected as unlike the training rows\n";
}

/// Without a test file, a random fifth of the rows tests a classifier of the others.
void evaluate_on_a_fifth(const ss::Samples& all, const ss::TableClassifierOptions& options) {
  std::vector<ss::Index> order(all.labels.size());
  std::iota(order.begin(), order.end(), 0);
  ss::Random(options.seed).shuffle(order);
  const auto part = [&](ss::Index first, ss::Index count) {
    ss::Samples samples{Eigen::MatrixXd(count, all.values.cols()), std::vector<std::string>(count)};
    for (ss::Index i = 0; i < count; ++i) {
      samples.values.row(i) = all.values.row(order[first + i]);
      samples.labels[i] = all.labels[order[first + i]];
    }
    return samples;
  };
  const ss::Index fifth = std::ssize(order) / 5;
  if (fifth == 0) return;
  const ss::Samples rest = part(fifth, std::ssize(order) - fifth);
  evaluate(ss::table_classifier(rest.values, rest.labels, options), part(0, fifth), "held-out");
}

}  // namespace

int main(int argc, char** argv) {
  std::string path = example::data_file("iris.csv");
  std::string test_path;
  int dimensions = 10'000;
  int seed = 0;

  example::Program program("Classifies rows of numbers");
  program.input_option("file", &path, "A table with a column of classes and columns of numbers");
  program.option("--test", &test_path, "Rows to test on, in the same layout");
  program.training_option("-d,--dimensions", &dimensions, "Components of a vector");
  program.training_option("--seed", &seed, "Chooses the random vectors");
  const example::TableFlags table(program);
  const example::ModelFile model_file(program);
  return program.run(argc, argv, [&] {
    example::protect(test_path);
    ss::TableOptions layout = table.options();
    const auto classifier = model_file.load_or_fit([&] {
      const ss::Samples samples = ss::read_samples(example::input(path), layout);
      std::cout << "Read " << samples.values.rows() << " rows of " << samples.values.cols()
                << " numbers, with their classes in column " << samples.class_column << '\n';
      if (layout.columns.empty()) layout.column_numbers = {samples.class_column};
      const ss::TableClassifierOptions options{.dimensions = dimensions,
                                               .seed = static_cast<std::uint64_t>(seed)};
      if (test_path.empty()) evaluate_on_a_fifth(samples, options);
      return ss::table_classifier(samples.values, samples.labels, options);
    });
    std::cout << "The classifier has " << classifier.labels().size()
              << " classes, a kernel of width " << std::defaultfloat << std::setprecision(3)
              << classifier.width() << " and " << classifier.epochs() << " epochs of training\n";
    if (!test_path.empty())
      evaluate(classifier, ss::read_samples(example::input(test_path), layout), "test");
  });
}
