#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace semspace {

/// The base of everything that the library throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument or option that the call cannot accept. The message names it and its value.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// A label that the index does not hold.
class UnknownLabel : public Error {
 public:
  explicit UnknownLabel(std::string_view label_text)
      : Error("unknown label \"" + std::string(label_text) + '"') {}
};

/// Input past a documented limit. The message names the limit.
class LimitExceeded : public Error {
 public:
  using Error::Error;
};

/// An iterative method could not reach an answer that it can vouch for.
class ConvergenceError : public Error {
 public:
  using Error::Error;
};

/// The progress callback stopped work that has no useful partial result.
class Stopped : public Error {
 public:
  using Error::Error;
};

/// A file or stream that cannot be opened, read, written or understood.
class FileError : public Error {
 public:
  using Error::Error;
};

/// A malformed line of text, reported as `source: line 12: cause`.
class ParseError : public FileError {
 public:
  ParseError(std::string_view source, std::int64_t line, std::string_view cause)
      : FileError(std::string(source) + ": line " + std::to_string(line) + ": " +
                  std::string(cause)),
        line_(line) {}

  /// Counted from 1.
  [[nodiscard]] std::int64_t line() const noexcept { return line_; }

 private:
  std::int64_t line_;
};

}  // namespace semspace
