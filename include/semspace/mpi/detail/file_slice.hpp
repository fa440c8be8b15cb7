#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <ios>
#include <istream>
#include <memory>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/input.hpp>

namespace semspace::detail {

/// The bytes [from, to) of a file, as a stream.
class SliceStream : private std::streambuf, public std::istream {
 public:
  SliceStream(const std::filesystem::path& path, std::int64_t from, std::int64_t to)
      : std::istream(this), file_(Input(path).open()), left_(to - from) {
    file_->seekg(from);
  }

 private:
  std::streambuf::int_type underflow() override {
    using Traits = std::char_traits<char>;
    const std::streamsize count =
        file_->rdbuf()->sgetn(buffer_.data(), std::min<std::int64_t>(left_, std::ssize(buffer_)));
    left_ -= count;
    setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
    return count == 0 ? Traits::eof() : Traits::to_int_type(buffer_.front());
  }

  std::shared_ptr<std::istream> file_;
  std::int64_t left_;
  std::vector<char> buffer_ = std::vector<char>(1U << 16U);
};

/// Its name says where it begins, because errors count lines from there.
inline Input file_slice(const std::filesystem::path& path, std::int64_t begin, std::int64_t end) {
  std::string name = path.string();
  if (begin > 0) name += " from byte " + std::to_string(begin);
  return {std::move(name), [=] { return std::make_shared<SliceStream>(path, begin, end); }, true};
}

/// Moves a cut inside a file of `size` bytes forward to a line end. The later slice begins with
/// that line end, so that its first word cannot pass for the signature of some other format.
inline std::int64_t cut_between_lines(const std::filesystem::path& path, std::int64_t size,
                                      std::int64_t cut) {
  if (cut <= 0 || cut >= size) return std::clamp<std::int64_t>(cut, 0, size);
  SliceStream rest(path, cut, size);
  for (char c = 0; rest.get(c); ++cut) {
    if (c == '\n' || c == '\r') return cut;
  }
  return size;
}

}  // namespace semspace::detail
