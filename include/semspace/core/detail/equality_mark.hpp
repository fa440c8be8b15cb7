#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include <semspace/core/detail/hash.hpp>

namespace semspace::detail {

/// Remembers, without a lock, that its owner was found equal to another. A number is only ever
/// given to owners of one content, so a race can lose what was learned but never mislead.
class EqualityMark {
 public:
  EqualityMark() = default;
  EqualityMark(const EqualityMark&) = delete;
  EqualityMark& operator=(const EqualityMark&) = delete;

  [[nodiscard]] bool matches(const EqualityMark& other) const noexcept {
    const std::uint64_t mine = get();
    return mine != none && mine == other.get();
  }

  /// Both take the higher number, so that many equal owners settle on one.
  void unite(EqualityMark& other) noexcept {
    std::uint64_t number = std::max(get(), other.get());
    if (number == none) number = fresh_number();
    number_.store(number, std::memory_order_relaxed);
    other.number_.store(number, std::memory_order_relaxed);
  }

  /// For an owner that changes.
  void clear() noexcept { number_.store(none, std::memory_order_relaxed); }

 private:
  static constexpr std::uint64_t none = 0;

  [[nodiscard]] std::uint64_t get() const noexcept {
    return number_.load(std::memory_order_relaxed);
  }

  // Each shared library may have its own counter, so each counts from a far different start.
  static std::uint64_t fresh_number() noexcept {
    static std::atomic<std::uint64_t> count = 0;
    return mix_bits(reinterpret_cast<std::uintptr_t>(&count)) + count++;
  }

  std::atomic<std::uint64_t> number_ = none;
};

}  // namespace semspace::detail
