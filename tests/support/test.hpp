#pragma once

// What every test includes: Catch2 in version 2 or 3, and the few helpers that all folders use.

#include <concepts>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <semspace/kernels/dispatch.hpp>

namespace ss = semspace;

/// For `CHECK_THROWS_WITH`: the message holds `text`.
inline auto mentions(const std::string& text) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(text);
#else
  return Catch::Matchers::Contains(text);
#endif
}

/// A file in the checkout, such as "data/mammals.tsv".
inline std::filesystem::path project_file(std::string_view name) {
  return std::filesystem::path(SEMSPACE_SOURCE_DIR) / name;
}

inline std::filesystem::path wordnet_folder() { return SEMSPACE_WORDNET_DIR; }

/// A file of the public data sets, for tests tagged as hidden "data". CTest runs those apart from
/// the others, and shows them as skipped when the data sets are not there.
inline std::filesystem::path public_data(std::string_view name) {
  const char* folder = std::getenv("SEMSPACE_DATA_DIR");
  if (folder == nullptr || *folder == '\0') {
    std::cout << "skipped: SEMSPACE_DATA_DIR is not set\n";
    std::exit(77);
  }
  return std::filesystem::path(folder) / name;
}

/// Runs `check` once with the kernels of each instruction set that this CPU has.
template <std::invocable Check>
void for_each_instruction_set(const Check& check) {
  using ss::detail::InstructionSet;
  struct Restore {
    InstructionSet best = ss::detail::active_instruction_set();
    ~Restore() { ss::detail::active_instruction_set() = best; }
  } const restore;
  for (const auto set : {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    if (set > restore.best) break;
    INFO("instruction set " << static_cast<int>(set));
    ss::detail::active_instruction_set() = set;
    check();
  }
}

/// The labels of a ranked answer, in order.
template <class Ranking>
auto labels_of(const Ranking& ranking) {
  std::vector<decltype(ranking.front().label)> labels;
  labels.reserve(ranking.size());
  for (const auto& entry : ranking) labels.push_back(entry.label);
  return labels;
}
