#pragma once

#include <cstddef>
#include <functional>
#include <istream>
#include <span>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

namespace semspace::detail {

/// A stream of the bytes that a function supplies, a block at a time.
class BlockStream : private std::streambuf, public std::istream {
 public:
  /// Writes the next bytes to the front of a block and returns their number, which is 0 at the end.
  using Fill = std::function<std::size_t(std::span<char>)>;

  explicit BlockStream(Fill fill) : std::istream(this), fill_(std::move(fill)) {}

 private:
  std::streambuf::int_type underflow() override {
    using Traits = std::char_traits<char>;
    const std::size_t count = fill_(block_);
    setg(block_.data(), block_.data(), block_.data() + count);
    return count == 0 ? Traits::eof() : Traits::to_int_type(block_.front());
  }

  Fill fill_;
  std::vector<char> block_ = std::vector<char>(std::size_t{1} << 16U);
};

}  // namespace semspace::detail
