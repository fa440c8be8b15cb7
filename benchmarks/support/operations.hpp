#pragma once

// What the programs in operations/ share. Each times the calls of one folder that users wait for,
// and prints lines for peers/operations.py. Up to three arguments narrow a run: part of a name, a
// size and a scalar, as in `bench_operations_matrix center large float`.

#include <concepts>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <iostream>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>

#include "timing.hpp"

namespace bench {

namespace ss = semspace;
using ss::Index;

/// Times operations at one size and with one scalar.
struct Timer {
  std::string_view size;
  std::string_view scalar;
  std::string_view wanted;

  template <class T>
  [[nodiscard]] T pick(T small, T large) const {
    return size == "small" ? small : large;
  }

  template <std::invocable Call>
  void time(std::string_view name, const Call& call) const {
    peer(name, "semspace", call);
  }

  /// The same work as the operation `name`, done by another C++ library.
  template <std::invocable Call>
  void peer(std::string_view name, std::string_view library, const Call& call) const {
    if (!wants(name)) return;
    print(name, library, median_seconds([&](benchmark::State& state) {
            while (state.KeepRunning()) {
              if constexpr (std::is_void_v<decltype(call())>) {
                call();
              } else {
                benchmark::DoNotOptimize(call());
              }
            }
          }));
  }

  /// A scratch file, which a Python peer finds as `inputs.file(name)`.
  [[nodiscard]] std::filesystem::path file(std::string_view name) const {
    const auto folder = std::filesystem::path(SEMSPACE_SOURCE_DIR) / "build/peers" / size;
    std::filesystem::create_directories(folder);
    return folder / name;
  }

  /// For `inputs.dense(name)`.
  template <class Values>
  void share(std::string_view name, const Eigen::DenseBase<Values>& values) const {
    const ss::DenseValues<double>& rows = values.template cast<double>();
    write(name, values.rows(), values.cols(), rows.data(), rows.size());
  }

  /// For `inputs.sparse(name)`.
  template <ss::Real Scalar>
  void share(std::string_view name, const ss::SparseValues<Scalar>& values) const {
    std::vector<double> cells;
    for (int row = 0; row < values.rows(); ++row) {
      for (typename ss::SparseValues<Scalar>::InnerIterator cell(values, row); cell; ++cell) {
        cells.insert(cells.end(), {1.0 * row, 1.0 * cell.index(), cell.value()});
      }
    }
    write(name, values.rows(), values.cols(), cells.data(), std::ssize(cells));
  }

  /// For `inputs.lines(name)`.
  template <std::ranges::input_range Lines>
  void share_lines(std::string_view name, const Lines& lines) const {
    std::ofstream out(file(name));
    for (const auto& line : lines) out << line << '\n';
  }

 private:
  [[nodiscard]] bool wants(std::string_view name) const {
    return name.find(wanted) != std::string_view::npos;
  }

  void print(std::string_view name, std::string_view library, double seconds) const {
    std::cout << name << '\t' << size << '\t' << scalar << '\t' << library << '\t' << seconds
              << '\n';
  }

  void write(std::string_view name, Index rows, Index cols, const double* data, Index count) const {
    std::ofstream out(file(name), std::ios::binary);
    for (const Index side : {rows, cols})
      out.write(reinterpret_cast<const char*>(&side), sizeof side);
    out.write(reinterpret_cast<const char*>(data), count * 8);
  }
};

class Sweep {
 public:
  using Group = void (*)(const Timer&);

  Sweep(int argc, char** argv) : wanted_(argv + 1, argv + argc) { wanted_.resize(3); }

  /// Operations that have no choice of scalar.
  void run(Group group) const { run("any", group); }

  void run(Group in_float, Group in_double) const {
    run("float", in_float);
    run("double", in_double);
  }

 private:
  void run(std::string_view scalar, Group group) const {
    for (const std::string_view size : {"small", "large"}) {
      if (size.starts_with(wanted_[1]) && scalar.starts_with(wanted_[2])) {
        group({size, scalar, wanted_[0]});
      }
    }
  }

  std::vector<std::string> wanted_;
};

}  // namespace bench
