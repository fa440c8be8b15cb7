#pragma once

#include <cerrno>
#include <concepts>
#include <filesystem>
#include <fstream>
#include <functional>
#include <istream>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include <semspace/core/error.hpp>

namespace semspace {

/// Where a reader gets its bytes: a path, or any input stream. Both convert implicitly, so every
/// reader has one signature. Nothing is opened until `open` is called.
class Input {
 public:
  using Opener = std::function<std::shared_ptr<std::istream>()>;

  template <std::convertible_to<std::filesystem::path> Path>
  Input(const Path& path)  // NOLINT(google-explicit-constructor)
      : name_(std::filesystem::path(path).string()),
        opener_([file = std::filesystem::path(path)] { return open_file(file); }),
        can_reopen_(true) {}

  /// Borrows `stream`, which must outlive this object, and reads from its current position.
  Input(std::istream& stream,  // NOLINT(google-explicit-constructor)
        std::string name = "input stream")
      : name_(std::move(name)), opener_(opener_of({&stream, [](const std::istream*) {}})) {}

  /// Takes over a temporary stream.
  template <std::derived_from<std::istream> Stream>
  Input(Stream&& stream,  // NOLINT(google-explicit-constructor)
        std::string name = "input stream")
      : name_(std::move(name)),
        opener_(opener_of(std::make_shared<Stream>(std::forward<Stream>(stream)))) {}

  /// A source of one's own, such as a decompressor. `can_reopen` promises that each call of
  /// `opener` starts again from the first byte.
  Input(std::string name, Opener opener, bool can_reopen)
      : name_(std::move(name)), opener_(std::move(opener)), can_reopen_(can_reopen) {}

  /// What error messages call this input.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Whether the input can be read twice. A path can, unless it names a pipe or a device.
  [[nodiscard]] bool can_reopen() const {
    std::error_code ignored;
    return can_reopen_ && !std::filesystem::is_other(name_, ignored);
  }

  /// Throws `FileError` if the file cannot be opened or the stream has already failed.
  [[nodiscard]] std::shared_ptr<std::istream> open() const {
    auto stream = opener_();
    if (stream->fail()) throw FileError("cannot read " + name_ + ": the stream has failed");
    return stream;
  }

 private:
  static Opener opener_of(std::shared_ptr<std::istream> stream) {
    return [stream = std::move(stream)] { return stream; };
  }

  static std::shared_ptr<std::istream> open_file(const std::filesystem::path& path) {
    const auto refuse = [&](int code) {
      return FileError("cannot open " + path.string() + ": " +
                       std::generic_category().message(code));
    };
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) throw refuse(EISDIR);
    auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
    if (!file->is_open()) throw refuse(errno);
    return file;
  }

  std::string name_;
  Opener opener_;
  bool can_reopen_ = false;
};

}  // namespace semspace
