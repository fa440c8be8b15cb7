#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <istream>
#include <memory>
#include <streambuf>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>

namespace semspace::detail {

/// A private file in the temporary folder. It loses its name at once, so that it disappears
/// however the process ends.
class SpoolFile {
 public:
  SpoolFile() {
    std::error_code error;
    folder_ = std::filesystem::temp_directory_path(error);
    if (error) throw FileError("cannot find the temporary folder (TMPDIR): " + error.message());
    std::string name = folder_ / "semspace-XXXXXX";
    descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) fail("create");
    ::unlink(name.c_str());
  }

  SpoolFile(const SpoolFile&) = delete;
  SpoolFile& operator=(const SpoolFile&) = delete;
  ~SpoolFile() { ::close(descriptor_); }

  // NOLINTNEXTLINE(readability-make-member-function-const): it changes the file
  void append(std::string_view bytes) {
    while (!bytes.empty()) {
      const auto written = ::write(descriptor_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) fail("write");
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  /// Returns the count, which is 0 only at the end. Safe from many threads.
  std::size_t read(std::vector<char>& buffer, std::size_t offset) const {
    while (true) {
      const auto count =
          ::pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset));
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR) fail("read");
    }
  }

 private:
  [[noreturn]] void fail(const char* action) const {
    const std::string cause = std::generic_category().message(errno);
    throw FileError(std::string("cannot ") + action + " a temporary file in " + folder_.string() +
                    ": " + cause);
  }

  std::filesystem::path folder_;
  int descriptor_ = -1;
};

/// Reads a `SpoolFile` from its start, independently of other readers.
class SpoolStream : private std::streambuf, public std::istream {
 public:
  explicit SpoolStream(std::shared_ptr<const SpoolFile> file)
      : std::istream(this), file_(std::move(file)) {}

 private:
  std::streambuf::int_type underflow() override {
    using Traits = std::streambuf::traits_type;
    const std::size_t count = file_->read(buffer_, offset_);
    offset_ += count;
    setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
    return count == 0 ? Traits::eof() : Traits::to_int_type(buffer_[0]);
  }

  std::shared_ptr<const SpoolFile> file_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16U);
  std::size_t offset_ = 0;
};

/// Reads `input` to its end, and returns a copy that can be opened any number of times.
inline Input spool(const Input& input) {
  ByteReader bytes(input);
  const auto file = std::make_shared<SpoolFile>();
  std::vector<char> buffer(std::size_t{1} << 16U);
  while (const std::size_t count = bytes.read(buffer)) file->append({buffer.data(), count});
  return {input.name(), [file] { return std::make_shared<SpoolStream>(file); }, true};
}

}  // namespace semspace::detail
