#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>

#include <unistd.h>

#include "program.hpp"

namespace example {
namespace {

/// One line of the terminal, such as `svd [######--------------] 30%, 12 s left`.
class Bar {
 public:
  Bar() = default;
  Bar(const Bar&) = delete;
  Bar& operator=(const Bar&) = delete;
  ~Bar() { std::cerr << wipe_line; }

  void show(const semspace::Progress& progress) {
    const auto now = Clock::now();
    if (progress.stage != stage_ || progress.done < done_at_start_) {
      stage_ = progress.stage;
      started_ = now;
      done_at_start_ = progress.done;
    } else if (now - drawn_ < std::chrono::milliseconds(100)) {
      return;
    }
    drawn_ = now;
    std::cerr << wipe_line + describe(progress, now - started_) << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr const char* wipe_line = "\r\033[K";
  static constexpr std::size_t width = 20;

  [[nodiscard]] std::string describe(const semspace::Progress& progress,
                                     std::chrono::duration<double> elapsed) const {
    std::ostringstream line;
    line << stage_ << ' ';
    if (progress.total <= 0) {
      line << progress.done;
    } else {
      const auto done = static_cast<double>(std::min(progress.done, progress.total));
      const auto total = static_cast<double>(progress.total);
      const auto filled = static_cast<std::size_t>(width * done / total);
      line << '[' << std::string(filled, '#') << std::string(width - filled, '-') << "] "
           << std::floor(100 * done / total) << '%';
      if (const double seen = done - static_cast<double>(done_at_start_); seen > 0) {
        const std::int64_t left = std::llround(elapsed.count() * (total - done) / seen);
        line << ", " << (left < 120 ? left : left / 60) << (left < 120 ? " s" : " min") << " left";
      }
    }
    if (progress.loss) line << ", loss " << *progress.loss;
    return line.str();
  }

  std::string stage_;
  std::int64_t done_at_start_ = 0;
  Clock::time_point started_;
  Clock::time_point drawn_;
};

}  // namespace

semspace::ProgressCallback progress_bar() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [bar = std::make_shared<Bar>()](const semspace::Progress& progress) {
    bar->show(progress);
    return true;
  };
}

}  // namespace example
