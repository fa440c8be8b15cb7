#include <concepts>
#include <cstdlib>

#include <sys/wait.h>
#include <unistd.h>

#include <semspace/svd/svd.hpp>

#include "threads/models.hpp"

namespace {

template <std::predicate Check>
bool holds_in_a_child_process(const Check& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // a hang then fails the test
    std::_Exit(check() ? 0 : 1);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

// Hidden, because the sanitizers do not support new threads after a fork.
TEST_CASE("A child process gives its parent's answers, and so does a grandchild", "[.fork]") {
  const auto vectors = scattered_vectors(50'000, 100);
  const auto a = scattered_matrix(3'000, 100'000);
  const auto nearest = vectors.nearest(1, 10, {.threads = 3});
  const auto values = ss::svd(a, 30, {.threads = 3}).s;
  const auto same_answers = [&] {
    return vectors.nearest(1, 10, {.threads = 3}) == nearest &&
           ss::svd(a, 30, {.threads = 3}).s == values;
  };
  CHECK(holds_in_a_child_process(
      [&] { return same_answers() && holds_in_a_child_process(same_answers); }));
  CHECK(same_answers());
}
