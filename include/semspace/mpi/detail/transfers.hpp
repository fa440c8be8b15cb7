#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <mpi.h>

#include <semspace/core/types.hpp>
#include <semspace/mpi/detail/roll_call.hpp>
#include <semspace/mpi/ranks.hpp>

// Moves arrays between ranks. Every rank makes each call, inside `Ranks::together`.

namespace semspace::detail::transfer {

/// MPI counts in `int`, so longer arrays go in pieces.
inline constexpr std::size_t piece_bytes = std::size_t{1} << 30U;

/// In place of a rank, where there is nothing to send or to receive.
inline constexpr int nobody = MPI_PROC_NULL;

template <class Range>
concept PlainArray = std::ranges::contiguous_range<Range> &&
                     std::is_trivially_copyable_v<std::ranges::range_value_t<Range>>;

/// The elements of a dense Eigen matrix or array.
template <class Dense>
auto elements(Dense& dense) {
  return std::span(dense.data(), static_cast<std::size_t>(dense.size()));
}

template <class T>
std::span<T> take_front(std::span<T>& rest, std::size_t count) noexcept {
  const std::span<T> front = rest.first(std::min(rest.size(), count));
  rest = rest.subspan(front.size());
  return front;
}

template <class T>
std::span<T> take_piece(std::span<T>& rest) noexcept {
  return take_front(rest, piece_bytes / sizeof(T));
}

/// Involves two ranks alone, so the caller holds the roll call.
inline void send_and_receive(const RollCall& roll, std::span<const std::byte> out, int to,
                             std::span<std::byte> in, int from) noexcept {
  while (!out.empty() || !in.empty()) {
    const auto sent = take_piece(out);
    const auto received = take_piece(in);
    MPI_Sendrecv(sent.data(), static_cast<int>(sent.size()), MPI_BYTE, sent.empty() ? nobody : to,
                 0, received.data(), static_cast<int>(received.size()), MPI_BYTE,
                 received.empty() ? nobody : from, 0, roll.communicator(), MPI_STATUS_IGNORE);
  }
}

/// `what` is named in the error.
inline void require_same(mpi::Ranks& ranks, std::string_view what, std::uint64_t fingerprint) {
  roll_call_of(ranks).attend(what, fingerprint);
}

/// Each rank's number, on every rank.
inline std::vector<Index> from_each(mpi::Ranks& ranks, Index own) {
  RollCall& roll = roll_call_of(ranks);
  roll.attend("a count", 0, own);
  std::vector<Index> all(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank) all[rank] = roll.value_of(rank);
  return all;
}

inline Index total(mpi::Ranks& ranks, Index own) {
  const std::vector<Index> all = from_each(ranks, own);
  return std::reduce(all.begin(), all.end());
}

/// Overwrites `values` with rank 0's, which are as many.
template <class T>
void broadcast(mpi::Ranks& ranks, std::span<T> values) {
  RollCall& roll = roll_call_of(ranks);
  roll.attend("the size of a broadcast", values.size_bytes());
  for (std::span<std::byte> rest = std::as_writable_bytes(values); !rest.empty();) {
    const auto piece = take_piece(rest);
    MPI_Bcast(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, 0, roll.communicator());
  }
}

/// Rank 0's vector or string, on every rank.
template <PlainArray Array>
Array from_first(mpi::Ranks& ranks, Array values) {
  values.resize(from_each(ranks, std::ssize(values)).front());
  broadcast(ranks, std::span(values));
  return values;
}

/// Adds the other ranks' values to rank 0's.
template <Real T>
void sum_on_first(mpi::Ranks& ranks, std::span<T> values) {
  RollCall& roll = roll_call_of(ranks);
  roll.attend("the size of a sum", values.size_bytes());
  while (!values.empty()) {
    const std::span<T> piece = take_piece(values);
    const bool first = ranks.rank() == 0;
    MPI_Reduce(first ? MPI_IN_PLACE : piece.data(), first ? piece.data() : nullptr,
               static_cast<int>(piece.size()), std::same_as<T, float> ? MPI_FLOAT : MPI_DOUBLE,
               MPI_SUM, 0, roll.communicator());
  }
}

/// Sends `out` to one rank while it fills `in`, which has the right size, from another.
template <class T>
void pass(mpi::Ranks& ranks, std::span<const T> out, int to, std::span<T> in, int from) {
  RollCall& roll = roll_call_of(ranks);
  roll.attend("an exchange");
  send_and_receive(roll, std::as_bytes(out), to, std::as_writable_bytes(in), from);
}

/// The same for a vector or string whose size the receiver does not know.
template <PlainArray Array>
Array pass(mpi::Ranks& ranks, const Array& out, int to, int from) {
  const std::vector<Index> sizes = from_each(ranks, std::ssize(out));
  Array in;
  if (from != nobody) in.resize(sizes[from]);
  pass<typename Array::value_type>(ranks, out, to, in, from);
  return in;
}

/// Fills `all` on rank 0 with each rank's `own` in turn.
template <class T>
void gather(mpi::Ranks& ranks, std::span<const T> own, std::span<T> all) {
  RollCall& roll = roll_call_of(ranks);
  roll.attend("a gather", 0, std::ssize(own));
  if (ranks.rank() != 0) return send_and_receive(roll, std::as_bytes(own), 0, {}, nobody);
  std::ranges::copy(own, take_front(all, own.size()).begin());
  for (int rank = 1; rank < ranks.size(); ++rank) {
    const auto part = take_front(all, roll.value_of(rank));
    send_and_receive(roll, {}, nobody, std::as_writable_bytes(part), rank);
  }
}

/// The same into a new vector or string, which is empty on the other ranks.
template <PlainArray Array>
Array gather(mpi::Ranks& ranks, const Array& own) {
  const Index size = total(ranks, std::ssize(own));
  Array all;
  if (ranks.rank() == 0) all.resize(size);
  gather<typename Array::value_type>(ranks, own, all);
  return all;
}

/// The reverse of `gather`.
template <class T>
void scatter(mpi::Ranks& ranks, std::span<const T> all, std::span<T> own) {
  RollCall& roll = roll_call_of(ranks);
  roll.attend("a scatter", 0, std::ssize(own));
  if (ranks.rank() != 0) return send_and_receive(roll, {}, nobody, std::as_writable_bytes(own), 0);
  std::ranges::copy(take_front(all, own.size()), own.begin());
  for (int rank = 1; rank < ranks.size(); ++rank) {
    send_and_receive(roll, std::as_bytes(take_front(all, roll.value_of(rank))), rank, {}, nobody);
  }
}

}  // namespace semspace::detail::transfer
