#pragma once

#include <memory>
#include <utility>

namespace semspace::detail {

/// Whether nobody else holds what `owner` points to, so that it may be changed in place.
///
/// `use_count` alone would not order that change after the reads of a thread that has just let go.
/// Dropping a copy does, and in a way that ThreadSanitizer follows, as it would not a fence.
template <class T>
bool is_sole_owner(const std::shared_ptr<T>& owner) noexcept {
  return std::shared_ptr<T>(owner).use_count() == 2;
}

/// Marks the pointers that `share` made.
template <class T>
struct SharedValueDeleter : std::default_delete<T> {};

/// A read-only value that its last owner may still change, through `changeable`.
template <class T>
std::shared_ptr<const T> share(T value) {
  return std::shared_ptr<T>(new T(std::move(value)), SharedValueDeleter<T>());
}

/// The value, if `share` made it and nobody else holds it. Otherwise null.
template <class T>
T* changeable(const std::shared_ptr<const T>& owner) noexcept {
  const bool from_share = std::get_deleter<SharedValueDeleter<T>>(owner) != nullptr;
  return from_share && is_sole_owner(owner) ? const_cast<T*>(owner.get()) : nullptr;
}

}  // namespace semspace::detail
