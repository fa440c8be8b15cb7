// Hypervectors of 10,000 dimensions. benchmarks/peers/hypervectors.py runs the same work in PyTorch
// and faiss.

#include <vector>

#include <benchmark/benchmark.h>

#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/ngram_encoder.hpp>
#include <semspace/vsa/resonator.hpp>
#include <semspace/vsa/sequence.hpp>

namespace ss = semspace;

namespace {

constexpr int dimensions = 10'000;

std::vector<ss::Hypervector> random_vectors(ss::Index count) {
  ss::Random random(count);
  std::vector<ss::Hypervector> vectors;
  vectors.reserve(count);
  while (std::ssize(vectors) < count)
    vectors.push_back(ss::Hypervector::random(dimensions, random));
  return vectors;
}

template <class Label = int>
ss::ItemMemory<Label> numbered_items(ss::Index count, int size = dimensions, ss::Index seed = 0) {
  ss::ItemMemory<Label> memory(size, seed);
  for (int label = 0; label < count; ++label) memory.add(label);
  return memory;
}

template <class Label = int>
std::vector<Label> random_labels(ss::Index length, ss::Index alphabet, ss::Index seed = 0) {
  ss::Random random(seed);
  std::vector<Label> labels(length);
  for (Label& label : labels) label = static_cast<Label>(random.below(alphabet));
  return labels;
}

/// Times `work` with the making and destroying of its result.
template <class Work>
void repeat(benchmark::State& state, const Work& work) {
  for ([[maybe_unused]] auto iteration : state) {
    auto result = work();
    benchmark::DoNotOptimize(result);
  }
}

/// Times `operation` on four hypervectors and a bundle of five.
template <class Operation>
void algebra(benchmark::State& state, const Operation& operation) {
  const auto v = random_vectors(4);
  const ss::Bundle sum = ss::bundle(random_vectors(5));
  repeat(state, [&] { return operation(v, sum); });
}

const ss::Permutation permutation(dimensions, 1);

BENCHMARK_CAPTURE(algebra, bind, [](auto& v, auto&) { return v[0] * v[1]; });
BENCHMARK_CAPTURE(algebra, cosine, [](auto& v, auto&) { return ss::cosine(v[0], v[1]); });
BENCHMARK_CAPTURE(algebra, rotate_4321, [](auto& v, auto&) { return ss::rotate(v[0], 4321); });
BENCHMARK_CAPTURE(algebra, record, [](auto& v, auto&) { return v[0] * v[1] + v[2] * v[3]; });
BENCHMARK_CAPTURE(algebra, permute, [](auto& v, auto&) { return permutation(v[0]); });
BENCHMARK_CAPTURE(algebra, bind_bundles, [](auto&, auto& sum) { return sum * sum; });

void bundle(benchmark::State& state) {
  const auto vectors = random_vectors(state.range(0));
  repeat(state, [&] { return ss::bundle(vectors); });
}
BENCHMARK(bundle)->Arg(1000)->UseRealTime();

void trigrams(benchmark::State& state) {
  const ss::NgramEncoder encoder(numbered_items<char>(27), 3);
  const auto text = random_labels<char>(state.range(0), 27);
  repeat(state, [&] { return encoder.encode(text); });
}
BENCHMARK(trigrams)->Arg(150);

// The queries resemble no item, which no search can take a short cut on.
void cleanup(benchmark::State& state) {
  const auto memory = numbered_items(state.range(0));
  const ss::Hypervector query = random_vectors(1)[0];
  repeat(state, [&] { return memory.winner(query); });
}
BENCHMARK(cleanup)->Arg(10'000)->UseRealTime();

void cleanup_batch(benchmark::State& state) {
  const auto memory = numbered_items(10'000);
  const auto queries = random_vectors(256);
  repeat(state, [&] { return memory.winners(queries); });
}
BENCHMARK(cleanup_batch)->UseRealTime();

void cleanup_bundle(benchmark::State& state) {
  const auto memory = numbered_items(10'000);
  const ss::Bundle query = ss::bundle(random_vectors(state.range(0)));
  repeat(state, [&] { return memory.winner(query); });
}
BENCHMARK(cleanup_bundle)->Arg(5)->UseRealTime();

/// How many of 100 random sequences, each with its own items, come back exactly.
void decode(benchmark::State& state) {
  const auto size = static_cast<int>(state.range(0));
  double exact = 0;
  double refused = 0;
  for (ss::Index trial = 1000; [[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    const auto memory = numbered_items(state.range(2), size, ++trial);
    const auto symbols = random_labels(state.range(1), memory.size(), trial);
    const ss::Bundle code = ss::encode_sequence(memory, symbols);
    state.ResumeTiming();
    try {
      exact += ss::decode_sequence(memory, code) == symbols ? 1 : 0;
    } catch (const ss::DecodeError&) {
      ++refused;
    }
  }
  state.counters["exact"] = exact;
  state.counters["refused"] = refused;
}
BENCHMARK(decode)
    ->Args({1000, 300, 27})
    ->Args({1000, 330, 27})
    ->Args({1000, 160, 256})
    ->Args({1000, 180, 256})
    ->Iterations(100)
    ->UseRealTime();

/// Three codebooks of 300 items in 1,000 dimensions: 27 million combinations.
void factorize(benchmark::State& state) {
  const std::vector books{numbered_items(300, 1000, 1), numbered_items(300, 1000, 2),
                          numbered_items(300, 1000, 3)};
  const ss::Resonator resonator(books);
  double exact = 0;
  double refused = 0;
  for (ss::Index trial = 0; [[maybe_unused]] auto iteration : state) {
    const auto labels = random_labels(3, 300, ++trial);
    const auto found =
        resonator.factorize(books[0][labels[0]] * books[1][labels[1]] * books[2][labels[2]]);
    exact += found && found->labels == labels ? 1 : 0;
    refused += found ? 0 : 1;
  }
  state.counters["refused"] = refused;
  state.counters["exact"] = exact;
}
BENCHMARK(factorize)->Iterations(100);

}  // namespace
