#include <csignal>
#include <filesystem>
#include <sstream>
#include <string>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <semspace/io/output.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

void write_whole(const ss::Output& output, const std::string& bytes) {
  ss::ByteWriter writer(output);
  writer.write(bytes);
  writer.commit();
}

/// While it lives, files cannot grow past 100 bytes.
class FullDisk {
 public:
  FullDisk() {
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit tight{100, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &usual_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit usual_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

TEST_CASE("A full disk leaves the earlier file whole, and nothing else") {
  const ScratchFolder folder;
  write_whole(folder / "file", "earlier");
  const auto write_to_full_disk = [&](std::size_t size) {
    const FullDisk full;
    write_whole(folder / "file", std::string(size, 'x'));
  };
  // The small write fails only when it is flushed.
  CHECK_THROWS_WITH(write_to_full_disk(GENERATE(101, 100'000)), mentions("cannot write"));
  CHECK(file_bytes(folder / "file") == "earlier");
  CHECK(folder.file_count() == 1);
}

TEST_CASE("A replaced file keeps its permissions, and a link stays a link") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  write_whole(folder / "file", "earlier");
  fs::permissions(folder / "file", owner_only);
  fs::create_symlink("file", folder / "link");
  write_whole(folder / "link", "later");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(file_bytes(folder / "file") == "later");
  CHECK(fs::status(folder / "file").permissions() == owner_only);
}

TEST_CASE("A descriptor's path is written through that descriptor") {
  const ScratchFolder folder;
  write_whole(folder / "log", "earlier\n");
  const int log = ::open((folder / "log").c_str(), O_WRONLY | O_APPEND);
  const std::string path = "/dev/fd/" + std::to_string(log);
  std::filesystem::create_symlink(path, folder / "link");  // As /dev/stdout is.
  write_whole(path, "direct\n");
  write_whole(folder / "link", "linked\n");
  CHECK(::write(log, "last", 4) == 4);
  ::close(log);
  CHECK(file_bytes(folder / "log") == "earlier\ndirect\nlinked\nlast");
  CHECK_THROWS_AS(write_whole(path, "closed"), ss::FileError);
}

TEST_CASE("A replaced file keeps its owner") {
  const ScratchFolder folder;
  const auto file = folder / "file";
  write_whole(file, "earlier");
  const bool given_away = ::chown(file.c_str(), 1234, 4321) == 0;  // Only root can.
  write_whole(file, "later");
  struct stat status{};
  REQUIRE(::stat(file.c_str(), &status) == 0);
  CHECK(status.st_uid == (given_away ? 1234 : ::geteuid()));
  CHECK((!given_away || status.st_gid == 4321));
}

TEST_CASE("The next save removes what a killed one left, but not what a running one holds") {
  const ScratchFolder folder;
  for (const char* name : {"a", "b", "c"}) {
    const auto child = ::fork();
    if (child == 0) {
      const ss::ByteWriter killed(folder / name);
      std::raise(SIGKILL);
    }
    ::waitpid(child, nullptr, 0);
    CHECK(folder.file_count() == 1);
  }
  ss::ByteWriter running(folder / "file");
  running.write("slow");
  write_whole(folder / "file", "quick");
  running.commit();
  CHECK(file_bytes(folder / "file") == "slow");
  CHECK(folder.file_count() == 1);
}

TEST_CASE("An output that cannot be written is named") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(write_whole(folder / "no/such", "x"), mentions("no/such"));
  CHECK_THROWS_WITH(write_whole(folder / ".", "x"), mentions("directory"));
  std::ostringstream failed;
  failed.setstate(std::ios::badbit);
  CHECK_THROWS_AS(write_whole(failed, "x"), ss::FileError);
}

}  // namespace
