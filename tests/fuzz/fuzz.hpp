#pragma once

// What the fuzz targets share. Each defines `fuzz`, which may throw only the library's own errors.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>

#include "../support/files.hpp"

namespace ss = semspace;

/// `choices` is the input's last byte, for picking options; `bytes` is the rest.
void fuzz(std::string_view bytes, unsigned choices);

inline void require(bool holds) {
  if (!holds) std::abort();
}

/// Runs `check`, in which no error is expected.
template <class Check>
void must_succeed(const Check& check) noexcept {
  check();
}

inline ss::Input input_of(std::string_view bytes, bool sized = true) {
  return sized ? text_input(std::string(bytes)) : pipe_input(std::string(bytes));
}

// NOLINTNEXTLINE(*-identifier-naming, misc-definitions-in-headers): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  try {
    fuzz({reinterpret_cast<const char*>(data), size - 1}, data[size - 1]);
  } catch (const ss::Error&) {  // NOLINT(bugprone-empty-catch): refusing bad input is right
  }
  return 0;
}
