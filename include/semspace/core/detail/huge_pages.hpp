#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace semspace::detail {

/// Asks for huge pages under a large block that has not been written yet. Taking one fault for
/// every 4 kB can cost more than the arithmetic that fills a result.
inline void prefer_huge_pages([[maybe_unused]] void* block,
                              [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (bytes < huge_page) return;
  // It covers the allocator's own bytes on both sides. Advice on only a part of a mapping would
  // split it, and realloc would then have to copy the block.
  const std::size_t before = reinterpret_cast<std::uintptr_t>(block) % sysconf(_SC_PAGESIZE);
  madvise(static_cast<char*>(block) - before, before + bytes + 128, MADV_HUGEPAGE);  // may fail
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
