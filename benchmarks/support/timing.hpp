#pragma once

#include <functional>
#include <vector>

#include <benchmark/benchmark.h>

namespace bench {

using Loop = std::function<void(benchmark::State&)>;

/// The median of three timings of one pass of `loop`, taken now, so that it can refer to locals.
/// The first runs take fresh pages from the system, so two go before, as they do for the peers.
inline double median_seconds(const Loop& loop) {
  struct Median : benchmark::BenchmarkReporter {
    double seconds = 0;
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
      for (const Run& run : runs) {
        if (run.aggregate_name == "median") seconds = run.GetAdjustedRealTime() * 1e-9;
      }
    }
  } median;
  benchmark::RegisterBenchmark("warm", loop)->Iterations(2);
  benchmark::RegisterBenchmark("timed", loop)->MinTime(0.004)->Repetitions(3)->UseRealTime();
  benchmark::RunSpecifiedBenchmarks(&median, ".*");
  benchmark::ClearRegisteredBenchmarks();
  return median.seconds;
}

}  // namespace bench
