#pragma once

#include <fstream>
#include <string>
#include <string_view>

namespace bench {

/// A size from /proc/self/status, such as "VmRSS:" or its peak "VmHWM:". The peak that `getrusage`
/// gives would include that of the script that started this process.
inline double process_bytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes * 1024;
}

}  // namespace bench
