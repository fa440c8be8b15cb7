#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include <semspace/io/save/matrix.hpp>
#include <semspace/matrix/builder.hpp>

#include "saving.hpp"

namespace {

/// A user's own label, and a user's own model.
struct Postcode {
  std::string code;
  bool operator==(const Postcode&) const = default;
};

}  // namespace

template <>
struct semspace::LabelTraits<Postcode> {
  static std::uint64_t hash(const Postcode& p) { return std::hash<std::string>{}(p.code); }
  static std::string text(const Postcode& p) { return p.code; }
  static std::string bytes(const Postcode& p) { return p.code; }
  static Postcode from_bytes(std::string_view bytes) { return {std::string(bytes)}; }
  static std::string name() { return "postcode"; }
};

namespace {

struct Gazetteer {
  ss::LabelIndex<Postcode> places;
  std::optional<double> scale;
};

/// Has sound checksums, but whatever parts a test gives it.
struct ForgedMatrix {
  std::vector<int> starts;
  std::vector<int> cols;
  std::vector<double> values;
};

}  // namespace

template <>
struct semspace::SaveTraits<Gazetteer> {
  static std::string name() { return "Gazetteer"; }
  static auto parts(const Gazetteer& g) { return std::tie(g.places, g.scale); }
};

template <>
struct semspace::SaveTraits<ForgedMatrix> {
  static std::string name() { return SaveTraits<SparseMatrix<int>>::name(); }
  static auto parts(const ForgedMatrix& m) {
    return std::tuple(LabelIndex<int>{1, 2}, LabelIndex<int>{1, 2}, m.starts, m.cols, m.values);
  }
};

namespace {

ss::SparseMatrix<> small_saved_matrix() {
  ss::SparseMatrixBuilder<> builder;
  builder.add("apple", "red", 2);
  builder.add("pear", "green", 0);
  return std::move(builder).build();
}

TEST_CASE("The checksum is XXH64") {
  // From the reference library, libxxhash 0.8.1.
  CHECK(ss::detail::xxh64("", 0) == 0xef46db3751d8e999U);
  CHECK(ss::detail::xxh64(std::string(111, '\xa7'), 5) == 0x37a86e620ad2b39aU);
}

TEST_CASE("A saved file that is cut anywhere, or has any byte changed, is refused") {
  const std::string bytes = saved_bytes(small_saved_matrix());
  const auto load = [](const ss::Input& input) { return ss::load<ss::SparseMatrix<>>(input); };
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    CAPTURE(at);
    for (const auto input_of : {text_input, pipe_input}) {
      REQUIRE_THROWS_WITH(load(input_of(bytes.substr(0, at))),
                          mentions("sample") && mentions("cut short"));
      for (const int bits : {0x01, 0x80, 0xff}) {
        std::string changed = bytes;
        changed[at] = static_cast<char>(changed[at] ^ bits);
        REQUIRE_THROWS_WITH(load(input_of(changed)), mentions("damaged"));
      }
    }
  }
}

TEST_CASE("The wrong type, a newer version and a foreign file are told apart") {
  const std::string bytes = saved_bytes(small_saved_matrix());
  CHECK_THROWS_WITH(ss::load<ss::SparseMatrix<int>>(text_input(bytes)),
                    mentions("wrong type") && mentions("SparseMatrix<string, string, double>"));
  std::string newer = bytes.substr(0, 12) + ss::detail::word_bytes(ss::container_version + 1);
  newer += ss::detail::word_bytes(ss::detail::xxh64(newer, 0));
  CHECK_THROWS_WITH(ss::load<ss::SparseMatrix<>>(text_input(newer)), mentions("newer version"));
  CHECK_THROWS_WITH(ss::load<ss::SparseMatrix<>>(text_input("a\tb\n")),
                    mentions("not a file written"));
}

TEST_CASE("A length that lies is refused without allocating for it") {
  std::string bytes = saved_bytes(small_saved_matrix()).substr(0, 24);
  const std::string length = ss::detail::word_bytes(std::uint64_t{1} << 60U);
  const auto seed = ss::detail::load_word<std::uint64_t>(&bytes[16]);
  bytes += length + ss::detail::word_bytes(ss::detail::xxh64(length, seed));
  CHECK_THROWS_WITH(ss::load<ss::SparseMatrix<>>(text_input(bytes)), mentions("cut short"));
  CHECK_THROWS_WITH(ss::load<ss::SparseMatrix<>>(pipe_input(bytes)), mentions("cut short"));
}

TEST_CASE("Parts that do not fit together are refused, whatever their checksums") {
  const auto load = [](const ForgedMatrix& forged) {
    return ss::load<ss::SparseMatrix<int>>(text_input(saved_bytes(forged)));
  };
  CHECK(load({{0, 2, 2}, {0, 1}, {5, 6}})(1, 2) == 6);
  for (const ForgedMatrix& forged : {ForgedMatrix{{0, 2}, {0, 1}, {5, 6}},
                                     {{0, 3, 2}, {0, 1}, {5, 6}},
                                     {{0, 2, 2}, {0, 2}, {5, 6}},
                                     {{0, 2, 2}, {1, 1}, {5, 6}},
                                     {{0, 2, 2}, {0, 1}, {5}}}) {
    CHECK_THROWS_WITH(load(forged), mentions("not a valid"));
  }
}

TEST_CASE("A large sparse matrix loads the same on any threads") {
  ss::SparseMatrixBuilder<int> builder;
  for (int i = 0; i < 20'000; ++i) builder.add(i % 5001, i * 7 % 1003, i);
  const std::string bytes = saved_bytes(std::move(builder).build());
  const ss::LoadOptions options{.threads = GENERATE(1, 2)};
  CHECK((saved_bytes(ss::load<ss::SparseMatrix<int>>(text_input(bytes), options)) == bytes));
  CHECK_THROWS_WITH(
      ss::load<ss::SparseMatrix<int>>(text_input(bytes.substr(0, bytes.size() - 1)), options),
      mentions("cut short"));
}

TEST_CASE("A stream may hold several saved values, but a file only one") {
  const ss::DenseMatrix<int> large(ss::LabelIndex<int>::numbered(300),
                                   ss::DenseValues<double>::Random(300, 300));
  std::stringstream stream;
  ss::save(stream, large);
  ss::save(stream, Gazetteer{{{"N1"}, {"E2"}}, 0.5});
  CHECK((ss::load<ss::DenseMatrix<int>>(stream).values() == large.values()));
  const auto gazetteer = ss::load<Gazetteer>(stream);
  CHECK(gazetteer.places.position({"E2"}) == 1);
  CHECK(gazetteer.scale == 0.5);

  const ScratchFolder folder;
  std::ofstream(folder / "two", std::ios::binary) << stream.str();
  CHECK_THROWS_WITH(ss::load<ss::DenseMatrix<int>>(folder / "two"), mentions("bytes follow"));
}

}  // namespace
