#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>

namespace semspace {

/// The longest line, in bytes, that is held in memory whole.
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 26;

struct LineOptions {
  /// Refuse other encodings, whose labels would silently differ from the ones that users type.
  bool require_utf8 = true;
  /// Let a block end inside a long line, at a blank or else before a Han character, so that lines
  /// of any length can be streamed.
  bool split_long_lines = false;
  /// How much to read at a time.
  std::size_t block_bytes = std::size_t{1} << 18;
};

/// Consecutive lines, each ended by '\n' except perhaps the input's last or a split one.
struct TextBlock {
  std::string_view text;
  std::size_t first_line = 0;
};

/// Streams text, by line or by block. It drops a byte-order mark and accepts LF, CRLF and CR.
/// Compressed, UTF-16 and binary input throws `ParseError`; an endless line, `LimitExceeded`.
/// A view that it returns lasts until the next call that reads.
class LineReader {
 public:
  explicit LineReader(const Input& input, LineOptions options = {})
      : LineReader(ByteReader(input), options) {}

  explicit LineReader(ByteReader bytes, LineOptions options = {})
      : bytes_(std::move(bytes)), options_(options) {
    const auto start = bytes_.peek_text(16);
    if (const auto cause = detail::foreign_format(start); !cause.empty()) fail(std::string(cause));
    if (start.starts_with(detail::byte_order_mark)) bytes_.skip(detail::byte_order_mark.size());
  }

  /// Moves to the next line that is not blank; false at the end.
  bool next() {
    while (next_including_blank()) {
      if (!detail::trim_front(line_).empty()) return true;
    }
    return false;
  }

  bool next_including_blank() {
    if (peek_block().empty()) return false;
    line_number_ = lines_ended_ + 1;
    const std::size_t available = unread_.size();
    line_ = detail::take_until(unread_, '\n');
    if (line_.size() < available) ++lines_ended_;
    return true;
  }

  /// The current line, without its line end.
  [[nodiscard]] std::string_view line() const { return line_; }

  /// The current line's number, counted from 1.
  [[nodiscard]] std::size_t line_number() const { return line_number_; }

  /// The lines that come next, without consuming them; empty at the end.
  std::string_view peek_block() {
    if (unread_.empty()) read_block();
    return unread_;
  }

  /// Consumes about `block_bytes` of lines, to be shared among threads. Its text is empty at the
  /// end.
  TextBlock next_block() {
    const TextBlock block{peek_block(), lines_ended_ + 1};
    lines_ended_ += detail::count_line_ends(unread_);
    line_number_ = std::max<std::size_t>(lines_ended_, 1);
    unread_ = {};
    return block;
  }

  [[nodiscard]] const std::string& name() const { return bytes_.name(); }

  /// The number of bytes left, where the input can tell.
  [[nodiscard]] std::optional<std::uint64_t> remaining() const {
    const auto unfetched = bytes_.remaining();
    if (!unfetched) return std::nullopt;
    return *unfetched + unread_.size();
  }

  /// Throws a `ParseError` that names the input and the current line.
  [[noreturn]] void fail(const std::string& cause) const {
    throw ParseError(name(), line_number_, cause);
  }

 private:
  void read_block() {
    for (std::size_t wanted = std::max<std::size_t>(options_.block_bytes, 2);; wanted *= 2) {
      const auto bytes = bytes_.peek(wanted);
      const std::size_t length =
          bytes.size() < wanted ? bytes.size() : length_to_last_break({bytes.data(), wanted});
      if (length > 0 || bytes.empty()) {
        bytes_.skip(length);
        unread_ = detail::unify_line_ends(bytes.first(length));
        check_encoding();
        return;
      }
      if (wanted >= max_line_bytes) {
        throw LimitExceeded(name() + ": line " + std::to_string(lines_ended_ + 1) +
                            " is longer than " + std::to_string(max_line_bytes) + " bytes");
      }
    }
  }

  [[nodiscard]] std::size_t length_to_last_break(std::string_view text) const {
    if (text.ends_with('\r')) text.remove_suffix(1);  // Its LF may be in the next block.
    const auto length_to_last = [&](auto is_break) {
      return static_cast<std::size_t>(text.rend() -
                                      std::find_if(text.rbegin(), text.rend(), is_break));
    };
    const std::size_t length = length_to_last([](char c) { return c == '\n' || c == '\r'; });
    if (length > 0 || !options_.split_long_lines) return length;
    if (const std::size_t to_blank = length_to_last(detail::is_blank)) return to_blank;
    return std::max<std::size_t>(length_to_last(detail::begins_han), 1) - 1;
  }

  void check_encoding() const {
    const auto refuse = [&](std::size_t position, const char* cause) {
      if (position == std::string_view::npos) return;
      const std::size_t ended = lines_ended_ + detail::count_line_ends(unread_.substr(0, position));
      throw ParseError(name(), ended + 1, cause);
    };
    refuse(unread_.find('\0'), "a NUL byte: this is binary data or UTF-16, not plain text");
    if (options_.require_utf8) {
      refuse(detail::find_invalid_utf8(unread_), "the text is not UTF-8; save it as UTF-8");
    }
  }

  ByteReader bytes_;
  LineOptions options_;
  std::string_view unread_;
  std::string_view line_;
  std::size_t lines_ended_ = 0;
  std::size_t line_number_ = 1;
};

}  // namespace semspace
