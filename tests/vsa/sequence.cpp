#include <algorithm>

#include <semspace/vsa/sequence.hpp>

#include "vsa/support.hpp"

using Symbols = std::vector<std::string>;

TEST_CASE("Sequences come back exactly, with their length") {
  const auto memory = named_memory({"A", "B", "C"}, GENERATE(100, 1001, 10'000));
  for (const Symbols& words :
       {Symbols{}, Symbols{"A"}, Symbols{"A", "A", "A"}, Symbols{"A", "B", "A"}})
    CHECK(ss::decode_sequence(memory, ss::encode_sequence(memory, words)) == words);
  CHECK(ss::encode_sequence(memory, {"A", "B"}) ==
        ss::rotate(memory["A"] + ss::rotate(memory["B"])));
  CHECK_THROWS_AS(ss::encode_sequence(memory, {"D"}), ss::UnknownLabel);
}

TEST_CASE("1,000 dimensions hold 300 symbols of 27, or 160 of 256") {
  const auto [length, alphabet] = GENERATE(std::pair(300, 27), std::pair(160, 256));
  ss::Random random(1);
  int exact = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const auto memory = numbered_memory(alphabet, 1000, trial);
    const std::vector<int> symbols = random_symbols(length, alphabet, random);
    try {
      REQUIRE(ss::decode_sequence(memory, ss::encode_sequence(memory, symbols)) == symbols);
      ++exact;
    } catch (const ss::DecodeError& error) {
      UNSCOPED_INFO(error.what());
    }
  }
  CHECK(exact >= 95);
}

TEST_CASE("Repetitive sequences and text decode too, whatever the threads or instruction set") {
  ss::ItemMemory<char> memory(2000);
  for (const char letter : std::string("abcdefghijklmnopqrstuvwxyz ")) memory.add(letter);
  std::string text;
  for (int i = 0; i < 20; ++i) text += "to and fro ";
  for_each_instruction_set([&] {
    for (const std::string& original : {text, std::string(150, 'a')}) {
      const auto code = ss::encode_sequence(memory, original);
      for (const int threads : {1, 3})
        CHECK(
            std::ranges::equal(ss::decode_sequence(memory, code, {.threads = threads}), original));
    }
  });
  CHECK(ss::encode_sequence(memory, "to") == ss::encode_sequence(memory, {'t', 'o'}));
}

TEST_CASE("What is not exactly a decodable sequence is an error, never a wrong list") {
  ss::Random random(2);
  const auto memory = numbered_memory(27, 1000);
  for (const int length : {500, 1000, 5000}) {
    const auto code = ss::encode_sequence(memory, random_symbols(length, 27, random));
    CHECK_THROWS_AS(ss::decode_sequence(memory, code), ss::DecodeError);
  }
  const auto code = ss::encode_sequence(memory, {1, 2, 3});
  const auto stranger = ss::Hypervector::random(1000, random);
  CHECK_THROWS_WITH(ss::decode_sequence(memory, stranger), mentions("1000 dimensions"));
  CHECK_THROWS_AS(ss::decode_sequence(memory, code + stranger), ss::DecodeError);
  CHECK_THROWS_AS(ss::decode_sequence(memory, 2 * code), ss::DecodeError);
  CHECK_THROWS_AS(ss::decode_sequence(memory, ss::rotate(code)), ss::DecodeError);
  CHECK_THROWS_AS(ss::decode_sequence(numbered_memory(27, 1000, 1), code), ss::DecodeError);
  CHECK_THROWS_WITH(ss::decode_sequence(ss::ItemMemory<int>(1000), code), mentions("empty"));
  CHECK_THROWS_WITH(ss::decode_sequence(memory, ss::Bundle(999)), mentions("1000 and 999"));
}

TEST_CASE("A code that two sequences could share is an error") {
  auto memory = named_memory({"A", "B"}, 1000);
  memory.add("a", memory["A"]);
  CHECK_THROWS_WITH(ss::decode_sequence(memory, ss::encode_sequence(memory, {"B", "a"})),
                    mentions("same vector"));
  const auto tiny = numbered_memory(27, 10);
  CHECK_THROWS_WITH(ss::decode_sequence(tiny, ss::encode_sequence(tiny, {5})), mentions("too few"));
}

TEST_CASE("A guess sees through noise") {
  ss::Random random(3);
  const auto memory = numbered_memory(27, 1000);
  const std::vector<int> symbols = random_symbols(120, 27, random);
  const auto noisy = ss::encode_sequence(memory, symbols) + random_bundle(1000, 4, random);
  CHECK(ss::guess_sequence(memory, noisy) == symbols);
}

TEST_CASE("A guess reads the sign of a code") {
  ss::Random random(5);
  const auto memory = numbered_memory(27, 10'000);
  for (const int length : {0, 1, 2, 3, 4, 5, 8, 20, 50}) {
    const std::vector<int> symbols = random_symbols(length, 27, random);
    CHECK(ss::guess_sequence(memory, ss::sign(ss::encode_sequence(memory, symbols))) == symbols);
  }
}

TEST_CASE("Sequences are read and edited by position, also where one symbol alone is unreadable") {
  ss::Random random(4);
  const int length = GENERATE(5, 200);
  const auto memory = numbered_memory(27, 1000);
  std::vector<int> symbols = random_symbols(length, 27, random);
  ss::Bundle code = ss::encode_sequence(memory, symbols);
  for (const int position : {0, 3, length - 1})
    CHECK(ss::read_sequence(memory, code, position) == symbols[position]);
  CHECK_FALSE(ss::read_sequence(memory, code, length));
  CHECK_FALSE(ss::read_sequence(memory, code, 1000));

  ss::replace_in_sequence(memory, code, 3, symbols[3] = 26);
  CHECK(ss::append_to_sequence(memory, code, symbols.emplace_back(11)) == length);
  CHECK_THROWS_WITH(ss::replace_in_sequence(memory, code, 900, 1), mentions("no position 900"));
  CHECK_THROWS_AS(ss::replace_in_sequence(memory, code, 0, 99), ss::UnknownLabel);
  CHECK_THROWS_AS(ss::read_sequence(memory, code, -1), ss::InvalidArgument);
  CHECK(code == ss::encode_sequence(memory, symbols));
}
