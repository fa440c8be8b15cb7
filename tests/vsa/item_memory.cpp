#include <algorithm>
#include <cmath>
#include <sstream>

#include <semspace/vsa/item_memory.hpp>

#include "vsa/support.hpp"

namespace {

template <ss::AnyHypervector Query>
void check_against_every_cosine(const ss::ItemMemory<int>& memory,
                                const std::vector<Query>& queries, int threads) {
  const auto found = memory.nearest(queries, 5, {.threads = threads});
  for (std::size_t q = 0; q < queries.size(); ++q) {
    ss::Ranking<int> expected;
    for (const int label : memory.labels())
      expected.push_back({label, ss::cosine(queries[q], memory[label])});
    std::ranges::sort(expected, {}, [](const auto& e) { return std::pair(-e.score, e.label); });
    expected.resize(std::min<std::size_t>(5, expected.size()));
    REQUIRE(labels_of(found[q]) == labels_of(expected));
    REQUIRE(found[q].back().score == expected.back().score);
  }
}

}  // namespace

TEST_CASE("The dollar of Mexico is the peso, for 100 seeds out of 100") {
  for (int seed = 0; seed < 100; ++seed) {
    ss::ItemMemory<std::string> memory(10'000, seed);
    const auto name = memory.add("name");
    const auto capital = memory.add("capital");
    const auto money = memory.add("money");
    const auto usa = name * memory.add("USA") + capital * memory.add("Washington") +
                     money * memory.add("dollar");
    const auto mexico = name * memory.add("Mexico") + capital * memory.add("Mexico City") +
                        money * memory.add("peso");
    REQUIRE(memory.winner(memory["dollar"] * (usa * mexico)).label == "peso");
    REQUIRE(memory.unpermute(memory.permute(usa)) == usa);
  }
}

TEST_CASE("A vector depends on its label and seed alone") {
  const auto memory = named_memory({"a", "b", "c"}, 1001, 1);
  auto reordered = named_memory({"c", "a"}, 1001, 1);
  CHECK(reordered["a"] == memory["a"]);
  CHECK(reordered.add("c") == memory["c"]);
  CHECK(reordered.size() == 2);
  CHECK(named_memory({"a"}, 1001, 2)["a"] != memory["a"]);
  CHECK(ss::ItemMemory<long>(100).add(7) == ss::ItemMemory<short>(100).add(7));

  // Codes that users have stored depend on these, on every machine and in every release.
  const ss::ItemMemory<> pinned = named_memory({"dollar"}, 64, 1);
  CHECK(pinned["dollar"].words()[0] == 0xce1e8e9ad3710924U);
  CHECK(pinned.permute(pinned["dollar"]).words()[0] == 0x1d11d2f5c8a89e1aU);
  CHECK(ss::sign(ss::Bundle(64)).words()[0] == 0x28f9feaebd831d6cU);
}

TEST_CASE("A memory stores your own vectors, and its copies are independent") {
  auto memory = named_memory({"a"}, 100);
  const ss::ItemMemory<> copy = memory;
  memory.add("not a", -memory["a"]);
  CHECK(copy.all_random());
  CHECK_FALSE(memory.all_random());
  CHECK(memory.add("not a") == -memory["a"]);
  CHECK_THROWS_WITH(memory.add("a", memory["not a"]), mentions("\"a\" already"));
  CHECK_THROWS_AS(memory.add("b", ss::Hypervector(99)), ss::InvalidArgument);
  memory.assign("a", ss::Hypervector(100));
  CHECK(memory["a"] == ss::Hypervector(100));
  CHECK(memory.size() == 2);
  CHECK(copy["a"] == -memory["not a"]);
  CHECK_THROWS_WITH(copy["not a"], mentions("not a"));
}

TEST_CASE("A memory is rebuilt from its parts") {
  const auto memory = named_memory({"a"}, 100, 9);
  const ss::Hypervector vector = memory["a"];
  const ss::ItemMemory<> rebuilt(100, memory.seed(), memory.labels(), vector.words());
  CHECK(rebuilt["a"] == vector);
  CHECK(rebuilt.all_random());
  CHECK(rebuilt.permute(vector) == memory.permute(vector));
  CHECK_THROWS_AS(ss::ItemMemory<>(100, 9, {"a", "b"}, vector.words()), ss::InvalidArgument);
}

TEST_CASE("Searches equal a sort of every cosine, on every instruction set") {
  ss::Random random(1);
  for_each_instruction_set([&] {
    for (const int dimensions : {10, 1001}) {
      for (const int size : {1, 3, 67, 700}) {
        CAPTURE(dimensions, size);
        const auto memory = numbered_memory(size, dimensions);
        check_against_every_cosine(memory, random_hypervectors(19, dimensions, random), 2);
        std::vector<ss::Bundle> sums;
        for (const int bound : {0, 1, 6, 999})
          sums.push_back(random_bundle(dimensions, bound, random));
        check_against_every_cosine(memory, sums, 1);
      }
    }
  });
}

TEST_CASE("Large searches equal it too, however threads share them") {
  ss::Random random(2);
  const auto memory = numbered_memory(9'000, 5'000);
  for (const int count : {1, 2, 13}) {
    auto queries = random_hypervectors(count, 5'000, random);
    queries[0] = ss::sign(memory[8'999] + memory[17] + memory[4'500]);
    check_against_every_cosine(memory, queries, 3);
    CHECK(memory.winners(queries)[0] == memory.winner(queries[0], {.threads = 1}));
  }
}

TEST_CASE("A match tells a member of a bundle from chance") {
  ss::Random random(3);
  const auto memory = numbered_memory(1000, 10'000);
  const auto matches = memory.nearest(memory[1] + memory[2] + memory[3] + memory[4], 5);
  CHECK(matches[0].score == Approx(0.5).margin(0.03));
  CHECK(matches[0].sigmas == Approx(100 * matches[0].score));
  CHECK(matches[3].significant);
  CHECK_FALSE(matches[4].significant);
  CHECK(memory.recognize(memory[5]) == memory.winner(memory[5]));
  CHECK_FALSE(memory.recognize(ss::Bundle(10'000)));

  const auto strangers = random_hypervectors(300, 10'000, random);
  const auto alarms = [&](double false_alarm) {
    return std::ranges::count(memory.winners(strangers, {.false_alarm = false_alarm}), true,
                              &ss::Match<int>::significant);
  };
  CHECK(alarms(ss::default_false_alarm) == 0);
  CHECK(alarms(0.5) > 0);
  CHECK(alarms(0.5) < 150);
}

TEST_CASE("Searches refuse what they cannot answer") {
  const ss::Hypervector query(100);
  CHECK_THROWS_WITH(ss::ItemMemory<>(100).winner(query), mentions("empty"));
  const auto memory = numbered_memory(3, 100);
  CHECK_THROWS_WITH(memory.winner(ss::Hypervector(99)), mentions("100 and 99"));
  CHECK_THROWS_WITH(memory.winner(query, {.false_alarm = 0}), mentions("false_alarm"));
  CHECK_THROWS_AS(memory.nearest(query, -1), ss::InvalidArgument);
  CHECK(memory.nearest(query, 0).empty());
  CHECK(memory.nearest(query, 10).size() == 3);
  CHECK(memory.winners(std::vector<ss::Bundle>()).empty());
}

TEST_CASE("A memory takes the options of every search, and its matches print") {
  const auto memory = numbered_memory(500, 1000);
  const ss::Bundle sum = 3 * memory[7] + 2 * memory[400] + memory[9];
  const ss::SearchOptions<int> odd{.filter = [](int label) { return label % 2 == 1; }};
  CHECK(labels_of(memory.nearest(sum, 2, odd)) == std::vector{7, 9});
  CHECK(labels_of(memory.nearest(sum, 9, {.min_score = 0.2, .max_score = 0.7})) ==
        std::vector{400, 9});
  CHECK(labels_of(memory.nearest(memory[7], 9, {.min_score = 1})) == std::vector{7});
  CHECK(memory.winner(memory[400] + memory[9], odd).label == 9);
  CHECK_FALSE(memory.recognize(memory[400], odd));
  CHECK_FALSE(memory.recognize(sum, {.min_score = 0.99}));
  CHECK_THROWS_WITH(memory.winner(sum, {.min_score = 0.99}), mentions("no item passes"));
  CHECK(memory.recognize(sum, {.false_alarm = 0.1}) == memory.winner(sum, {.threads = 1}));
  CHECK(memory.nearest(sum) == memory.nearest(sum, 10, {.threads = 1}));
  CHECK(memory.nearest(sum, 1) == memory.nearest(sum, 1, {.false_alarm = 0.1}));
  CHECK(memory.nearest_each(std::vector{sum, sum}, 2, odd)[1] == memory.nearest(sum, 2, odd));
  CHECK((std::ostringstream() << memory.nearest(memory[7], 1)).str() == "7  1\n");
}
