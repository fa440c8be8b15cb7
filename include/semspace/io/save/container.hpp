#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/io/detail/checksum.hpp>
#include <semspace/io/output.hpp>

// The layout of a saved file, which docs/files.md specifies: a signature, a version, then arrays.
// A checksum follows each length and each array, so nothing is believed before it is checked.
namespace semspace {

/// The version of the container that this release writes, and the newest that it reads.
inline constexpr std::uint32_t container_version = 1;

namespace detail {

inline constexpr std::string_view container_signature = "\x89semspace\r\n\x1a";

/// Small enough to be summed while the copy from the file is still in the cache.
inline constexpr std::size_t checksum_piece_bytes = std::size_t{1} << 18;

}  // namespace detail

/// What an array of the container can hold.
template <class T>
concept PlainNumber = std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

class ContainerWriter {
 public:
  explicit ContainerWriter(const Output& output) : bytes_(output) {
    write_checked(std::string(detail::container_signature) + detail::word_bytes(container_version));
  }

  template <PlainNumber T>
  void write_array(std::span<const T> values) {
    write_checked(detail::word_bytes(std::uint64_t{values.size_bytes()}));
    write_checked({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

  void commit() { bytes_.commit(); }

 private:
  void write_checked(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += detail::checksum_piece_bytes) {
      const auto piece = bytes.substr(at, detail::checksum_piece_bytes);
      checksum_ = detail::xxh64(piece, checksum_);
      bytes_.write(piece);
    }
    bytes_.write(detail::word_bytes(checksum_));
  }

  ByteWriter bytes_;
  std::uint64_t checksum_ = 0;
};

/// Every failure throws a `FileError` that names the input.
class ContainerReader {
 public:
  ContainerReader(const Input& input, int threads) : bytes_(input), threads_(threads) {
    constexpr std::size_t signature_size = detail::container_signature.size();
    const auto start = bytes_.peek_text(signature_size);
    const auto cause = detail::foreign_format(start);
    if (!cause.empty() && !start.starts_with("\x89semspace")) fail(std::string(cause));
    if (!detail::container_signature.starts_with(start)) {
      fail("not a file written by semspace::save, or its signature is damaged");
    }
    std::string header(signature_size + sizeof container_version, '\0');
    read_checked(header);
    const auto version = detail::load_word<std::uint32_t>(&header[signature_size]);
    if (version > container_version) {
      fail("saved in a newer version of the format (" + std::to_string(version) +
           "); this release reads up to version " + std::to_string(container_version));
    }
  }

  /// Reads the next array into what `allocate(count)` returns, which is called only once the
  /// input is known to hold `count` values.
  template <PlainNumber T, std::invocable<std::size_t> Allocate>
  void read_array(const Allocate& allocate) {
    std::uint64_t size = 0;
    read_checked({reinterpret_cast<char*>(&size), sizeof size});
    if (size % sizeof(T) != 0) fail_damaged("an array has the wrong size");
    if (!bytes_.holds(size)) fail("the file is cut short");
    T* const values = allocate(size / sizeof(T));
    read_checked({reinterpret_cast<char*>(values), size});
  }

  /// The `threads` option of `load`.
  [[nodiscard]] int threads() const { return threads_; }

  /// Whether the file names its type by `SaveTraits::former_name`.
  [[nodiscard]] bool has_former_name() const { return has_former_name_; }
  void note_former_name() { has_former_name_ = true; }

  [[nodiscard]] bool at_end() { return !bytes_.holds(1); }

  [[noreturn]] void fail(const std::string& cause) const {
    throw FileError(bytes_.name() + ": " + cause);
  }

  [[noreturn]] void fail_damaged(const std::string& cause) const {
    fail("the file is damaged: " + cause);
  }

 private:
  void read_exactly(std::span<char> target) {
    if (bytes_.read(target) != target.size()) fail("the file is cut short");
  }

  void read_checked(std::span<char> target) {
    while (!target.empty()) {
      const auto piece = target.first(std::min(target.size(), detail::checksum_piece_bytes));
      read_exactly(piece);
      checksum_ = detail::xxh64({piece.data(), piece.size()}, checksum_);
      target = target.subspan(piece.size());
    }
    std::uint64_t stored = 0;
    read_exactly({reinterpret_cast<char*>(&stored), sizeof stored});
    if (stored != checksum_) fail_damaged("a checksum does not match");
  }

  ByteReader bytes_;
  int threads_;
  bool has_former_name_ = false;
  std::uint64_t checksum_ = 0;
};

}  // namespace semspace
