#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/text/detail/block_stream.hpp>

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
  std::size_t read(std::span<char> buffer, std::size_t offset) const {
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

/// Reads `input` to its end, and replaces it by a copy that can be opened any number of times.
/// Returns the number of bytes.
inline std::uint64_t spool(Input& input) {
  ByteReader bytes(input);
  const auto file = std::make_shared<SpoolFile>();
  std::vector<char> buffer(std::size_t{1} << 16U);
  std::uint64_t size = 0;
  for (std::size_t count = 0; (count = bytes.read(buffer)) > 0; size += count) {
    file->append({buffer.data(), count});
  }
  const auto open = [file] {
    return std::make_shared<BlockStream>(
        [file, offset = std::size_t{0}](std::span<char> block) mutable {
          const std::size_t count = file->read(block, offset);
          offset += count;
          return count;
        });
  };
  input = {input.name(), open, true};
  return size;
}

}  // namespace semspace::detail
