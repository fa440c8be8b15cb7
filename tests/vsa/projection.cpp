#include <cmath>
#include <numbers>

#include <semspace/vsa/projection.hpp>
#include <semspace/vsa/record.hpp>
#include <semspace/vsa/sequence.hpp>

#include "vsa/support.hpp"

TEMPLATE_TEST_CASE("Projection turns an angle t into a cosine of 1 - 2t / pi", "", float, double) {
  constexpr int count = 300;
  const auto angle = [](int label) { return std::numbers::pi * label / count; };
  ss::DenseValues<TestType> values = ss::DenseValues<TestType>::Zero(count + 1, 5);
  for (int label = 0; label < count; ++label) {
    const double length = label % 2 == 0 ? 1e-15 : 1e15;
    values(label, 1) = static_cast<TestType>(length * std::cos(angle(label)));
    values(label, 4) = static_cast<TestType>(length * std::sin(angle(label)));
  }
  const ss::Embedding<int, TestType> fan(ss::LabelIndex<int>::numbered(count + 1), values);
  for_each_instruction_set([&] {
    const auto memory = ss::to_item_memory(fan, {.dimensions = 10'001, .threads = 3});
    CHECK(memory.labels().shares_with(fan.labels()));
    for (const int label : {1, 40, 150, 299}) {
      CHECK(ss::cosine(memory[0], memory[label]) ==
            Approx(1 - 2 * angle(label) / std::numbers::pi).margin(0.04));
    }
    CHECK(std::abs(ss::cosine(memory[count], ss::Hypervector(10'001))) < 0.04);
    CHECK_FALSE(memory.nearest(memory[count], 2)[1].significant);
    CHECK(ss::to_item_memory(fan, {.dimensions = 10'001, .threads = 1})[299] == memory[299]);
  });
}

TEST_CASE("A record of projected words answers to a near-synonym of its key") {
  ss::DenseValues<float> values(4, 3);
  values << 1, 0, 0, 0.9F, 0.3F, 0, 0, 1, 0, 0, 0, 1;
  const ss::Embedding<> words({"money", "currency", "capital", "banana"}, values);
  ss::ItemMemory<> keys = ss::to_item_memory(words);
  const auto fillers = named_memory({"peso", "Mexico City"}, 10'000, 1);
  const auto mexico =
      ss::encode_record(keys, fillers, {{"money", "peso"}, {"capital", "Mexico City"}});
  CHECK(ss::read_field(keys, fillers, mexico, "currency").value().label == "peso");
  CHECK_FALSE(ss::read_field(keys, fillers, mexico, "banana"));

  const std::vector<std::string> sentence{"currency", "money", "money", "capital"};
  CHECK(ss::decode_sequence(keys, ss::encode_sequence(keys, sentence)) == sentence);
  keys.add("new");
  CHECK(words.size() == 4);
}
