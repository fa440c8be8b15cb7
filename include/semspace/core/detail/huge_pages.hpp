#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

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

template <class T>
struct BulkAllocator : std::allocator<T> {
  BulkAllocator() = default;
  template <class U>
  explicit BulkAllocator(const BulkAllocator<U>& /*other*/) noexcept {}

  T* allocate(std::size_t count) {
    T* block = std::allocator<T>::allocate(count);
    prefer_huge_pages(block, count * sizeof(T));
    return block;
  }

  static void construct(T* place) { ::new (static_cast<void*>(place)) T; }
};

/// A vector whose new elements are left unwritten, so that threads can be the first to touch them.
template <class T>
using BulkVector = std::vector<T, BulkAllocator<T>>;

}  // namespace semspace::detail
