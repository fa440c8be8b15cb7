#pragma once

#include <array>
#include <cerrno>
#include <filesystem>
#include <string>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// The system calls behind replacing a file whole. Failures are left in `errno`.
namespace semspace::detail {

inline bool is_named(int descriptor, const std::filesystem::path& path) {
  struct stat opened{};
  struct stat named{};
  return ::fstat(descriptor, &opened) == 0 && ::lstat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// A writer locks its temporary file, so one that can be locked was left by a killed process.
inline void remove_if_abandoned(const std::filesystem::path& path) {
  const int file = ::open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return;
  if (::flock(file, LOCK_EX | LOCK_NB) == 0 && is_named(file, path)) ::unlink(path.c_str());
  ::close(file);
}

/// Creates and locks a file in `folder`, sets `path`, and returns its descriptor or -1. It takes
/// the first free name of a fixed series, so that abandoned files never pile up. The series is the
/// host's own, because some network file systems keep locks to one host.
inline int create_temporary_file(const std::filesystem::path& folder, mode_t mode,
                                 std::filesystem::path& path) {
  std::array<char, 65> host{};
  ::gethostname(host.data(), host.size() - 1);
  for (int number = 0;; ++number) {
    const auto name = folder / (".semspace-" + std::to_string(number) + '-' + host.data());
    remove_if_abandoned(name);
    const int file = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0 && errno == EEXIST) continue;
    if (file < 0) return file;
    // Until it is locked, another writer may take it for abandoned.
    if ((::flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && is_named(file, name)) {
      path = name;
      return file;
    }
    ::close(file);
  }
}

/// Only root may give a file away, and others only to a group of their own. What cannot be kept is
/// no reason to lose the data.
inline void copy_owner_and_permissions(const struct stat& old, int file) {
  const bool has_group = ::fchown(file, old.st_uid, old.st_gid) == 0 ||
                         ::fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0;
  // Another group gets no more than everybody had.
  const mode_t lost = has_group ? 0 : S_IRWXG & ~(old.st_mode << 3U);
  ::fchmod(file, old.st_mode & 07777U & ~lost);
}

/// Makes a rename outlast a power cut, where the folder can be opened and its file system syncs.
inline bool sync_folder(const std::filesystem::path& folder) {
  const int file = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return true;
  const bool synced = ::fsync(file) == 0 || errno == EINVAL;
  ::close(file);
  return synced;
}

}  // namespace semspace::detail
