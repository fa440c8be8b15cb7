#pragma once

#include <cstddef>

namespace semspace {

/// What a reader did with its input. Point the `report` member of its options at one.
struct ReadReport {
  /// Records met: table rows, vectors, matrix entries or assertions. The next four are among them.
  std::size_t records = 0;
  /// Records that repeat an earlier one, and were merged into it or left out in its favour.
  std::size_t repeated = 0;
  /// Records left out at the caller's wish, such as those in other languages.
  std::size_t filtered = 0;
  /// Records that the format's own rules leave out, such as edges without a positive score.
  std::size_t dropped = 0;
  /// Records kept in another form, such as an assertion whose word senses were merged.
  std::size_t rewritten = 0;
  /// Lines that hold no record: titles, comments and empty rows. Blank lines and the header are
  /// not counted.
  std::size_t skipped_lines = 0;

  friend bool operator==(const ReadReport&, const ReadReport&) = default;
};

namespace detail {

inline void deliver(const ReadReport& counts, ReadReport* report) {
  if (report != nullptr) *report = counts;
}

}  // namespace detail
}  // namespace semspace
