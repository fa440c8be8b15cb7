#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <semspace/io/save/vsa.hpp>

#include "saving.hpp"

namespace {

TEST_CASE("Hypervectors and their memories answer the same after loading") {
  ss::ItemMemory<> memory(101, ~std::uint64_t{0});
  const auto a = memory.add("a");
  const auto b = memory.add("b");
  memory.add("own", a * b);
  check_saving("hypervector", a, [](const auto& v) { return v; });
  check_saving("bundle", a + b + a, [](const auto& v) { return v.components(); });
  check_saving("item_memory", memory, [&](ss::ItemMemory<> m) {
    const auto fresh = m.add("new");
    return std::tuple(fresh, m["own"], m.permute(a), m.winner(a + b + a).label);
  });
  ss::ItemMemory<> other(101);
  other.add("a");
  check_saving("resonator", ss::Resonator<>({other, memory}),
               [](const auto& r) { return r.codebooks().at(1)["own"]; });
}

TEST_CASE("Encoders, and a classifier with its encoder, answer the same after loading") {
  const ss::LevelEncoder hours(101, {.high = 24, .levels = 24, .circular = true, .seed = 3});
  check_saving("level_encoder", hours, [](const auto& e) { return e.encode(25); });
  check_saving("channel_encoder",
               ss::ChannelEncoder({hours, hours, ss::LevelEncoder(101, {.levels = 5})}, 4),
               [](const auto& e) { return e.encode({1, 13, 0.5}).components(); });

  const ss::LevelEncoder unit(101, {.levels = 5});
  check_saving("level_encoder_without_range", unit, [](const auto& e) { return e.options(); });
  const auto released = project_file("tests/io/saved/channel_encoder.semspace");
  CHECK(ss::load<ss::ChannelEncoder>(released).channels().at(2).level(7) == 4);

  ss::ItemMemory<int> digits(101, 5);
  for (const int digit : {0, 1, 2}) digits.add(digit);
  const ss::NgramEncoder<int> pairs(digits, 2);
  ss::Classifier<> direction(101);
  direction.learn("up", pairs.encode({0, 1, 2}));
  direction.learn("down", pairs.encode({2, 1, 0}));
  check_saving("encoder_and_classifier", std::tuple(pairs, direction), [](const auto& both) {
    const auto& [encoder, classifier] = both;
    const auto match = classifier.classify(encoder.encode({1, 2})).value();
    return std::tuple(match.label, match.score);
  });
}

TEST_CASE("A table classifier answers, rejects and goes on learning the same after loading") {
  check_saving("projection_encoder", ss::ProjectionEncoder(101, 2, {.width = 3, .seed = 4}),
               [](const auto& e) { return e.encode({1, -2}); });

  Eigen::Matrix<double, 6, 2> rows;
  rows << 0, 1, 1, 0, 1, 2, 8, 9, 9, 7, 7, 7;
  const std::vector<std::string> sizes{"small", "small", "small", "large", "large", "large"};
  check_saving("table_classifier", ss::table_classifier(rows, sizes, {.dimensions = 1001}),
               [](ss::TableClassifier<> c) {
                 const bool knew = c.classify({900, 0}).has_value();
                 c.learn("wide", {900, 0});
                 return std::tuple(knew, c.classify({900, 0}).value().label,
                                   c.classify({1, 1}).value().label,
                                   c.classify({8, 8}).value().label);
               });
}

}  // namespace
