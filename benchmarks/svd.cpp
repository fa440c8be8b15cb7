// Times `svd` on the Matrix Market file in SEMSPACE_MATRIX, or else on a matrix with the skew of
// word counts. SEMSPACE_K lists the values of k.

#include <cmath>
#include <cstdlib>
#include <sstream>
#include <string>
#include <utility>

#include <benchmark/benchmark.h>

#include <semspace/core/random.hpp>
#include <semspace/io/matrix_market.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/svd/svd.hpp>

namespace {
namespace ss = semspace;

ss::SparseMatrix<int> skewed_matrix() {
  ss::Random random(1);
  const auto zipf = [&](double count) {
    return static_cast<int>(std::pow(count, random.uniform()));
  };
  ss::SparseMatrixBuilder<int> builder;
  for (int i = 0; i < 2'000'000; ++i) {
    const auto document = static_cast<int>(random.below(50'000));
    builder.add(document, (zipf(20'000) + document % 200 * 97) % 20'000, 1);
  }
  return ss::normalize_all(std::move(builder).build());
}

const ss::SparseMatrix<int>& input_matrix() {
  static const char* const path = std::getenv("SEMSPACE_MATRIX");
  static const auto matrix = path != nullptr ? ss::read_matrix_market(path) : skewed_matrix();
  return matrix;
}

template <ss::Real Scalar>
void truncated_svd(benchmark::State& state) {
  const auto a = input_matrix().cast<Scalar>();
  ss::SvdReport report;
  for ([[maybe_unused]] auto iteration : state) report = ss::svd(a, state.range(0)).report;
  state.counters["residual"] = report.residual;
  state.counters["products"] = static_cast<double>(report.products);
}

void each_k(benchmark::internal::Benchmark* run) {
  const char* chosen = std::getenv("SEMSPACE_K");
  std::istringstream list(chosen != nullptr ? chosen : "2 10 50 100");
  for (int k = 0; list >> k;) run->Arg(k);
  run->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(truncated_svd<float>)->Name("float32")->Apply(each_k);
BENCHMARK(truncated_svd<double>)->Name("float64")->Apply(each_k);
}  // namespace
