#pragma once

#include <cerrno>
#include <concepts>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <semspace/core/error.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/io/detail/temporary_file.hpp>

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
/// with its owner and permissions, only in `commit`. Links are followed. Pipes, devices and open
/// descriptors such as /dev/stdout are written directly. Every failure throws `FileError`, and
/// leaves a whole file: the old one, or the new one if only syncing its folder failed.
class ByteWriter {
 public:
  explicit ByteWriter(Output output) : output_(std::move(output)) {
    if (output_.stream_ != nullptr) return;
    target_ = follow_links(output_.path_);
    struct stat old{};
    const bool exists = ::stat(output_.path_.c_str(), &old) == 0;
    if (const auto descriptor = descriptor_named(target_)) {
      if (*descriptor == STDOUT_FILENO) check(std::fflush(stdout) == 0);
      adopt(::fcntl(*descriptor, F_DUPFD_CLOEXEC, 0));
      return;
    }
    // A regular file is opened too, since renaming alone would replace a read-only one.
    if (exists) adopt(::open(output_.path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (exists && !S_ISREG(old.st_mode)) return;
    adopt(detail::create_temporary_file(folder(), exists ? 0600 : 0666, temporary_));
    if (exists) detail::copy_owner_and_permissions(old, ::fileno(file_.get()));
  }
  ByteWriter(const ByteWriter&) = delete;
  ByteWriter(ByteWriter&&) = delete;
  ByteWriter& operator=(const ByteWriter&) = delete;
  ByteWriter& operator=(ByteWriter&&) = delete;

  ~ByteWriter() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());  // While it is still open and locked.
  }

  /// Whether both would replace one file, under whatever names, so that only the last would stay.
  [[nodiscard]] bool collides_with(const ByteWriter& other) const {
    if (temporary_.empty() || other.temporary_.empty()) return false;
    std::error_code error;
    return target_.filename() == other.target_.filename() &&
           equivalent(folder(), other.folder(), error);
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
    if (!temporary_.empty()) check(::fsync(::fileno(file_.get())) == 0 || errno == EINVAL);
  }

  void commit() {
    flush();
    if (!temporary_.empty()) {
      check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
      temporary_.clear();
      check(detail::sync_folder(folder()));
    }
    if (file_) check(std::fclose(file_.release()) == 0);
  }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  [[nodiscard]] std::filesystem::path folder() const { return target_.parent_path() / "."; }

  // Opening such a path again would lose the descriptor's position and its mode of appending.
  static std::optional<int> descriptor_named(const std::filesystem::path& path) {
    const auto number = parse_number<int>(path.filename().native());
    if (!number) return std::nullopt;
    std::error_code error;
    const auto parent = canonical(path.parent_path() / ".", error);
    for (const char* descriptors : {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"}) {
      if (!parent.empty() && parent == std::filesystem::canonical(descriptors, error))
        return number;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::filesystem::path follow_links(std::filesystem::path path) const {
    constexpr int most_links = 40;
    std::error_code error;
    for (int links = 0; is_symlink(path, error) && !descriptor_named(path); ++links) {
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

  void adopt(int descriptor) {
    check(descriptor >= 0);
    file_.reset(::fdopen(descriptor, "wb"));
    if (file_) return;
    const int cause = errno;
    ::close(descriptor);
    fail(std::generic_category().message(cause));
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
