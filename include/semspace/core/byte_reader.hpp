#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ios>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>

namespace semspace {

/// An open `Input` with look-ahead. It takes from the stream only as many bytes as are asked for.
class ByteReader {
 public:
  explicit ByteReader(const Input& input) : name_(input.name()), stream_(input.open()) {
    auto& source = *stream_->rdbuf();
    const std::streamoff start = source.pubseekoff(0, std::ios::cur, std::ios::in);
    if (start < 0) return;
    const std::streamoff end = source.pubseekoff(0, std::ios::end, std::ios::in);
    if (end < 0) return;
    source.pubseekpos(start, std::ios::in);
    if (end > start) unfetched_ = static_cast<std::uint64_t>(end - start);
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The number of bytes left, where the input can tell: a pipe or a decompressor cannot.
  [[nodiscard]] std::optional<std::uint64_t> remaining() const {
    if (!unfetched_) return std::nullopt;
    return *unfetched_ + held_.size();
  }

  /// The next `count` bytes, or fewer at the end of the input, without consuming them. They stay
  /// in place, even if skipped, until the next `peek`.
  std::span<char> peek(std::size_t count) {
    if (held_.size() < count && !at_end_) refill(count);
    return held_.first(std::min(count, held_.size()));
  }

  std::string_view peek_text(std::size_t count) {
    const auto bytes = peek(count);
    return {bytes.data(), bytes.size()};
  }

  /// Whether `count` more bytes are there. An input of unknown size is read that far, into memory
  /// that grows only as the bytes arrive.
  bool holds(std::uint64_t count) {
    if (const auto left = remaining()) return count <= *left;
    while (held_.size() < count && !at_end_) {
      refill(std::min<std::uint64_t>(count, 2 * held_.size() + (1U << 16U)));
    }
    return count <= held_.size();
  }

  /// Consumes bytes that `peek` has shown.
  void skip(std::size_t count) { held_ = held_.subspan(count); }

  /// Fills `target` with no copy in between. Returns the count, which is short only at the end.
  std::size_t read(std::span<char> target) {
    const std::size_t copied = std::min(target.size(), held_.size());
    std::copy_n(held_.data(), copied, target.data());
    skip(copied);
    return copied + fetch(target.subspan(copied));
  }

 private:
  using Buffer = char[];  // NOLINT(*-avoid-c-arrays): a vector would zero it first

  void refill(std::size_t count) {
    const std::size_t kept = held_.size();
    if (capacity_ < count) {
      auto larger = std::make_unique_for_overwrite<Buffer>(count);
      std::copy_n(held_.data(), kept, larger.get());
      buffer_ = std::move(larger);
      capacity_ = count;
    } else if (kept > 0) {
      std::memmove(buffer_.get(), held_.data(), kept);
    }
    held_ = {buffer_.get(), kept + fetch({buffer_.get() + kept, count - kept})};
  }

  // Goes to the stream's buffer, because `istream::read` would swallow a decompressor's errors.
  std::size_t fetch(std::span<char> target) {
    if (target.empty() || at_end_) return 0;
    try {
      const auto count = static_cast<std::size_t>(
          stream_->rdbuf()->sgetn(target.data(), static_cast<std::streamsize>(target.size())));
      at_end_ = count < target.size();
      if (unfetched_) *unfetched_ -= std::min<std::uint64_t>(*unfetched_, count);
      return count;
    } catch (const std::ios::failure& failure) {
      throw FileError("cannot read " + name_ + ": " + failure.what());
    }
  }

  std::string name_;
  std::shared_ptr<std::istream> stream_;
  std::optional<std::uint64_t> unfetched_;
  std::unique_ptr<Buffer> buffer_;
  std::size_t capacity_ = 0;
  std::span<char> held_;
  bool at_end_ = false;
};

}  // namespace semspace
