#pragma once

#include <concepts>
#include <exception>
#include <type_traits>

#include <mpi.h>

#include <semspace/core/error.hpp>
#include <semspace/mpi/detail/roll_call.hpp>
#include <semspace/mpi/error.hpp>

namespace semspace::mpi {

/// The processes that work on one job. Every rank must construct it, pass it to the same calls in
/// the same order, and destroy it, all on the thread that started MPI.
class Ranks {
 public:
  /// Starts MPI unless it is running, and then also ends it on destruction.
  /// Throws `Error` if MPI has ended, since it cannot start twice, or if it does not allow calls
  /// from this thread.
  explicit Ranks(MPI_Comm communicator = MPI_COMM_WORLD)
      : owns_mpi_(start_mpi()), roll_call_(communicator) {}

  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  /// Ranks that are in a call, or make one later, throw `RankFailed`.
  ~Ranks() {
    // Waiting here would hold back the error's message. The launcher ends the other ranks when
    // this process exits without having ended MPI.
    if (owns_mpi_ && std::uncaught_exceptions() > exceptions_before_) return;
    if (mpi_has_ended()) return;
    roll_call_.leave();
    if (owns_mpi_) MPI_Finalize();
  }

  /// This process's number, from 0.
  [[nodiscard]] int rank() const noexcept { return roll_call_.rank(); }
  [[nodiscard]] int size() const noexcept { return roll_call_.size(); }

  /// The `threads` that a call will use: 1 if MPI was started without support for threads, as by
  /// `MPI_Init`, and otherwise those requested.
  [[nodiscard]] int allowed_threads(int requested) const noexcept {
    return thread_level_ < MPI_THREAD_FUNNELED ? 1 : requested;
  }

  /// Returns `work()` once it has succeeded on every rank. If it throws on any, all throw
  /// `RankFailed`, and can go on to other calls. `work` may itself make calls on these ranks,
  /// or on a part of them.
  template <std::invocable Work>
  auto together(const Work& work) {
    try {
      if constexpr (std::is_void_v<std::invoke_result_t<const Work&>>) {
        work();
        roll_call_.attend("where the work ends");
      } else {
        auto result = work();
        roll_call_.attend("where the work ends");
        return result;
      }
    } catch (const detail::KnownFailure& failure) {
      if (failure.known_to == &roll_call_) throw;
      std::throw_with_nested(roll_call_.fail(failure.what()));
    } catch (const std::exception& error) {
      std::throw_with_nested(roll_call_.fail(error.what()));
    } catch (...) {
      std::throw_with_nested(roll_call_.fail("an exception of unknown type"));
    }
  }

 private:
  friend detail::RollCall& roll_call_of(Ranks& ranks) noexcept { return ranks.roll_call_; }

  static bool mpi_has_ended() noexcept {
    int ended = 0;
    MPI_Finalized(&ended);
    return ended != 0;
  }

  static bool start_mpi() {
    if (mpi_has_ended()) throw Error("MPI has ended and cannot start again: keep one Ranks alive");
    int running = 0;
    MPI_Initialized(&running);
    if (running != 0) return false;
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    return true;
  }

  static int checked_thread_level() {
    int level = 0;
    int on_main_thread = 0;
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&on_main_thread);
    if (on_main_thread != 0 || level >= MPI_THREAD_SERIALIZED) return level;
    throw Error("MPI allows calls only from the thread that started it: construct Ranks there");
  }

  int exceptions_before_ = std::uncaught_exceptions();
  bool owns_mpi_;
  int thread_level_ = checked_thread_level();
  detail::RollCall roll_call_;
};

}  // namespace semspace::mpi
