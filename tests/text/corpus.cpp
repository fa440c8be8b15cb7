#include <filesystem>
#include <fstream>
#include <iterator>
#include <list>
#include <memory>
#include <ranges>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/text/cooccurrence.hpp>
#include <semspace/text/read_corpus.hpp>

#include "support/files.hpp"
#include "support/test.hpp"
#include "text/oracle.hpp"

namespace {

Cells neighbours_in(const ss::Corpus& corpus) {
  return cells_of(ss::cooccurrence(corpus, {.window = 2, .threads = 2}));
}

}  // namespace

TEST_CASE("The default tokenizer splits on ASCII white space and changes nothing") {
  CHECK(ss::tokenize(" The\tcat,\v\fcaf\xe9\r\nno\u00a0break ") ==
        std::vector<std::string>{"The", "cat,", "caf\xe9", "no\u00a0break"});
}

TEST_CASE("The default tokenizer agrees with a stream on any bytes") {
  ss::Random random(4);
  for (int size = 0; size < 300; ++size) {
    std::string text(size, ' ');
    for (char& c : text) {
      if (random.below(size % 40 + 2) > 0) c = static_cast<char>(random());
    }
    std::istringstream stream(text);
    CHECK(ss::tokenize(text) ==
          std::vector<std::string>(std::istream_iterator<std::string>(stream), {}));
  }
}

TEST_CASE("Every kind of source gives the same corpus") {
  auto sentences = random_sentences(6000, 20, 40);
  sentences.push_back(random_sentences(1, 200'000, 40).front());
  REQUIRE(sentences.back().size() > 50'000);  // so that it is cut into passages
  const Cells expected = slow_counts(sentences, {.window = 2});
  const std::string text = as_lines(sentences);
  const ScratchFolder folder;
  std::ofstream(folder / "corpus.txt") << text;

  CHECK(neighbours_in(ss::read_corpus(folder / "corpus.txt")) == expected);
  CHECK(neighbours_in(ss::read_corpus(std::istringstream(text))) == expected);
  CHECK(neighbours_in(ss::read_corpus(pipe_input(text))) == expected);
  CHECK(neighbours_in(ss::read_corpus([&] { return std::ifstream(folder / "corpus.txt"); })) ==
        expected);
  CHECK(neighbours_in(ss::read_corpus(
            [&] { return std::make_unique<std::istringstream>(text); })) == expected);
  CHECK(neighbours_in(ss::make_corpus(std::list<std::string_view>{text})) == expected);
  CHECK(neighbours_in(ss::make_corpus(std::span(sentences))) == expected);
  const auto has_words = [](const auto& sentence) { return !sentence.empty(); };
  CHECK(neighbours_in(ss::make_corpus(sentences | std::views::filter(has_words))) == expected);
}

TEST_CASE("A corpus outlives the stream that it was read from") {
  auto stream = std::make_unique<std::istringstream>("a b");
  const auto corpus = ss::read_corpus(*stream);
  stream.reset();
  CHECK(neighbours_in(corpus) == Cells{{{"a", "b"}, 1}, {{"b", "a"}, 1}});
}

TEST_CASE("Byte-order marks and line ends do not change a corpus") {
  const std::string text = GENERATE("\xef\xbb\xbf\x61 b\nc d\n", "a b\r\n\r\nc d", "a b\rc d\r");
  CHECK(neighbours_in(ss::read_corpus(text_input(text))) ==
        neighbours_in(ss::make_corpus({"a b", "c d"})));
}

TEST_CASE("A folder is read to any depth, without hidden files or windows between files") {
  const ScratchFolder folder;
  std::filesystem::create_directories(folder / "more");
  std::filesystem::create_directories(folder / ".git");
  CHECK_THROWS_WITH(ss::read_corpus(folder / "more"), mentions("holds no files"));
  std::ofstream(folder / "one.txt") << "a b";
  std::ofstream(folder / "empty.txt") << "";
  std::ofstream(folder / "more/two.txt") << "c d";
  std::ofstream(folder / ".DS_Store") << "x y";
  std::ofstream(folder / ".git/config") << "x y";
  CHECK(neighbours_in(ss::read_corpus(folder / ".")) ==
        neighbours_in(ss::make_corpus({"a b", "c d"})));
}

TEST_CASE("Links to folders are followed, and no folder is read twice") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  fs::create_directories(folder / "corpus/own");
  fs::create_directories(folder / "elsewhere");
  for (const char* name : {"corpus/own/a.txt", "elsewhere/b.txt", "outside.txt"}) {
    std::ofstream(folder / name) << "x";
  }
  fs::create_directory_symlink("../elsewhere", folder / "corpus/linked");
  fs::create_directory_symlink("own", folder / "corpus/alias");
  fs::create_directory_symlink("..", folder / "corpus/up");
  fs::create_directory_symlink("../corpus", folder / "elsewhere/back");
  CHECK(ss::files_in(folder / "corpus") ==
        std::vector{folder / "corpus/linked/b.txt", folder / "corpus/own/a.txt"});
}

TEST_CASE("A corpus knows its size with an empty file, and from a pipe") {
  const ScratchFolder folder;
  std::ofstream(folder / "one.txt") << "a b";
  std::ofstream(folder / "empty.txt") << "";
  CHECK(ss::read_corpus(folder / ".").bytes() == 3);
  CHECK(ss::read_corpus(pipe_input("a b c")).bytes() == 5);
}

TEST_CASE("Ready-made tokens may hold any byte") {
  std::vector<std::string> tokens{"new york"};
  for (int byte = 0; byte < 256; ++byte) tokens.emplace_back(2, static_cast<char>(byte));
  CHECK(neighbours_in(ss::make_corpus(Sentences{tokens})) == slow_counts({tokens}, {.window = 2}));
}

TEST_CASE("A corpus that cannot be read names the file and the cause") {
  CHECK_THROWS_WITH(ss::read_corpus("no-such-corpus.txt"), mentions("no-such-corpus.txt"));
  CHECK_THROWS_WITH(neighbours_in(ss::read_corpus(text_input("\x1f\x8b\x08"))), mentions("gzip"));
  CHECK_THROWS_WITH(neighbours_in(ss::read_corpus([] { return std::shared_ptr<std::istream>(); })),
                    mentions("no stream"));
}

TEST_CASE("A stream that does not start again is noticed") {
  auto stream = std::make_shared<std::istringstream>("a b c");
  CHECK_THROWS_WITH(neighbours_in(ss::read_corpus([&] { return stream; })),
                    mentions("changed between two readings"));
}

TEST_CASE("A tokenizer's complaint gets the first bad line, on any thread") {
  const auto fussy = [](std::string_view line, const ss::TokenSink& emit) {
    if (line == "bad") throw ss::InvalidArgument("a bad line");
    emit(line);
  };
  std::string text;
  for (int line = 1; line <= 100'000; ++line) text += line < 45'678 ? "good\n" : "bad\n";
  CHECK_THROWS_WITH(neighbours_in(ss::read_corpus(text_input(text), fussy)),
                    "sample: line 45678: a bad line");
  CHECK_THROWS_WITH(neighbours_in(ss::make_corpus({"good", text}, fussy)),
                    "text 2: line 45678: a bad line");
}
