#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <semspace/io/read_report.hpp>

namespace semspace {

enum class VectorFormat : std::uint8_t { text, binary };

struct ReadVectorsOptions {
  /// Keeps only the labels that start so, and takes this off them: "/c/en/" for Numberbatch.
  std::string prefix{};
  /// Keeps only the labels, less their prefix, that it accepts. Called in order, on one thread.
  std::function<bool(std::string_view)> filter{};
  /// Stops reading once this many vectors are kept. Files list frequent words first.
  std::optional<int> limit{};
  /// Found from the first bytes unless given.
  std::optional<VectorFormat> format{};
  /// Found from the header or the first lines unless given. If given, all that precedes a line's
  /// last `dimensions` numbers is its label, even "web 2.0".
  std::optional<int> dimensions{};
  /// Whether each line of text starts with a label. If not, rows are numbered from "0". Unless it
  /// is set, a file whose labels would all be numbers, and not all whole, is refused.
  std::optional<bool> labels{};
  int threads = 0;  ///< 0 uses every core.
  ReadReport* report = nullptr;
};

struct WriteVectorsOptions {
  /// Written in place of each blank in a label, which other programs would take for its end.
  /// Unless it is given, such a label is refused.
  std::optional<char> blank_as{};
  int threads = 0;  ///< 0 uses every core.
};

}  // namespace semspace
