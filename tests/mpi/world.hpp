#pragma once

// Every rank runs every test, and works out the single-process answer for itself.

#include <string>

#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>

#include "support/test.hpp"

/// MPI starts only once, so the tests share these.
inline ss::mpi::Ranks& world() {
  static ss::mpi::Ranks ranks;
  return ranks;
}

inline int last_rank() { return world().size() - 1; }
inline bool is_last_rank() { return world().rank() == last_rank(); }

/// For `CHECK_THROWS_WITH`: the last rank failed for this cause.
inline auto blames_last_rank(const std::string& cause) {
  const std::string blame = "rank " + std::to_string(last_rank()) + ": ";
  return Catch::Matchers::Predicate<std::string>(
      [=](const std::string& text) {
        return text.starts_with(blame) && mentions(cause).match(text);
      },
      blame + cause);
}

/// The rank that gets an item, if they are dealt out to all ranks but `idle`. A lone rank gets all.
inline int dealt_to(ss::Index item, int idle) {
  if (world().size() == 1) return 0;
  const auto rank = static_cast<int>(item % (world().size() - (idle >= 0 ? 1 : 0)));
  return idle >= 0 && rank >= idle ? rank + 1 : rank;
}

inline ss::Index sum_over_ranks(ss::Index own) { return ss::detail::transfer::total(world(), own); }
