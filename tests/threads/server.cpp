#include <atomic>
#include <concepts>
#include <filesystem>
#include <iterator>
#include <thread>
#include <tuple>
#include <vector>

#include <semspace/matrix/product.hpp>
#include <semspace/poincare/train.hpp>
#include <semspace/reasoning/fit.hpp>
#include <semspace/svd/fold.hpp>

#include "threads/models.hpp"

namespace {

/// Three threads each take a copy of `model` and ask about it, while this one grows another copy.
/// As they end they let go of what it shares, so it passes from copying to growing in place.
template <class Model, std::invocable<const Model&, int> Ask, std::invocable<Model&, int> Grow>
void serve_while_growing(Model model, const Model& twin, const Ask& ask, const Grow& grow) {
  constexpr int questions = 30;
  std::vector<std::vector<decltype(ask(model, 0))>> answers(3);
  {
    std::vector<std::jthread> servers;
    servers.reserve(answers.size());
    for (auto& own : answers) {
      servers.emplace_back([&own, &ask, served = model] {
        for (int i = 0; i < questions; ++i) own.push_back(ask(served, i));
      });
    }
    for (int step = 0; step < 5; ++step) grow(model, step);
  }
  for (int i = 0; i < questions; ++i) {
    const auto expected = ask(twin, i);
    for (const auto& own : answers) CHECK((own[i] == expected));
  }
}

}  // namespace

TEST_CASE("Vectors are served while a copy grows") {
  serve_while_growing(
      scattered_vectors(5'000, 40), scattered_vectors(5'000, 40),
      [](const ss::Embedding<int>& vectors, int label) { return vectors.nearest(label); },
      [](ss::Embedding<int>& vectors, int step) {
        vectors.add(-1 - step, vectors.vector(step));
        CHECK(vectors.nearest(step)[0].label == -1 - step);
      });
}

TEST_CASE("An item memory is served while a copy grows") {
  serve_while_growing(
      counted_items(3'000), counted_items(3'000),
      [](const ss::ItemMemory<int>& memory, int label) {
        return labels_of(memory.nearest(memory.permute(memory[label], label % 3), 5));
      },
      [](ss::ItemMemory<int>& memory, int step) {
        CHECK(memory.winner(memory.add(-1 - step)).label == -1 - step);
      });
}

TEST_CASE("Predictions are served while rows are folded into a copy") {
  const auto a = scattered_matrix(400, 4'000);
  using Factors = ss::Svd<int, int>;
  serve_while_growing(
      ss::svd(a, 8), ss::svd(a, 8),
      [](const Factors& f, int label) { return ss::reconstruct(f).row(label).top(5); },
      [](Factors& f, int step) {
        ss::SparseMatrixBuilder<int> row;
        row.add(-1 - step, step, 1);
        f = ss::with_rows(f, std::move(row).build());
      });
}

TEST_CASE("A Poincare ball is served while a copy is updated") {
  using Ball = ss::PoincareEmbedding<int>;
  const auto train = [] { return ss::embed_poincare(ternary_tree(500), {.epochs = 3}); };
  serve_while_growing(
      train(), train(), [](const Ball& ball, int label) { return ball.nearest(label, 5); },
      [](Ball& ball, int step) {
        ball = ss::update_poincare(ball, ternary_tree(500 + step), ternary_tree(501 + step));
      });
}

TEST_CASE("A model grows in place once the thread that shared it has let go") {
  auto vectors = scattered_vectors(100, 8);
  std::atomic<bool> released = false;
  double cosine = 0;
  std::jthread reader([&, shared = vectors]() mutable {
    cosine = shared.similarity(1, 2);
    shared = {};
    released.store(true, std::memory_order_relaxed);  // orders nothing: the library must
  });
  while (!released.load(std::memory_order_relaxed)) std::this_thread::yield();
  for (int label = 100; label < 300; ++label) vectors.add(label, vectors.vector(1));
  reader.join();
  CHECK(vectors.similarity(299, 2) == cosine);
}

#ifdef __linux__
// Hidden, so that CTest can run it in a process in which nothing else has started a thread.
TEST_CASE("Small queries start no threads", "[.alone]") {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto before = threads();

  const auto vectors = scattered_vectors(1'000, 50);
  for (int label = 0; label < 3; ++label) CHECK(vectors.nearest(label).size() == 10);
  std::ignore = vectors.analogy(1, 2, 3);
  std::ignore = vectors.rank(1, 2);
  CHECK(threads() == before);

  const auto memory = counted_items(500);
  CHECK(memory.winner(memory[7] + memory[7] + memory[8]).label == 7);
  CHECK(threads() == before);

  const auto a = scattered_matrix(200, 2'000);
  const auto space = ss::analogy_space(a, {.axes = 10}, {.threads = 1});
  std::ignore = space.predict(1).top(10);
  std::ignore = space.neighbours(1).top(10);
  std::ignore = space.explain(1, 2);
  std::ignore = a * a.row(1);
  std::ignore = ss::fold_rows(space.factors(), a);
  CHECK(threads() == before);

  const auto ball = ss::embed_poincare(ternary_tree(1'000), {.epochs = 1, .threads = 1});
  std::ignore = ball.nearest(1, 10);
  std::ignore = ball.distances(1);
  std::ignore = ball.likely_ancestors(9, 3);
  CHECK(threads() == before);

#ifndef SEMSPACE_NO_THREADS
  std::ignore = scattered_vectors(50'000, 50).nearest(1, 10, {.threads = 2});
  CHECK(threads() > before);
#endif
}
#endif
