// Reading and writing files. The inputs are made on first use in build/peers/files, where
// peers/files.py gives the same ones to other libraries.

#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <random>
#include <string>

#include <benchmark/benchmark.h>

#include <semspace/io/matrix_market.hpp>
#include <semspace/io/matrix_table.hpp>
#include <semspace/io/save/matrix.hpp>
#include <semspace/io/save/space.hpp>
#include <semspace/io/vectors.hpp>
#include <semspace/matrix/arithmetic.hpp>

#include "support/process_memory.hpp"

namespace {

namespace ss = semspace;
using Path = std::filesystem::path;
using Words = ss::Embedding<std::string, float>;
using Matrix = ss::SparseMatrix<int>;

Path made_once(const std::string& name, const std::function<void(const Path&)>& make) {
  const Path path = Path(SEMSPACE_SOURCE_DIR) / "build/peers/files" / name;
  create_directories(path.parent_path());
  if (!exists(path)) make(path);
  return path;
}

/// Published files keep about five decimals; a program's own keep every digit.
Words random_words(int count, double rounding) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal(0, 0.4);
  ss::LabelIndex<> labels;
  for (int i = 0; i < count; ++i) labels.add("word" + std::to_string(i));
  ss::DenseValues<float> values(count, 300);
  for (float& value : values.reshaped<Eigen::RowMajor>()) {
    value = static_cast<float>(std::round(normal(random) * rounding) / rounding);
  }
  return {labels, std::move(values)};
}

/// Three million entries, listed by column as the SuiteSparse collection does.
void write_by_column(const Path& path) {
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  std::ofstream file(path);
  file.precision(13);
  file << "%%MatrixMarket matrix coordinate real general\n90000 100000 3000000\n";
  for (int col = 1; col <= 100'000; ++col) {
    for (unsigned band = 0; band < 30; ++band) {
      file << 1 + band * 3000 + random() % 3000 << ' ' << col << ' ' << normal(random) << '\n';
    }
  }
}

Path input(const std::string& name) {
  return made_once(name, [&](const Path& path) {
    if (name == "short.txt") ss::write_word2vec_text(path, random_words(50'000, 1e5));
    if (name == "full.txt") ss::write_word2vec_text(path, random_words(50'000, 1e15));
    if (name == "words.bin") ss::write_word2vec_binary(path, random_words(50'000, 1e15));
    if (name == "words.semspace") ss::save(path, random_words(50'000, 1e15));
    if (name == "columns.mtx") write_by_column(path);
    if (!name.starts_with("rows.")) return;
    const Matrix matrix = ss::read_matrix_market(made_once("columns.mtx", write_by_column));
    if (name == "rows.mtx") ss::write_matrix_market(path, matrix);
    if (name == "rows.full.mtx") ss::write_matrix_market(path, matrix * (1.0 / 3));
    if (name == "rows.tsv") ss::write_tsv(path, matrix);
    if (name == "rows.semspace") ss::save(path, matrix);
  });
}

/// Times `work(path)`, which returns a sum that peers/files.py compares with the peer's.
void add(const std::string& task, const std::string& file,
         const std::function<double(const Path&)>& work) {
  benchmark::RegisterBenchmark(
      (task + '/' + file).c_str(),
      [=](benchmark::State& state) {
        const Path path = input(file);
        for ([[maybe_unused]] auto iteration : state) state.counters["sum"] = work(path);
        state.counters["peak_bytes"] = bench::process_bytes("VmHWM:");
        state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(file_size(path)));
      })
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

double last_row_sum(const auto& result) {
  return result.values().row(result.values().rows() - 1).template cast<double>().sum();
}

/// The floor under `load`: the file's bytes, read into new memory that is prepared in the same way.
double read_bytes(const Path& path) {
  auto bytes =
      ss::detail::uninitialized_values<float>(1, static_cast<ss::Index>(file_size(path) / 4));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), 4 * bytes.size());
  return static_cast<double>(bytes.size());
}

[[maybe_unused]] const bool registered = [] {
  for (const char* file : {"short.txt", "full.txt", "words.bin"}) {
    add("read_vectors", file,
        [](const Path& path) { return last_row_sum(ss::read_vectors(path)); });
  }
  for (const char* file : {"columns.mtx", "rows.mtx", "rows.full.mtx"}) {
    add("read_matrix_market", file,
        [](const Path& path) { return last_row_sum(ss::read_matrix_market(path)); });
  }
  add("read_matrix_table", "rows.tsv",
      [](const Path& path) { return last_row_sum(ss::read_matrix_table<int>(path)); });
  add("load", "words.semspace",
      [](const Path& path) { return last_row_sum(ss::load<Words>(path)); });
  add("load", "rows.semspace",
      [](const Path& path) { return last_row_sum(ss::load<Matrix>(path)); });
  for (const char* file : {"words.semspace", "rows.semspace"}) add("read_bytes", file, read_bytes);
  return true;
}();

}  // namespace
