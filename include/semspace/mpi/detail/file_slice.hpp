#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <semspace/core/input.hpp>
#include <semspace/text/detail/block_stream.hpp>

namespace semspace::detail {

/// The bytes [from, to) of a file, as a stream.
inline std::shared_ptr<std::istream> open_slice(const std::filesystem::path& path,
                                                std::int64_t from, std::int64_t to) {
  const std::shared_ptr<std::istream> file = Input(path).open();
  file->seekg(from);
  return std::make_shared<BlockStream>([file, left = to - from](std::span<char> block) mutable {
    const auto count =
        file->rdbuf()->sgetn(block.data(), std::min<std::int64_t>(left, std::ssize(block)));
    left -= count;
    return static_cast<std::size_t>(count);
  });
}

/// Its name says where it begins, because errors count lines from there.
inline Input file_slice(const std::filesystem::path& path, std::int64_t begin, std::int64_t end) {
  std::string name = path.string();
  if (begin > 0) name += " from byte " + std::to_string(begin);
  return {std::move(name), [=] { return open_slice(path, begin, end); }, true};
}

/// Moves a cut inside a file of `size` bytes forward to a line end. The later slice begins with
/// that line end, so that its first word cannot pass for the signature of some other format.
inline std::int64_t cut_between_lines(const std::filesystem::path& path, std::int64_t size,
                                      std::int64_t cut) {
  if (cut <= 0 || cut >= size) return std::clamp<std::int64_t>(cut, 0, size);
  const auto rest = open_slice(path, cut, size);
  for (char c = 0; rest->get(c); ++cut) {
    if (c == '\n' || c == '\r') return cut;
  }
  return size;
}

}  // namespace semspace::detail
