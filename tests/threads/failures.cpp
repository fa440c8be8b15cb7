#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>

#include <semspace/poincare/train.hpp>
#include <semspace/reasoning/held_out_ranks.hpp>
#include <semspace/space/views.hpp>
#include <semspace/svd/svd.hpp>
#include <semspace/text/word_vectors.hpp>

#include "threads/models.hpp"

namespace {

/// Derives from nothing, so only passing on the very exception delivers it.
struct Interruption {
  int call;
};

}  // namespace

TEST_CASE("A stop or an exception from a callback ends threaded work, and reaches the caller") {
  using Callback = const ss::ProgressCallback&;
  const auto a = scattered_matrix(3'000, 100'000);
  const auto f = ss::svd(a, 8);
  const auto lines = scattered_lines(20'000);
  const auto corpus = ss::make_corpus(lines);
  const auto vectors = scattered_vectors(3'000, 30);
  const std::map<std::string, std::function<void(Callback)>> jobs{
      {"svd", [&](Callback on) { ss::svd(a, 20, {.threads = 3, .progress = on}); }},
      {"counts", [&](Callback on) { ss::cooccurrence(corpus, {.threads = 3, .progress = on}); }},
      {"words", [&](Callback on) { ss::word_vectors(corpus, {.threads = 3, .progress = on}); }},
      {"search",
       [&](Callback on) { std::ignore = vectors.nearest_all(3, {.threads = 3, .progress = on}); }},
      {"held out", [&](Callback on) {
         ss::rank_held_out(ss::reconstruct(f), a, scattered_matrix(3'000, 10),
                           {.threads = 3, .progress = on});
       }}};

  for (const auto& [name, job] : jobs) {
    INFO(name);
    const auto caller = std::this_thread::get_id();
    int calls = 0;
    CHECK_THROWS_AS(job([&](const ss::Progress&) {
                      return ++calls < 2 && std::this_thread::get_id() == caller;
                    }),
                    ss::Stopped);
    CHECK(calls == 2);
    CHECK_THROWS_AS(
        job([&](const ss::Progress&) { return ++calls < 4 ? true : throw Interruption{calls}; }),
        Interruption);
    CHECK(calls == 4);
  }
}

TEST_CASE("A threaded trainer stops with its points so far, or passes on an exception") {
  const auto tree = ternary_tree(5'000);
  int epochs = 0;
  ss::PoincareOptions options{.threads = 3};
  options.progress = [&](const ss::Progress&) { return ++epochs < 2; };
  CHECK(ss::embed_poincare(tree, options).values().allFinite());
  CHECK(epochs == 2);
  options.progress = [](const ss::Progress&) -> bool { throw Interruption{1}; };
  CHECK_THROWS_AS(ss::embed_poincare(tree, options), Interruption);
}

TEST_CASE("What a tokenizer throws on a worker thread reaches the caller") {
  const auto caller = std::this_thread::get_id();
  std::atomic<int> lines = 0;
  const auto fail_elsewhere = [&](std::string_view line, const ss::TokenSink& emit) {
    // The count ends a build that has no other threads.
    if (std::this_thread::get_id() != caller || ++lines == 49'000) throw Interruption{lines};
    emit(line);
  };
  const auto corpus = ss::make_corpus(scattered_lines(50'000), fail_elsewhere);
  CHECK_THROWS_AS(ss::cooccurrence(corpus, {.threads = 3}), Interruption);
}
