#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include <semspace/core/detail/hash.hpp>

// Checks and clean-up that `LineReader` applies to a whole block at a time.
namespace semspace::detail {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Why a file that starts with `start` is not plain text; empty if nothing says so.
inline std::string_view foreign_format(std::string_view start) {
  using Signature = std::pair<std::string_view, std::string_view>;
  constexpr std::string_view utf16 = "the text is UTF-16; save it as UTF-8";
  constexpr std::array signatures{
      Signature{"\x1f\x8b", "the file is compressed with gzip; unpack it or use semspace::gzip"},
      Signature{"PK\x03\x04",
                "the file is a zip archive, such as a workbook, NumPy's .npz or a PyTorch model"},
      Signature{"\xd0\xcf\x11\xe0", "the file is an Excel workbook; save it as CSV"},
      Signature{"\x93NUMPY", "the file is NumPy's .npy; use semspace::read_npy"},
      Signature{"\xba\x16\x4f\x2f", "the file is a fastText .bin model; read its .vec file"},
      Signature{"\x89HDF\r\n", "the file is HDF5; save its array as .npy"},
      Signature{"PAR1\x15", "the file is Parquet; save it as CSV"},
      Signature{"GGUF\x03", "the file is a GGUF model; save its array as .npy"},
      Signature{"SQLite format 3", "the file is an SQLite database; export its table as CSV"},
      Signature{"BZh91AY&SY", "the file is compressed with bzip2; unpack it"},
      Signature{"\xfd\x37zXZ", "the file is compressed with xz; unpack it"},
      Signature{"\x28\xb5\x2f\xfd", "the file is compressed with zstd; unpack it"},
      Signature{"\x89semspace", "the file was written by semspace::save; use semspace::load"},
      Signature{"\xff\xfe", utf16},
      Signature{"\xfe\xff", utf16}};
  for (const auto& [signature, cause] : signatures) {
    if (start.starts_with(signature)) return cause;
  }
  if (start.size() >= 10 && start.substr(4, 5) == std::string_view("\0\0\0\0{", 5)) {
    return "the file is safetensors; save its array as .npy";
  }
  if (start.size() >= 2 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5) {
    return "the file is a Python pickle, such as gensim's own models; save it as text or .npy";
  }
  return {};
}

/// Rewrites CRLF and lone CR as LF, in place.
inline std::string_view unify_line_ends(std::span<char> block) {
  std::string_view rest(block.data(), block.size());
  if (rest.find('\r') == std::string_view::npos) return rest;
  std::size_t size = 0;
  while (!rest.empty()) {
    const auto run = rest.substr(0, rest.find('\r'));
    rest.remove_prefix(run.size());
    std::memmove(block.data() + size, run.data(), run.size());
    size += run.size();
    if (rest.empty()) break;
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    block[size++] = '\n';
  }
  return {block.data(), size};
}

template <std::predicate<char> Matches>
std::size_t count_bytes(std::string_view text, Matches matches) {
  // A fixed length and a one-byte sum are what compilers vectorise at -O2.
  constexpr std::size_t stride = 128;
  std::size_t count = 0;
  for (; text.size() >= stride; text.remove_prefix(stride)) {
    std::uint8_t in_stride = 0;
    for (std::size_t i = 0; i < stride; ++i) {
      in_stride = static_cast<std::uint8_t>(in_stride + (matches(text[i]) ? 1 : 0));
    }
    count += in_stride;
  }
  for (const char c : text) count += matches(c) ? 1U : 0U;
  return count;
}

inline std::size_t count_line_ends(std::string_view text) {
  return count_bytes(text, [](char c) { return c == '\n'; });
}

/// The first byte of a Han character, before which a word may end without a blank.
constexpr bool begins_han(char c) noexcept {
  return static_cast<unsigned char>(c) >= 0xe4 && static_cast<unsigned char>(c) <= 0xe9;
}

/// The length of the UTF-8 character that starts `text`, or 0 if it is malformed (RFC 3629).
inline std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return 1;
  if (byte(0) < 0xc2 || byte(0) > 0xf4) return 0;
  const std::size_t length = 2U + (byte(0) >= 0xe0 ? 1U : 0U) + (byte(0) >= 0xf0 ? 1U : 0U);
  if (text.size() < length) return 0;
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0U) != 0x80) return 0;
  }
  const bool overlong = (byte(0) == 0xe0 && byte(1) < 0xa0) || (byte(0) == 0xf0 && byte(1) < 0x90);
  const bool unused = (byte(0) == 0xed && byte(1) > 0x9f) || (byte(0) == 0xf4 && byte(1) > 0x8f);
  return overlong || unused ? 0 : length;
}

/// The position of the first malformed character, or `npos`.
inline std::size_t find_invalid_utf8(std::string_view text) {
  const auto is_ascii = [&](std::size_t at, std::size_t words) {
    if (text.size() - at < 8 * words) return false;
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < words; ++i) bits |= load_word<std::uint64_t>(&text[at + 8 * i]);
    return (bits & 0x8080808080808080U) == 0;
  };
  for (std::size_t at = 0; at < text.size();) {
    if (is_ascii(at, 1)) {
      for (at += 8; is_ascii(at, 4);) at += 32;
      continue;
    }
    const std::size_t length = utf8_length(text.substr(at));
    if (length == 0) return at;
    at += length;
  }
  return std::string_view::npos;
}

}  // namespace semspace::detail
