// Classifying the public tables with default options. benchmarks/peers/tables.py runs OnlineHD on
// the same rows.

#include <cstdlib>
#include <filesystem>
#include <string>

#include <benchmark/benchmark.h>

#include <semspace/io/sample_table.hpp>
#include <semspace/vsa/table_classifier.hpp>

namespace ss = semspace;

namespace {

ss::Samples read_table(const std::string& name) {
  const char* folder = std::getenv("SEMSPACE_DATA_DIR");
  if (folder == nullptr) throw ss::FileError("set SEMSPACE_DATA_DIR to the public data sets");
  return ss::read_samples(std::filesystem::path(folder) / "tables" / (name + ".csv"),
                          {.column_numbers = {1}});
}

void fit(benchmark::State& state, const std::string& name) {
  const ss::Samples training = read_table(name + "-train");
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(ss::table_classifier(training.values, training.labels));
}

/// The time includes the test for rejection. The accuracy is that of the nearest class.
void classify(benchmark::State& state, const std::string& name) {
  const ss::Samples training = read_table(name + "-train");
  const ss::Samples test = read_table(name + "-test");
  const auto classifier = ss::table_classifier(training.values, training.labels);
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(classifier.classify_each(test.values));

  const double share = 1 / static_cast<double>(test.labels.size());
  for (ss::Index i = 0; i < test.values.rows(); ++i) {
    const auto row = test.values.row(i);
    state.counters["right"].value +=
        classifier.nearest(row, 1)[0].label == test.labels[i] ? share : 0;
    state.counters["rejected"].value += classifier.classify(row) ? 0 : share;
  }
}

BENCHMARK_CAPTURE(fit, digits, "digits")->UseRealTime();
BENCHMARK_CAPTURE(fit, pendigits, "pendigits")->UseRealTime();
BENCHMARK_CAPTURE(fit, isolet, "isolet")->UseRealTime();
BENCHMARK_CAPTURE(classify, digits, "digits")->UseRealTime();
BENCHMARK_CAPTURE(classify, pendigits, "pendigits")->UseRealTime();
BENCHMARK_CAPTURE(classify, isolet, "isolet")->UseRealTime();

}  // namespace
