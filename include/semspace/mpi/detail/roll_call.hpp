#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <mpi.h>

#include <semspace/core/detail/hash.hpp>
#include <semspace/mpi/error.hpp>

// No rank may wait for one that has thrown. So every transfer begins with a roll call, and nothing
// can throw between the two. A rank that fails or leaves answers the next roll call with that news,
// wherever the others have got to, and they all throw from there.

namespace semspace::detail {

class RollCall;

/// A failure that the ranks of one `RollCall` know of. To those of another it is news.
struct KnownFailure : mpi::RankFailed {
  KnownFailure(const RollCall& roll, int rank, std::string_view cause)
      : RankFailed(rank, cause), known_to(&roll) {}

  const RollCall* known_to;
};

class RollCall {
 public:
  /// Takes a copy of the communicator, so that its messages never meet the user's.
  explicit RollCall(MPI_Comm communicator) {
    MPI_Comm_rank(communicator, &rank_);
    int size = 0;
    MPI_Comm_size(communicator, &size);
    answers_.resize(size);
    MPI_Comm_dup(communicator, &communicator_);
    // MPI can do no more after an error of its own, so no return code is read.
    MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  }

  RollCall(const RollCall&) = delete;
  RollCall& operator=(const RollCall&) = delete;
  ~RollCall() = default;

  [[nodiscard]] MPI_Comm communicator() const noexcept { return communicator_; }
  [[nodiscard]] int rank() const noexcept { return rank_; }
  [[nodiscard]] int size() const noexcept { return static_cast<int>(answers_.size()); }

  /// Returns once every rank is here with the same `topic` and `shared` value.
  void attend(std::string_view topic, std::uint64_t shared = 0, std::int64_t own = 0) {
    if (const auto missing = call({State::present, hash_bytes(topic) ^ shared, own})) {
      throw KnownFailure(*this, *missing, cause_.data());
    }
    for (int rank = 1; rank < size(); ++rank) {
      if (answers_[rank].signature == answers_[0].signature) continue;
      throw KnownFailure(
          *this, rank,
          "it disagrees with rank 0 about " + std::string(topic) + ", or made another call");
    }
  }

  /// The `own` value that a rank gave to the last `attend`.
  [[nodiscard]] std::int64_t value_of(int rank) const { return answers_[rank].value; }

  /// Tells the others, and returns what they will throw.
  [[nodiscard]] KnownFailure fail(std::string_view cause) {
    return {*this, call({State::failed}, cause).value_or(rank_), cause_.data()};
  }

  /// The last call. It waits for the others to leave too, or to learn that this rank has.
  void leave() noexcept {
    call({State::left}, "it has left, and makes no more calls");
    MPI_Comm_free(&communicator_);
  }

 private:
  enum class State : std::int64_t { present, failed, left };  // NOLINT(*-enum-size): no padding

  struct Answer {
    State state = State::present;
    std::uint64_t signature = 0;
    std::int64_t value = 0;
  };

  /// Returns the lowest rank that is not present, whose cause is then in `cause_`.
  std::optional<int> call(const Answer& answer, std::string_view cause = {}) noexcept {
    const auto has_left = [](const Answer& other) { return other.state == State::left; };
    const bool closed = std::ranges::any_of(answers_, has_left);  // then the last news stands
    if (!closed) {
      MPI_Allgather(&answer, sizeof(Answer), MPI_BYTE, answers_.data(), sizeof(Answer), MPI_BYTE,
                    communicator_);
    }
    auto missing = std::ranges::find(answers_, State::failed, &Answer::state);
    if (missing == answers_.end()) missing = std::ranges::find_if(answers_, has_left);
    if (missing == answers_.end()) return std::nullopt;

    const int rank = static_cast<int>(missing - answers_.begin());
    if (!closed) {
      cause_[cause.copy(cause_.data(), cause_.size() - 1)] = '\0';
      MPI_Bcast(cause_.data(), static_cast<int>(cause_.size()), MPI_CHAR, rank, communicator_);
    }
    return rank;
  }

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  std::vector<Answer> answers_;
  std::array<char, 2048> cause_{};  // fixed, because the cause may be a lack of memory
};

}  // namespace semspace::detail
