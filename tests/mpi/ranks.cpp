#include <exception>
#include <stdexcept>
#include <string>
#include <thread>

#include <mpi.h>

#include <semspace/mpi/ranks.hpp>

#include "mpi/world.hpp"

TEST_CASE("An error on one rank is thrown on all, which can then go on") {
  const auto fail_on_last = [] {
    if (is_last_rank()) throw std::out_of_range("no such shelf");
    sum_over_ranks(1);  // the others are waiting in a transfer
  };
  try {
    world().together([&] { world().together(fail_on_last); });
    FAIL("nothing was thrown");
  } catch (const ss::mpi::RankFailed& error) {
    CHECK(error.rank() == last_rank());
    CHECK(error.what() == "rank " + std::to_string(last_rank()) + ": no such shelf");
    if (is_last_rank()) CHECK_THROWS_AS(std::rethrow_if_nested(error), std::out_of_range);
  }
  CHECK(world().together([] { return sum_over_ranks(1); }) == world().size());
}

TEST_CASE("Of several errors, every rank reports the lowest rank's") {
  const auto fail = [] {
    throw ss::Error(std::string(5000, static_cast<char>('a' + world().rank())));
  };
  CHECK_THROWS_WITH(world().together(fail), mentions("rank 0: aaa"));
}

TEST_CASE("Ranks that make different calls throw instead of waiting") {
  if (world().size() == 1) return;
  const auto diverge = [] {
    if (is_last_rank()) sum_over_ranks(1);
  };
  CHECK_THROWS_WITH(world().together(diverge), blames_last_rank("made another call"));
}

TEST_CASE("A rank that leaves early ends the others' calls") {
  const bool leaves = is_last_rank();
  ss::mpi::Ranks ranks;
  if (leaves) return;
  CHECK_THROWS_WITH(ranks.together([] {}), blames_last_rank("it has left"));
  CHECK_THROWS_WITH(ranks.together([] {}), blames_last_rank("it has left"));
}

TEST_CASE("Ranks can be a part of the job") {
  const int side = world().rank() % 2;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, side, 0, &half);
  ss::mpi::Ranks ranks(half);
  MPI_Comm_free(&half);
  CHECK(ranks.rank() == world().rank() / 2);
  CHECK(ss::detail::transfer::total(ranks, 1) == (world().size() + 1 - side) / 2);
}

TEST_CASE("An error in a part of the job reaches the whole") {
  ss::mpi::Ranks alone(MPI_COMM_SELF);
  const auto fail_on_last = [] {
    if (is_last_rank()) throw std::out_of_range("no such shelf");
  };
  CHECK_THROWS_WITH(world().together([&] { alone.together(fail_on_last); }),
                    blames_last_rank("no such shelf"));
  CHECK(world().together([] { return sum_over_ranks(1); }) == world().size());
}

TEST_CASE("Ranks are refused on a thread that MPI does not serve") {
  CHECK(world().allowed_threads(3) == 3);
  int level = 0;
  MPI_Query_thread(&level);
  if (level != MPI_THREAD_FUNNELED) return;
  std::thread([] {
    CHECK_THROWS_WITH(ss::mpi::Ranks(), mentions("the thread that started it"));
  }).join();
}

// CTest runs this alone, and wants the job to end with the message rather than hang.
TEST_CASE("An exception that passes the ranks ends the job", "[.escape]") {
  const ss::mpi::Ranks ranks;
  if (ranks.rank() == 1) throw std::runtime_error("the disk of rank 1 is full");
  MPI_Barrier(MPI_COMM_WORLD);
}
