#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <semspace/io/vectors.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

using FloatRows = ss::DenseValues<float>;

std::string binary_record(const std::string& label, const std::vector<float>& values) {
  return label + ' ' + std::string(reinterpret_cast<const char*>(values.data()), 4 * values.size());
}

TEST_CASE("Text vectors read the same in each dialect") {
  const auto text = GENERATE(as<std::string>{}, "2 2\nroute 66 0.5 -1\n# 2 0.03\n",
                             "route 66 0.5 -1\n# 2 0.03", "2 2 \nroute 66 5e-1 -1.0 \n# +2 3E-2 \n",
                             "\xef\xbb\xbf"
                             "2 2\r\n\r\nroute 66 0.5 -1\r\n# 2 0.03\r\n\r\n",
                             "route 66\t0.5\t-1\r#   2  0.03\r");
  CAPTURE(text);
  for (const auto& input : {text_input(text), pipe_input(text)}) {
    const auto words = ss::read_vectors(input);
    CHECK(words.labels() == ss::LabelIndex<>{"route 66", "#"});
    CHECK(words.values() == FloatRows{{0.5F, -1}, {2, 0.03F}});
  }
}

TEST_CASE("A vector's label may be any bytes") {
  const ss::LabelIndex<> labels{"\xc2\xa0", "a\xc2\x85z", "\xff\xfe", ". . .", "1.5", "", "\x1b"};
  std::string text = "7 1\n";
  for (const auto& label : labels) text += label + " 0.5\n";
  CHECK(ss::read_vectors(text_input(text)).labels() == labels);
  CHECK(ss::read_vectors(text_input("web 2.0 1 2\n"), {.dimensions = 2}).labels()[0] == "web 2.0");
}

TEST_CASE("Binary vectors are read with or without newlines, whatever their bytes look like") {
  const auto blanks = std::bit_cast<float>(0x20202020U);
  const auto newlines = std::bit_cast<float>(0x0a0a0a0aU);
  const std::string end = GENERATE("", "\n");
  const std::string file = "2 2\n" + binary_record("a", {blanks, newlines}) + end +
                           binary_record("b", {newlines, -1.5F}) + end;
  CHECK(ss::read_vectors(pipe_input(file)).values() ==
        FloatRows{{blanks, newlines}, {newlines, -1.5F}});
  CHECK(ss::read_vectors<double>(text_input(file)).values()(1, 1) == -1.5);
  for (std::size_t size = 0; size < file.size() - end.size(); ++size) {
    CHECK_THROWS_AS(ss::read_vectors(pipe_input(file.substr(0, size))), ss::ParseError);
  }
}

TEST_CASE("Vectors are filtered, limited and freed of repeats while they are read") {
  std::string text = "6 1\n";
  std::string binary = text;
  for (float value = 0;
       const char* label : {"/c/en/a", "/c/fr/b", "/c/en/a", "/c/en/x", "/c/en/c", "/c/en/d"}) {
    text += label + (' ' + std::to_string(++value)) + '\n';
    binary += binary_record(label, {value});
  }
  for (const auto& file : {text, binary}) {
    ss::ReadReport report;
    const auto words = ss::read_vectors(
        text_input(file), {.prefix = "/c/en/",
                           .filter = [](std::string_view word) { return word != "x"; },
                           .limit = 2,
                           .report = &report});
    CHECK(words.labels() == ss::LabelIndex<>{"a", "c"});
    CHECK(words.values() == FloatRows{{1}, {5}});
    CHECK(report == ss::ReadReport{.records = 5, .repeated = 1, .filtered = 2});
    CHECK(ss::read_vectors(text_input(file), {.limit = 0}).labels().empty());
  }
}

TEST_CASE("A bad vector file is refused with its line and cause") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const auto [file, line, cause] = GENERATE_COPY(table<std::string, std::string, std::string>(
      {{"", "1", "no vectors"},
       {"only words\n", "1", "expected a label"},
       {"\x1f\x8b\x08", "1", "gzip"},
       {"2000000000 300\na 0.5\n", "1", "promises"},
       {"3000000000 300\na 0.5\n", "1", "vectors; the limit is 2147483646"},
       {"1 2000000\n", "1", "the limit is"},
       {"3 1\na 0.125\nb 0.125\n", "3", "holds 2"},
       {"1 1\na 0.5\nb 0.5\n", "3", "holds more"},
       {"1 2\na 0.1 nan\n", "2", "\"nan\""},
       {"1 2\na 0,1 0,2\n", "2", "\"0,1\""},
       {"a 0.5 1e39\nb 0.5 1\n", "1", "\"1e39\""},
       {"a 0.5 0.5\nb 0.5 0.5\nc 0.5", "3", "fewer"},
       {"a 0.5 0.5\nb 0.5 0.5 0.5\nc 0.5 0.5", "2", "more"},
       {"2 2\na 1 2 3\nb 4 5 6\n", "2", "more"},
       {"1 1\n" + binary_record("a", {nan}), "2", "NaN"},
       {"1 1\n" + binary_record("a", {1}) + binary_record("b", {1}), "3", "holds more"}}));
  CAPTURE(file);
  CHECK_THROWS_WITH(ss::read_vectors(text_input(file)),
                    mentions("sample: line " + line) && mentions(cause));
  CHECK_THROWS_AS(ss::read_vectors(pipe_input(file)), ss::Error);
}

TEST_CASE("Many vectors survive both of word2vec's formats exactly, on any threads") {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  ss::LabelIndex<> labels;
  for (int i = 0; i < 3000; ++i) labels.add(std::to_string(i));
  const ss::Embedding<std::string, float> words(
      labels, FloatRows::NullaryExpr(3000, 100, [&] { return std::pow(normal(random), 3.0F); }));
  const int threads = GENERATE(1, 3);
  std::stringstream text;
  std::stringstream binary;
  ss::write_word2vec_text(text, words, {.threads = threads});
  ss::write_word2vec_binary(binary, words);
  for (const auto& input : {ss::Input(text), ss::Input(binary), pipe_input(text.str())}) {
    const auto again = ss::read_vectors(input, {.threads = threads});
    CHECK((again.labels() == labels && again.values() == words.values()));
  }
}

TEST_CASE("A label that word2vec cannot hold is refused before anything is written") {
  const auto written = [](const ss::LabelIndex<>& labels, const ss::WriteVectorsOptions& options) {
    std::ostringstream text;
    try {
      ss::write_word2vec_text(
          text, ss::Embedding<std::string, float>(labels, FloatRows::Ones(2, 1)), options);
    } catch (const ss::InvalidArgument&) {
      text << "refused";
    }
    return text.str();
  };
  for (const char* label : {"new york", "a\tb", "a\nb", ""})
    CHECK(written({"a", label}, {}) == "refused");
  CHECK(written({"a", "new york"}, {.blank_as = '_'}) == "2 1\na 1\nnew_york 1\n");
  CHECK(written({"new_york", "new york"}, {.blank_as = '_'}) == "refused");
}

TEST_CASE("The public vector files are read as gensim reads them", "[.data]") {
  const auto [name, rows, cols, first] =
      GENERATE(table<std::string, int, int, float>({{"word2vec.txt", 1750, 10, -0.561106F},
                                                    {"word2vec.bin", 2747, 10, 0.42145327F},
                                                    {"glove.txt", 76, 50, 0.418F},
                                                    {"fasttext.vec", 1762, 10, -0.65992F}}));
  const auto words = ss::read_vectors(public_data("vectors/" + name));
  CHECK(words.values().rows() == rows);
  CHECK(words.values().cols() == cols);
  CHECK(words.values()(words.labels().position("the"), 0) == first);
}

}  // namespace

TEST_CASE("Vectors without labels are refused, or numbered if asked") {
  const std::string text = "0.12\t-0.40\t0.33\n0.51\t0.08\t-0.27\n";
  CHECK_THROWS_WITH(ss::read_vectors(text_input(text)), mentions("labels option to false"));
  const auto numbered = ss::read_vectors(text_input(text), {.labels = false});
  CHECK(numbered.dimensions() == 3);
  CHECK(numbered.vector("1")[0] == 0.51F);
  CHECK(ss::read_vectors(text_input(text), {.labels = true}).contains("0.12"));
  CHECK(ss::read_vectors(text_input("7 0.5 1\n9 1 2\n")).contains("9"));
  CHECK_THROWS_WITH(ss::read_vectors(text_input(text + "1 2 3 4\n"), {.labels = false}),
                    mentions("line 3"));
}

TEST_CASE("Binary vectors of one dimension are read back, though they may look like text") {
  for (int i = 1; i < 3000; ++i) {
    const ss::Embedding<> one({"a"},
                              ss::DenseValues<float>::Constant(1, 1, static_cast<float>(i) / 997));
    std::stringstream file;
    ss::write_word2vec_binary(file, one);
    REQUIRE(ss::read_vectors(file).values() == one.values());
  }
}
