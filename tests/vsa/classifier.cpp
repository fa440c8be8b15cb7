#include <semspace/vsa/classifier.hpp>
#include <semspace/vsa/level_encoder.hpp>

#include "vsa/support.hpp"

TEST_CASE("A class is the sum of its samples, and can forget one") {
  const auto v = numbered_memory(9, 2000);
  ss::Classifier<> classifier(2000);
  CHECK_THROWS_WITH(classifier.classify(v[0]), mentions("no classes"));
  classifier.learn("x", v[0]);
  classifier.learn("y", v[1] + v[2], 3);
  classifier.learn("x", v[3]);
  CHECK(classifier.prototypes() == std::vector{v[0] + v[3], 3 * (v[1] + v[2])});
  CHECK(classifier.classify(v[3]).value().label == "x");
  CHECK(classifier.classify(v[2]).value().score == Approx(ss::cosine(v[2], v[1] + v[2])));
  CHECK(labels_of(classifier.nearest(v[2], 5)) == std::vector<std::string>{"y", "x"});

  const ss::Classifier<> rebuilt(2000, classifier.labels(), classifier.prototypes());
  CHECK(rebuilt.classify(v[2]) == classifier.classify(v[2]));
  classifier.learn("x", v[3], -1);
  CHECK_FALSE(classifier.classify(v[3]));
  CHECK_THROWS_AS(classifier.learn("z", ss::Hypervector(10)), ss::InvalidArgument);
  CHECK(classifier.labels().size() == 2);
  CHECK_THROWS_AS(ss::Classifier<>(2000, {"x"}, {}), ss::InvalidArgument);
}

template <class Weight>
concept LearnsWithWeight = requires(ss::Classifier<> classifier, ss::Bundle sample, Weight weight) {
  classifier.learn("x", sample, weight);
};

TEST_CASE("A sample's weight is never narrowed") {
  STATIC_REQUIRE_FALSE(LearnsWithWeight<double>);
  constexpr std::int64_t weight = 1LL << 32;
  const ss::Hypervector sample(100);
  ss::Classifier<> classifier(100);
  classifier.learn("x", sample, weight);
  CHECK(classifier.prototypes().at(0) == weight * sample);
}

TEST_CASE("A classifier rejects strangers, weak matches and close calls") {
  const auto v = numbered_memory(9, 10'000);
  ss::Classifier<int> classifier(10'000);
  for (const int label : {0, 1}) classifier.learn(label, v[label]);
  CHECK_FALSE(classifier.classify(v[5]));
  CHECK_FALSE(classifier.classify(ss::Bundle(10'000)));
  CHECK(classifier.classify(v[0] + v[5]));
  CHECK_FALSE(classifier.classify(v[0] + v[5], {.min_score = 0.8}));
  CHECK(classifier.classify(v[0] + v[1]).value().label == 0);
  CHECK_FALSE(classifier.classify(v[0] + v[1], {.min_margin = 0.01}));
}

TEST_CASE("Retraining moves a boundary that the class means put in the wrong place") {
  const ss::LevelEncoder encoder(4000, {.high = 100});
  const auto truth = [](int value) { return value < 10 ? 0 : 1; };
  ss::Classifier<int> classifier(4000);
  const auto errors = [&] {
    int count = 0;
    for (int value = 0; value <= 100; ++value)
      if (classifier.nearest(encoder.encode(value), 1)[0].label != truth(value)) ++count;
    return count;
  };
  for (int value = 0; value <= 100; ++value) classifier.learn(truth(value), encoder.encode(value));
  CHECK(errors() > 10);
  bool changed = true;
  for (int pass = 0; pass < 200 && changed; ++pass) {
    changed = false;
    for (int i = 0; i <= 100; ++i) {
      const int value = i * 37 % 101;
      changed = classifier.retrain(truth(value), encoder.encode(value)) || changed;
    }
  }
  CHECK(errors() == 0);
  CHECK(classifier.retrain(2, encoder.encode(50)));
  CHECK(classifier.labels().contains(2));
}

TEST_CASE("A classifier may be given its own prototypes and labels") {
  const auto v = numbered_memory(2, 1000);
  ss::Classifier<> classifier(1000);
  classifier.learn("a", v[0]);
  for (const char* label : {"b", "c", "d", "e"})
    classifier.learn(label, classifier.prototypes()[0]);
  CHECK(classifier.prototypes() == std::vector<ss::Bundle>(5, v[0]));
  classifier.learn(classifier.labels()[0], classifier.prototypes()[0], 2);
  CHECK(classifier.prototypes()[0] == 3 * v[0]);

  ss::Classifier<> two(1000, {"a", "b"}, {v[0], v[1]});
  CHECK(two.retrain("a", two.prototypes()[0], {.margin = 2}));
  CHECK(two.prototypes() == std::vector{2 * v[0], v[1] - v[0]});
}

TEST_CASE("A sample that overflows adds no class") {
  ss::Classifier<> classifier(2);
  CHECK_THROWS_AS(classifier.learn("a", ss::Bundle(Integers{1LL << 60, 0}), 99), ss::LimitExceeded);
  CHECK(classifier.labels().empty());
  CHECK(classifier.prototypes().empty());
}

TEST_CASE("Classes are searched with a filter, and in batches") {
  const auto v = numbered_memory(3, 1000);
  const ss::Classifier<int> classifier(1000, v.labels(), {v[0], v[1], v[2]});
  const std::vector samples{3 * v[0] + v[1], 3 * v[2] + v[1]};
  CHECK(classifier.nearest_each(samples) ==
        std::vector{classifier.nearest(samples[0]), classifier.nearest(samples[1])});
  const auto others = classifier.nearest(samples[0], 5, {.filter = [](int c) { return c != 0; }});
  CHECK(labels_of(others) == std::vector{1, 2});
}
