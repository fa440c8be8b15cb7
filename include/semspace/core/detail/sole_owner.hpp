#pragma once

#include <memory>

namespace semspace::detail {

/// Whether nobody else holds what `owner` points to, so that it may be changed in place.
///
/// `use_count` alone would not order that change after the reads of a thread that has just let go.
/// Dropping a copy does, and in a way that ThreadSanitizer follows, as it would not a fence.
template <class T>
bool is_sole_owner(const std::shared_ptr<T>& owner) noexcept {
  return std::shared_ptr<T>(owner).use_count() == 2;
}

}  // namespace semspace::detail
