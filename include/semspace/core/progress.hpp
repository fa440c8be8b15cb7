#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <semspace/core/error.hpp>

namespace semspace {

/// How far a long job has come.
struct Progress {
  std::string_view stage;        ///< What is running, such as "svd" or "counting".
  std::int64_t done = 0;         ///< In the stage's own unit: epochs, bytes, basis vectors.
  std::int64_t total = 0;        ///< May be an estimate that changes; 0 if unknown.
  std::optional<double> loss{};  ///< Trainers only: the mean loss of the last epoch.
  std::optional<double> rate{};  ///< Trainers only: the learning rate.
};

/// Called on the caller's thread; return false to stop the work. A trainer then returns what it
/// has learned. Work that has no useful partial result throws `Stopped`.
using ProgressCallback = std::function<bool(const Progress&)>;

namespace detail {

[[nodiscard]] inline bool may_continue(const ProgressCallback& callback, const Progress& progress) {
  return !callback || callback(progress);
}

inline void continue_or_throw(const ProgressCallback& callback, const Progress& progress) {
  if (may_continue(callback, progress)) return;
  throw Stopped(std::string(progress.stage) + " was stopped by its progress callback");
}

}  // namespace detail
}  // namespace semspace
