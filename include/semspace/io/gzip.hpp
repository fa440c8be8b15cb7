#pragma once

#include <cstddef>
#include <istream>
#include <memory>
#include <new>
#include <span>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

#include <zlib.h>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>

// Opt-in: link with the CMake target semspace::gzip.
namespace semspace {
namespace detail {

/// A stream of what `bytes` holds: unpacked if it is gzip, as it is otherwise.
class GzipStream : private std::streambuf, public std::istream {
 public:
  explicit GzipStream(ByteReader bytes)
      : std::istream(this), bytes_(std::move(bytes)), packed_(starts_gzip(bytes_)) {
    constexpr int expect_gzip_header = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + expect_gzip_header) != Z_OK) throw std::bad_alloc();
    exceptions(std::ios::badbit);
  }
  GzipStream(const GzipStream&) = delete;
  GzipStream(GzipStream&&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;
  GzipStream& operator=(GzipStream&&) = delete;
  ~GzipStream() override { inflateEnd(&zlib_); }

  static bool starts_gzip(ByteReader& bytes) { return bytes.peek_text(2) == "\x1f\x8b"; }

 private:
  using Traits = std::char_traits<char>;
  static constexpr std::size_t chunk_bytes = std::size_t{1} << 17;

  Traits::int_type underflow() override {
    const std::size_t size = packed_ ? unpack() : bytes_.read(chunk_);
    setg(chunk_.data(), chunk_.data(), chunk_.data() + size);
    return size == 0 ? Traits::eof() : Traits::to_int_type(chunk_[0]);
  }

  std::size_t unpack() {
    zlib_.next_out = reinterpret_cast<Bytef*>(chunk_.data());
    zlib_.avail_out = chunk_bytes;
    while (zlib_.avail_out > 0) {
      if (zlib_.avail_in == 0) fetch();
      if (zlib_.avail_in == 0 && between_members_) break;
      if (between_members_ && *zlib_.next_in == 0) {  // Tapes and archives pad with zeros.
        ++zlib_.next_in;
        --zlib_.avail_in;
        continue;
      }
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      between_members_ = status == Z_STREAM_END;
      if (status == Z_STREAM_END) {
        inflateReset(&zlib_);  // `cat a.gz b.gz` and bgzip write several members.
      } else if (status != Z_OK) {
        throw FileError(bytes_.name() + ": the gzip data is " +
                        (status == Z_BUF_ERROR ? "cut short" : "damaged"));
      }
    }
    return chunk_bytes - zlib_.avail_out;
  }

  void fetch() {
    const std::span<char> packed = bytes_.peek(chunk_bytes);
    bytes_.skip(packed.size());
    zlib_.next_in = reinterpret_cast<Bytef*>(packed.data());
    zlib_.avail_in = static_cast<uInt>(packed.size());
  }

  ByteReader bytes_;
  bool packed_;
  bool between_members_ = false;
  z_stream zlib_{};
  std::vector<char> chunk_ = std::vector<char>(chunk_bytes);
};

}  // namespace detail

/// `source`, unpacked while it is read: `read_vectors(gzip("numberbatch.txt.gz"))`. Input that is
/// not gzip passes through, so a program can wrap whatever it is given. Data that is damaged or
/// cut short throws `FileError`.
inline Input gzip(const Input& source) {
  const auto open = [source]() -> std::shared_ptr<std::istream> {
    ByteReader bytes(source);
    // A plain file is better read directly, where its size is known.
    if (source.can_reopen() && !detail::GzipStream::starts_gzip(bytes)) return source.open();
    return std::make_shared<detail::GzipStream>(std::move(bytes));
  };
  return {source.name(), open, source.can_reopen()};
}

}  // namespace semspace
