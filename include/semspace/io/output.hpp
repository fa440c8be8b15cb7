#pragma once

#include <cerrno>
#include <concepts>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <ostream>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#if __has_include(<unistd.h>)
#include <fcntl.h>
#include <unistd.h>
#endif

#include <semspace/core/error.hpp>

namespace semspace {

/// Where a writer puts its bytes: a path, or any output stream, which it borrows. Both convert
/// implicitly.
class Output {
 public:
  template <std::convertible_to<std::filesystem::path> Path>
  Output(const Path& path)  // NOLINT(google-explicit-constructor)
      : path_(std::filesystem::path(path)) {}
  Output(std::ostream& stream) : stream_(&stream) {}  // NOLINT(google-explicit-constructor)

  [[nodiscard]] std::string name() const {
    return stream_ != nullptr ? "output stream" : path_.string();
  }

 private:
  friend class ByteWriter;

  std::filesystem::path path_;
  std::ostream* stream_ = nullptr;
};

struct WriteOptions {
  int threads = 0;  ///< For turning numbers into text; 0 uses every core.
};

/// An open `Output`. A file is written under a temporary name and takes the place of the old one,
/// with its permissions, only in `commit`. Links are followed; pipes and devices are written
/// directly. Every failure throws `FileError` and leaves the old file whole.
class ByteWriter {
 public:
  explicit ByteWriter(Output output) : output_(std::move(output)) {
    if (output_.stream_ != nullptr) return;
    std::error_code error;
    const auto old = std::filesystem::status(output_.path_, error);
    if (exists(old) && !is_regular_file(old)) {
      open(output_.path_, "wb");
      return;
    }
    if (exists(old)) open(output_.path_, "ab");  // Renaming alone would replace a read-only file.
    target_ = follow_links(output_.path_);
    auto temporary =
        target_.parent_path() / (".semspace-" + std::to_string(std::random_device{}()));
    open(temporary, "wbx");
    temporary_ = std::move(temporary);
    if (exists(old)) std::filesystem::permissions(temporary_, old.permissions(), error);
  }
  ByteWriter(const ByteWriter&) = delete;
  ByteWriter(ByteWriter&&) = delete;
  ByteWriter& operator=(const ByteWriter&) = delete;
  ByteWriter& operator=(ByteWriter&&) = delete;

  ~ByteWriter() {
    file_.reset();
    std::error_code ignored;
    if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
  }

  /// Whether both would replace one file, under whatever names, so that only the last would stay.
  [[nodiscard]] bool collides_with(const ByteWriter& other) const {
    if (temporary_.empty() || other.temporary_.empty()) return false;
    std::error_code error;
    return target_.filename() == other.target_.filename() &&
           equivalent(target_.parent_path() / ".", other.target_.parent_path() / ".", error);
  }

  void write(std::string_view bytes) {
    if (bytes.empty()) return;
    if (output_.stream_ != nullptr) {
      check_stream(
          output_.stream_->write(bytes.data(), static_cast<std::streamsize>(bytes.size())));
    } else {
      check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
      keep_disk_busy(bytes.size());
    }
  }

  /// Makes sure that all has reached the disk. Files that belong together are each flushed before
  /// any is committed.
  void flush() {
    if (output_.stream_ != nullptr) {
      check_stream(output_.stream_->flush());
      return;
    }
    check(std::fflush(file_.get()) == 0);
#if __has_include(<unistd.h>)
    if (!temporary_.empty()) check(::fsync(::fileno(file_.get())) == 0 || errno == EINVAL);
#endif
  }

  void commit() {
    flush();
    if (file_) check(std::fclose(file_.release()) == 0);
    if (temporary_.empty()) return;
    std::error_code error;
    std::filesystem::rename(temporary_, target_, error);
    if (error) fail(error.message());
    temporary_.clear();
  }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  [[nodiscard]] std::filesystem::path follow_links(std::filesystem::path path) const {
    constexpr int most_links = 40;
    std::error_code error;
    for (int links = 0; is_symlink(path, error); ++links) {
      if (links == most_links) fail(std::generic_category().message(ELOOP));
      path = path.parent_path() / read_symlink(path, error);
    }
    return path;
  }

  // Lets the disk work while the rest is written, so that `flush` has little left to wait for.
  void keep_disk_busy(std::size_t written) {
    constexpr std::size_t worth_sending = std::size_t{1} << 21;
    unsent_ += written;
    if (unsent_ < worth_sending || temporary_.empty()) return;
    unsent_ = 0;
#ifdef SYNC_FILE_RANGE_WRITE
    ::sync_file_range(::fileno(file_.get()), 0, 0,
                      SYNC_FILE_RANGE_WRITE);  // `fsync` has any error.
#endif
  }

  void open(const std::filesystem::path& path, const char* mode) {
    file_.reset(std::fopen(path.string().c_str(), mode));
    check(file_ != nullptr);
  }

  void check(bool succeeded) const {
    if (!succeeded) fail(std::generic_category().message(errno));
  }

  void check_stream(const std::ostream& stream) const {
    if (stream.fail()) fail("the stream has failed");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw FileError("cannot write " + output_.name() + ": " + cause);
  }

  Output output_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::unique_ptr<std::FILE, Closer> file_;
  std::size_t unsent_ = 0;
};

}  // namespace semspace
