#pragma once

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace semspace::detail {

/// Asks for huge pages under a large block that has not been written yet. Taking one fault for
/// every 4 kB can cost more than the arithmetic that fills a result.
inline void prefer_huge_pages([[maybe_unused]] void* block,
                              [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, block, bytes) != nullptr) {
    madvise(block, bytes - bytes % huge_page, MADV_HUGEPAGE);  // only advice, so it may fail
  }
#endif
}

}  // namespace semspace::detail
