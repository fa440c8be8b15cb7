#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/line_reader.hpp>

#include "support/test.hpp"

namespace {

using NumberedLines = std::vector<std::pair<std::size_t, std::string>>;

NumberedLines numbered_lines(const std::string& text, ss::LineOptions options = {}) {
  ss::LineReader lines({std::istringstream(text), "text"}, options);
  NumberedLines result;
  while (lines.next()) result.emplace_back(lines.line_number(), lines.line());
  return result;
}

TEST_CASE("Lines read the same with any line end, mark and block size") {
  const NumberedLines expected{{1, "one"}, {2, " two\t"}, {5, "thr\xc3\xa9"}};
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    for (const std::string mark : {"", "\xef\xbb\xbf"}) {
      std::string text = mark;
      for (const char* line : {"one", " two\t", "", " \t"}) text += line + end;
      text += "thr\xc3\xa9";
      for (std::size_t block_bytes = 1; block_bytes < 30; ++block_bytes) {
        CHECK(numbered_lines(text, {.block_bytes = block_bytes}) == expected);
        CHECK(numbered_lines(text + end, {.block_bytes = block_bytes}) == expected);
      }
    }
  }
  CHECK(numbered_lines("").empty());
}

TEST_CASE("Blocks cover the text, know their line, and split long lines only at blanks") {
  std::mt19937 random(1);
  std::string text;
  for (int word = 0; word < 3000; ++word) {
    text += std::string(1 + random() % 9, 'x') + (random() % 100 == 0 ? '\n' : ' ');
  }
  ss::LineReader lines(std::istringstream(text), {.split_long_lines = true, .block_bytes = 300});
  std::string seen;
  for (auto block = lines.next_block(); !block.text.empty(); block = lines.next_block()) {
    CHECK(block.text.size() <= 300);
    CHECK(block.text.back() != 'x');
    CHECK(block.first_line == 1 + static_cast<std::size_t>(std::ranges::count(seen, '\n')));
    seen += block.text;
  }
  CHECK(seen == text);
}

TEST_CASE("What is not plain UTF-8 text is refused by name") {
  using namespace std::string_literals;
  CHECK_THROWS_WITH(numbered_lines("\x1f\x8b\x08"), mentions("gzip"));
  CHECK_THROWS_WITH(numbered_lines("PK\x03\x04"), mentions("workbook"));
  CHECK_THROWS_WITH(numbered_lines("\xff\xfex\0"s), mentions("UTF-16"));
  CHECK_THROWS_WITH(numbered_lines("x\0y\0"s), mentions("UTF-16"));
  for (const std::string bad :
       {"caf\xe9", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\x80"}) {
    CHECK_THROWS_WITH(numbered_lines("a\nb\n" + bad), mentions("3") && mentions("not UTF-8"));
    CHECK(numbered_lines(bad, {.require_utf8 = false}) == NumberedLines{{1, bad}});
  }
  CHECK(numbered_lines("\xe7\x8a\xac \xf0\x9f\x90\x95").size() == 1);
}

TEST_CASE("An endless line is refused") {
  CHECK_THROWS_AS(numbered_lines(std::string(ss::max_line_bytes + 1, 'x')), ss::LimitExceeded);
}

TEST_CASE("An input that cannot be read is named") {
  CHECK_THROWS_WITH(ss::LineReader("no/such.txt"), mentions("no/such.txt"));
  CHECK_THROWS_WITH(ss::LineReader("."), mentions("directory"));
  std::ifstream missing("no/such.txt");
  CHECK_THROWS_AS(ss::LineReader(missing), ss::FileError);
}

TEST_CASE("A stream is read from where it stands") {
  std::istringstream stream("skip rest");
  stream.ignore(5);
  ss::LineReader lines(stream);
  CHECK(lines.remaining() == 4U);
  REQUIRE(lines.next());
  CHECK(lines.line() == "rest");
  CHECK_FALSE(ss::Input(stream).can_reopen());
}

}  // namespace
