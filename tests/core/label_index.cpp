#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/label_index.hpp>
#include <semspace/core/random.hpp>

#include "support/test.hpp"

namespace {
struct Square {
  int file;
  int rank;
  friend bool operator==(const Square&, const Square&) = default;
};

template <class Index, class Key>
concept CanLookUp = requires(const Index& index, Key key) { index.position(key); };

template <class Index>
concept CanLookUpZero = requires(const Index& index) { index.position(0); };
}  // namespace

template <>
struct semspace::LabelTraits<Square> {
  static std::uint64_t hash(const Square& square) { return square.file; }  // collides on purpose
  static std::string text(const Square& square) {
    return static_cast<char>('a' + square.file) + std::to_string(square.rank + 1);
  }
};

static_assert(ss::LabelType<Square> && !ss::PortableLabel<Square>);
static_assert(ss::PortableLabel<std::pair<std::string, int>> && !ss::LabelType<double>);
static_assert(CanLookUp<ss::LabelIndex<>, std::string_view> && !CanLookUpZero<ss::LabelIndex<>>);

TEST_CASE("An index agrees with std::map") {
  ss::Random random(1);
  ss::LabelIndex<std::string> index;
  std::map<std::string, ss::Index> oracle;
  for (int i = 0; i < 5000; ++i) {
    std::string label(random.below(20), 'x');
    if (!label.empty()) label[random.below(std::ssize(label))] = static_cast<char>(random());
    REQUIRE(index.contains(label) == oracle.contains(label));
    REQUIRE(index.add(label) == oracle.emplace(label, oracle.size()).first->second);
  }
  REQUIRE(index.size() == std::ssize(oracle));
  for (const auto& [label, position] : oracle) {
    REQUIRE(index.position(label) == position);
    REQUIRE(index[position] == label);
  }
}

TEST_CASE("An unknown label is named, and only position throws") {
  const ss::LabelIndex<std::string> index{"apple", "pear"};
  CHECK_THROWS_AS(index.position("plum"), ss::UnknownLabel);
  CHECK_THROWS_WITH(index.position("plum"), mentions("plum"));
  CHECK_FALSE(index.find("plum"));
  CHECK_FALSE(ss::LabelIndex<std::string>().contains(""));
  CHECK_THROWS_WITH(index[2], mentions("no position 2"));
  CHECK_THROWS_WITH((ss::LabelIndex<int>{4, 5, 4}), mentions("\"4\" is repeated"));
  CHECK_THROWS_AS(ss::LabelIndex<std::int64_t>::numbered(std::int64_t{1} << 31U),
                  ss::LimitExceeded);
}

TEST_CASE("A shared index never changes") {
  const ss::LabelIndex<std::string> original{"a", "b"};
  auto copy = original;
  CHECK(copy.add("b") == 1);
  CHECK(copy.shares_with(original));
  CHECK(copy.add("c") == 2);
  CHECK(original == ss::LabelIndex<std::string>{"a", "b"});
  CHECK(copy.subset(std::vector<ss::Index>{2, 0}) == ss::LabelIndex<std::string>{"c", "a"});
}

TEST_CASE("Users' own labels need only a hash and a text") {
  ss::LabelIndex<Square> board;
  for (int i = 0; i < 63; ++i) board.add({i % 8, i / 8});
  CHECK(board.position({4, 3}) == 28);
  CHECK_THROWS_WITH(board.position({7, 7}), mentions("h8"));
}

TEST_CASE("Portable bytes give the label back, or an error") {
  using Pair = std::pair<std::string, int>;
  using Traits = ss::LabelTraits<Pair>;
  const Pair label{std::string("a\0b", 3), -7};
  const std::string bytes = Traits::bytes(label);
  CHECK(Traits::from_bytes(bytes) == label);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(Traits::from_bytes(bytes.substr(0, size)), ss::InvalidArgument);
  }
  CHECK(ss::LabelTraits<short>::bytes(-2) == ss::LabelTraits<std::int64_t>::bytes(-2));
  CHECK_THROWS_WITH(ss::LabelTraits<short>::from_bytes(ss::LabelTraits<int>::bytes(70'000)),
                    mentions("70000"));
}

TEST_CASE("Separate indexes are equal until either grows") {
  ss::LabelIndex<> a{"x", "y"};
  ss::LabelIndex<> b{"x", "y"};
  REQUIRE(a == b);
  ss::LabelIndex<> copy = b;
  a.add("a");
  copy.add("copy");
  b.add("b");
  CHECK(a != b);
  CHECK(copy != b);

  const ss::LabelIndex<> other{"x", "y", "other"};
  REQUIRE(a == ss::LabelIndex<>{"x", "y", "a"});
  REQUIRE(other == ss::LabelIndex<>{"x", "y", "other"});
  CHECK(a != other);
}

TEST_CASE("A character has the same bytes whether or not char is signed") {
  using Traits = ss::LabelTraits<char>;
  CHECK(Traits::bytes('\xe9') == ss::LabelTraits<int>::bytes(-23));
  CHECK(Traits::from_bytes(Traits::bytes('\xe9')) == '\xe9');
  CHECK(Traits::name() == "integer");
}

TEST_CASE("Adding labels as a batch is adding them one by one") {
  std::vector<std::string> labels;
  labels.reserve(30'000);
  for (int i = 0; i < 30'000; ++i) labels.push_back(std::to_string(i / 2 * 7919 % 11'003));
  ss::LabelIndex<> singly{"7919"};
  const ss::LabelIndex<> start = singly;
  ss::LabelIndex<> batched = start;
  std::vector<ss::Index> expected;
  expected.reserve(labels.size());
  for (const auto& label : labels) expected.push_back(singly.add(label));

  CHECK(batched.add_each(labels) == expected);
  CHECK(batched == singly);
  CHECK(start.size() == 1);
  CHECK(batched.add_each(batched).back() == batched.size() - 1);
}

TEST_CASE("Removing a label moves the last one into its place, and leaves copies alone") {
  ss::LabelIndex<> index{"a", "b", "c", "d"};
  const ss::LabelIndex<> before = index;
  CHECK(index.remove("b") == 1);
  CHECK(index == ss::LabelIndex<>{"a", "d", "c"});
  CHECK(index.remove(index[2]) == 2);
  CHECK(index.remove(index[0]) == 0);
  CHECK(index == ss::LabelIndex<>{"d"});
  CHECK_THROWS_AS(index.remove("b"), ss::UnknownLabel);
  CHECK(before == ss::LabelIndex<>{"a", "b", "c", "d"});
}

TEST_CASE("An index agrees with a list after any run of additions and removals") {
  ss::Random random(3);
  ss::LabelIndex<int> index;
  std::vector<int> list;
  for (int step = 0; step < 5000; ++step) {
    const auto label = static_cast<int>(random.below(120));
    const auto found = std::ranges::find(list, label);
    REQUIRE(index.contains(label) == (found != list.end()));
    if (found == list.end()) {
      list.push_back(label);
      index.add(label);
    } else {
      REQUIRE(index.remove(label) == found - list.begin());
      *found = list.back();
      list.pop_back();
    }
  }
  CHECK(std::ranges::equal(index, list));
}
