#pragma once

// Inputs and scratch files for the tests of readers and writers.

#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <random>
#include <sstream>
#include <string>

#include <semspace/core/input.hpp>

inline semspace::Input text_input(const std::string& bytes) {
  return {std::istringstream(bytes), "sample"};
}

/// An input that, like a pipe, cannot tell its size.
inline semspace::Input pipe_input(const std::string& bytes) {
  struct Pipe : std::stringbuf, std::istream {
    explicit Pipe(const std::string& held) : std::stringbuf(held), std::istream(this) {}
    std::streampos seekoff(std::streamoff /*offset*/, std::ios::seekdir /*from*/,
                           std::ios::openmode /*mode*/) override {
      return -1;
    }
  };
  return {"sample", [bytes] { return std::make_shared<Pipe>(bytes); }, false};
}

inline std::string file_bytes(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

/// An empty folder, removed afterwards.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  [[nodiscard]] auto file_count() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("semspace-test-" + std::to_string(std::random_device{}()));
};
