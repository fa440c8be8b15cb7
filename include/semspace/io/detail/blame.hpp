#pragma once

#include <concepts>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>

namespace semspace::detail {

/// Builds a result from what was read. What the result's constructor refuses is the file's fault,
/// and is reported under its name.
template <std::invocable Build>
auto blaming(const Input& input, const Build& build) {
  try {
    return build();
  } catch (const InvalidArgument& error) {
    throw FileError(input.name() + ": " + error.what());
  }
}

}  // namespace semspace::detail
