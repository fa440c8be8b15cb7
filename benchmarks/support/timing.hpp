#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <functional>
#include <map>
#include <vector>

#include <benchmark/benchmark.h>

#include <semspace/core/detail/huge_pages.hpp>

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

/// The time that one thread's `memchr` takes over so many bytes, from whichever cache holds them.
inline double reading_seconds(std::size_t bytes) {
  static std::map<std::size_t, double> known;
  const std::size_t sample = std::bit_ceil(std::clamp<std::size_t>(bytes, 64, 128U << 20U));
  if (!known.contains(sample)) {
    const semspace::detail::BulkVector<char> block(sample, 1);
    known[sample] = median_seconds([&](benchmark::State& state) {
      while (state.KeepRunning()) benchmark::DoNotOptimize(std::memchr(block.data(), 0, sample));
    });
  }
  return known[sample] * std::max(static_cast<double>(bytes), 64.0) / static_cast<double>(sample);
}

}  // namespace bench
