#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>

namespace semspace::detail {

inline constexpr std::size_t cache_line = 64;

template <class T>
struct AlignedAllocator {
  using value_type = T;

  AlignedAllocator() = default;
  template <class U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) noexcept {}

  static T* allocate(std::size_t count) {
    void* block = ::operator new(count * sizeof(T), std::align_val_t{cache_line});
    prefer_huge_pages(block, count * sizeof(T));
    return static_cast<T*>(block);
  }

  static void deallocate(T* block, std::size_t /*count*/) noexcept {
    ::operator delete(block, std::align_val_t{cache_line});
  }

  static void construct(T* place) { ::new (static_cast<void*>(place)) T; }

  friend bool operator==(AlignedAllocator, AlignedAllocator) = default;
};

/// A vector that begins on a cache line, so that no load of a whole register straddles two. Numbers
/// added without a value are left unwritten, so that threads can be the first to touch them.
template <class T>
using AlignedBuffer = std::vector<T, AlignedAllocator<T>>;

}  // namespace semspace::detail
