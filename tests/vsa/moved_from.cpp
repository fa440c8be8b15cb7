#include <sstream>
#include <utility>

#include <semspace/io/save/vsa.hpp>
#include <semspace/vsa/eigen.hpp>
#include <semspace/vsa/sequence.hpp>
#include <semspace/vsa/tree.hpp>

#include "vsa/support.hpp"

namespace {

/// Each use must throw, after a move into a new object and after one into an old object.
template <class T, class... Use>
void check_refused_after_move(const T& original, const Use&... uses) {
  std::vector objects(3, original);
  objects[2] = T(std::move(objects[0]));
  objects[2] = std::move(objects[1]);
  for (const int moved : {0, 1}) {
    const auto check = [&](const auto& use) {
      CHECK_THROWS_AS(use(objects[moved]), ss::InvalidArgument);
      CHECK_NOTHROW(use(objects[2]));
    };
    (check(uses), ...);
  }
}

}  // namespace

TEST_CASE("What has been moved from is empty or throws") {
  const auto memory = numbered_memory(3, 200);
  const ss::Hypervector a = memory[0];
  const auto save = [](auto& v) {
    std::ostringstream bytes;
    ss::save(bytes, v);
  };
  const auto sum = [](auto& v) { return v + v; };
  const auto cosine = [](auto& v) { return ss::cosine(v, v); };
  const auto sign = [](auto& v) { return ss::sign(v); };
  check_refused_after_move(a, save, sum, cosine, sign, [](auto& v) { return ss::to_eigen(v); });
  check_refused_after_move(a + a, save, sum, cosine, sign, [](auto& v) { return v * v; });
  check_refused_after_move(
      memory, save, [](auto& m) { return m.add(5); }, [&](auto& m) { return m.winner(a); },
      [&](auto& m) { return m.unpermute(a); }, [&](auto& m) { return m.permute(a); },
      [&](auto& m) { return ss::read_sequence(m, ss::encode_sequence(memory, {1}), 0); });
  const ss::LevelEncoder levels(200);
  check_refused_after_move(
      levels, save, [](auto& e) { return e.encode(0.5); }, [&](auto& e) { return e.decode(a); });
  check_refused_after_move(
      ss::ChannelEncoder(1, levels), save, [](auto& e) { return e.encode({0.5}); },
      [&](auto& e) { return e.decode(a); });
  check_refused_after_move(ss::ProjectionEncoder(200, 1), save,
                           [](auto& e) { return e.encode({0.5}); });
  check_refused_after_move(
      ss::table_classifier(Eigen::Vector2d(0, 1), std::vector{1, 2}, {.dimensions = 200}), save,
      [](auto& c) { return c.classify({0}); }, [](auto& c) { c.learn(1, {0}); },
      [](auto& c) { return c.nearest_each(Eigen::Vector2d(0, 1)); });
  check_refused_after_move(ss::NgramEncoder(memory, 2), save,
                           [](auto& e) { return e.encode({0, 1}); });
  check_refused_after_move(ss::Resonator<int>({memory}), save,
                           [&](auto& r) { return r.factorize(a); });
  check_refused_after_move(ss::Classifier<int>(200, {1}, {a}),
                           [&](auto& c) { return c.classify(a); });
  check_refused_after_move(
      ss::BinaryTree<int>(1, 2), [](auto& t) { return t.left(); },
      [&](auto& t) { return ss::encode_tree(memory, t); });
}
