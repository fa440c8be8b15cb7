#include <bit>
#include <cmath>
#include <numbers>

#include <semspace/vsa/projection.hpp>
#include <semspace/vsa/projection_encoder.hpp>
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

TEST_CASE("The fast Hadamard transform equals its matrix, on every instruction set") {
  ss::Random random(1);
  for (const unsigned size : {64U, 256U}) {
    std::vector<float> values(size);
    std::vector<float> signs(2 * size);
    for (float& value : values) value = static_cast<float>(random.below(100));
    for (float& sign : signs) sign = static_cast<float>(2 * random.below(2) - 1);
    std::vector<float> expected(signs.size());
    for (unsigned i = 0; i < signs.size(); ++i) {
      for (unsigned j = 0; j < size; ++j) {
        const float entry = std::popcount(i & j) % 2 == 0 ? 1 : -1;
        expected[i] += entry * signs[i / size * size + j] * values[j];
      }
    }
    for_each_instruction_set([&] {
      std::vector<float> found(signs.size());
      ss::detail::signed_hadamard(values, signs, found.data());
      CHECK(found == expected);
    });
  }
}

TEST_CASE("The cosine of two encoded vectors is a function of their distance alone") {
  // The autocorrelation of a square wave, averaged over normal frequencies.
  const auto kernel = [](double widths) {
    double sum = 0;
    for (int k = 1; k < 999; k += 2) sum += std::exp(-k * k * widths * widths / 2) / (k * k);
    return 8 * sum / (std::numbers::pi * std::numbers::pi);
  };
  ss::Random random(2);
  for (const int inputs : {1, 5, 64, 700, 3000}) {
    const ss::ProjectionEncoder encoder(10'001, inputs, {.width = 3});
    const Eigen::VectorXd start =
        Eigen::VectorXd::NullaryExpr(inputs, [&] { return random.normal(); });
    const ss::Hypervector code = encoder.encode(start);
    for_each_instruction_set([&] { CHECK(encoder.encode(start) == code); });
    for (const Eigen::VectorXd& direction :
         {start.normalized().eval(), Eigen::VectorXd::Unit(inputs, inputs - 1).eval()}) {
      for (const double widths : {0.1, 1.0, 2.0, 50.0}) {
        CAPTURE(inputs, widths);
        CHECK(ss::cosine(code, encoder.encode(start + 3 * widths * direction)) ==
              Approx(kernel(widths)).margin(0.04));
      }
    }
  }
}

TEST_CASE("A projection encoder refuses what it cannot encode") {
  const ss::ProjectionEncoder encoder(100, 2);
  CHECK_THROWS_WITH(encoder.encode({1}), mentions("expected 2 values"));
  CHECK_THROWS_WITH(encoder.encode({1, NAN}), mentions("value 1 is nan"));
  CHECK_THROWS_WITH(encoder.encode({1.7e9, 0}), mentions("subtract the mean"));
  CHECK_THROWS_WITH(ss::ProjectionEncoder(100, 2, {.width = 0}), mentions("width"));
  CHECK_THROWS_WITH(ss::ProjectionEncoder(100, 0), mentions("inputs"));
}
