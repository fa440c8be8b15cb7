// `bench_growth JOB SCALE` runs one main job at SCALE times its usual size. For each step it prints
// the times and the peak memory of the process, inputs included. It needs Linux and glibc.

#include <algorithm>
#include <chrono>
#include <concepts>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <malloc.h>
#include <sys/resource.h>

#include <semspace/io/network_table.hpp>
#include <semspace/matrix/center.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/train.hpp>
#include <semspace/reasoning/fit.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/word_vectors.hpp>
#include <semspace/vsa/item_memory.hpp>

#include "support/inputs.hpp"
#include "support/process_memory.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

void forget_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

/// Over all threads. It leaves out the kernel's work of supplying fresh pages.
double user_seconds() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec);
}

/// The median of five runs, or of as many as begin within four seconds. Each starts with the
/// allocator empty, as a program's only run would. Returns the last run's result.
template <std::invocable Call>
auto step(std::string_view name, const Call& call) {
  std::vector<std::pair<double, double>> times;  // by the clock, and in user mode
  for (double total = 0;;) {
    forget_peak_memory();
    const auto start = std::chrono::steady_clock::now();
    const double user_start = user_seconds();
    auto result = call();
    times.emplace_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
        user_seconds() - user_start);
    total += times.back().first;
    if (times.size() < 5 && total < 4) continue;
    std::ranges::sort(times);
    const auto [seconds, user] = times[times.size() / 2];
    std::cout << name << '\t' << seconds << '\t' << user << '\t' << bench::process_bytes("VmHWM:")
              << '\n';
    return result;
  }
}

/// Asks about `count` labels, one by one.
template <std::invocable<std::string> Ask>
void questions(std::string_view name, const ss::LabelIndex<>& labels, Index count, const Ask& ask) {
  step(name, [&] {
    std::vector<decltype(ask(""))> answers;
    answers.reserve(count);
    for (Index i = 0; i < count; ++i) answers.push_back(ask(labels[i * labels.size() / count]));
    return answers;
  });
}

std::filesystem::path scratch_file() {
  return std::filesystem::path(SEMSPACE_SOURCE_DIR) / "build/growth.txt";
}

void corpus(Index scale) {
  bench::write_corpus(scratch_file(), 5'000'000 * scale);
  const auto text = ss::read_corpus(scratch_file());
  {
    const auto counts =
        step("`cooccurrence`, window 5", [&] { return ss::cooccurrence(text, {.window = 5}); });
    step("`ppmi`", [&] { return ss::ppmi(counts); });
  }
  step("`word_vectors`", [&] { return ss::word_vectors(text); });
}

void network(Index scale) {
  ss::write_tsv(scratch_file(), bench::network(300'000 * scale));
  const auto edges = step("`read_network`", [] { return ss::read_network(scratch_file()); });
  const auto a =
      step("`concept_feature_matrix`", [&] { return ss::concept_feature_matrix(edges); });
  step("`center`", [&] { return ss::center(a); });
  const auto space = step("`analogy_space`", [&] { return ss::analogy_space(a); });
  questions("100 × `predict`", a.row_labels(), 100,
            [&](const std::string& label) { return space.predict(label).top(10); });
}

void hierarchy(Index scale) {
  const auto tree = [pairs = bench::hierarchy_pairs(100'000 * scale)] {
    return step("The closure", [&] { return ss::Hierarchy<>(pairs); });
  }();
  const auto ball = step("`embed_poincare`", [&] { return ss::embed_poincare(tree); });
  step("`evaluate_reconstruction`", [&] { return ss::evaluate_reconstruction(ball, tree); });
  questions("100 × `nearest`", ball.labels(), 100,
            [&](const std::string& label) { return ball.nearest(label, 10); });
}

void vectors(Index scale) {
  const auto matrix = bench::dense_matrix<float>(400'000 * scale, 300);
  const auto words = step("`Embedding` and `prepare_search`", [&] {
    const ss::Embedding<> made(matrix);
    made.prepare_search();
    return made;
  });
  questions("10 × `nearest`", words.labels(), 10,
            [&](const std::string& label) { return words.nearest(label); });
  const std::vector<std::string> batch(words.labels().begin(), words.labels().begin() + 1'000);
  step("`nearest_each` of 1,000", [&] { return words.nearest_each(batch); });
}

void items(Index scale) {
  const auto labels = bench::words(10'000 * scale);
  const auto memory = step("`add` each", [&] {
    ss::ItemMemory<> made(10'000);
    for (const auto& label : labels) made.add(label);
    return made;
  });
  const auto noisy = [&](const std::string& label) { return memory[label] * memory[labels[1]]; };
  questions("100 × `winner`", labels, 100,
            [&](const std::string& label) { return memory.winner(noisy(label)); });
  std::vector<ss::Hypervector> batch;
  batch.reserve(1'000);
  for (Index i = 0; i < 1'000; ++i) batch.push_back(noisy(labels[i]));
  step("`winners` of 1,000", [&] { return memory.winners(batch); });
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(Index)> jobs{{"corpus", corpus},
                                                    {"network", network},
                                                    {"hierarchy", hierarchy},
                                                    {"vectors", vectors},
                                                    {"items", items}};
  if (argc != 3 || !jobs.contains(argv[1])) {
    throw ss::InvalidArgument("usage: bench_growth corpus|network|hierarchy|vectors|items SCALE");
  }
  jobs.at(argv[1])(std::stoi(argv[2]));
  std::filesystem::remove(scratch_file());
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
