#pragma once

#include <concepts>
#include <memory>
#include <mutex>

namespace semspace::detail {

/// A value that is computed when it is first asked for, safely from many threads. Copies share it.
template <std::default_initializable T>
class OnDemand {
 public:
  template <std::invocable Compute>
  const T& get(const Compute& compute) const {
    static const T moved_from;
    if (!state_) return moved_from;
    std::call_once(state_->once, [&] { state_->value = compute(); });
    return state_->value;
  }

 private:
  struct State {
    std::once_flag once;
    T value;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace semspace::detail
