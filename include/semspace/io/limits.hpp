#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include <semspace/core/error.hpp>

// Input past these limits is refused with `LimitExceeded`. See also `max_line_bytes`.
namespace semspace {

inline constexpr std::size_t max_label_bytes = std::size_t{1} << 16;
inline constexpr std::size_t max_vector_dimensions = std::size_t{1} << 20;
inline constexpr std::size_t max_table_columns = std::size_t{1} << 16;
/// Rows, columns or stored entries: Eigen's sparse matrices index them with `int`.
inline constexpr std::size_t max_file_rows = std::numeric_limits<int>::max() - 1;

namespace detail {

[[noreturn]] inline void exceed_limit(const std::string& source, std::size_t line,
                                      std::string_view what, std::uint64_t count,
                                      std::uint64_t limit) {
  throw LimitExceeded(source + ": line " + std::to_string(line) + ": " + std::to_string(count) +
                      " " + std::string(what) + "; the limit is " + std::to_string(limit));
}

inline void check_limit(const std::string& source, std::size_t line, std::string_view what,
                        std::uint64_t count, std::uint64_t limit) {
  if (count > limit) exceed_limit(source, line, what, count, limit);
}

}  // namespace detail
}  // namespace semspace
