#pragma once

#include <string>
#include <string_view>

#include <semspace/core/error.hpp>

namespace semspace::mpi {

/// What every rank throws when one cannot go on, reported as `rank 2: cause`. It has one type
/// everywhere, so that all ranks take the same handler. On a rank where an exception was the cause,
/// `std::rethrow_if_nested` throws that.
class RankFailed : public Error {
 public:
  RankFailed(int rank, std::string_view cause)
      : Error("rank " + std::to_string(rank) + ": " + std::string(cause)), rank_(rank) {}

  /// The lowest of the ranks that failed.
  [[nodiscard]] int rank() const noexcept { return rank_; }

 private:
  int rank_;
};

}  // namespace semspace::mpi
