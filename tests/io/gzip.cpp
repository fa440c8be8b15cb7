#include <fstream>
#include <random>
#include <string>

#include <zlib.h>

#include <semspace/core/line_reader.hpp>
#include <semspace/io/gzip.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

std::string unpacked_text(const ss::Input& input) {
  ss::LineReader lines(ss::gzip(input));
  std::string text;
  while (!lines.peek_block().empty()) text += lines.next_block().text;
  return text;
}

std::string packed_by_zlib(const std::filesystem::path& path, const std::string& text) {
  gzFile file = gzopen(path.c_str(), "wb1");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return file_bytes(path);
}

TEST_CASE("gzip unpacks paths and streams, and passes plain input through") {
  const ScratchFolder folder;
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 700'000) text += std::to_string(random()) + '\n';
  const std::string packed = packed_by_zlib(folder / "a.gz", text);
  std::ofstream(folder / "a.txt") << text;

  CHECK((unpacked_text(folder / "a.gz") == text));
  CHECK((unpacked_text(pipe_input(packed + packed)) == text + text));
  CHECK((unpacked_text(pipe_input(text)) == text));
  CHECK(unpacked_text(pipe_input("")).empty());
  CHECK(ss::LineReader(ss::gzip(folder / "a.txt")).remaining() == text.size());
  CHECK(ss::gzip(folder / "a.gz").can_reopen());
}

TEST_CASE("gzip data that is cut short or damaged is refused") {
  const ScratchFolder folder;
  std::string packed = packed_by_zlib(folder / "a.gz", "one\ntwo\n");
  for (std::size_t size = 2; size < packed.size(); ++size) {
    CHECK_THROWS_WITH(unpacked_text(text_input(packed.substr(0, size))), mentions("cut short"));
  }
  packed[packed.size() - 6] ^= 1;
  CHECK_THROWS_WITH(unpacked_text(text_input(packed)), mentions("sample") && mentions("damaged"));
}

}  // namespace

TEST_CASE("Zeros after gzip data are padding") {
  using namespace std::string_literals;
  const std::string empty_member = "\x1f\x8b\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\0\0\0\0"s;
  const std::string padded = empty_member + std::string(500, '\0');
  CHECK_FALSE(ss::LineReader(ss::gzip(text_input(padded))).next());
  CHECK_THROWS_WITH(ss::LineReader(ss::gzip(text_input(padded + "junk"))), mentions("damaged"));
}
