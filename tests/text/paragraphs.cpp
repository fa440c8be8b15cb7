#include <cstddef>
#include <string>
#include <string_view>

#include <semspace/text/cooccurrence.hpp>
#include <semspace/text/paragraphs.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/read_corpus.hpp>

#include "support/files.hpp"
#include "support/test.hpp"
#include "text/oracle.hpp"

namespace {

/// A book with a blank line after each paragraph, and a full stop after some words.
std::string wrapped_book(const Sentences& paragraphs, std::size_t margin, const char* line_end) {
  std::string book;
  for (const auto& paragraph : paragraphs) {
    std::size_t width = 0;
    for (const auto& word : paragraph) {
      const std::string written = word + (word.ends_with('7') ? ". " : " ");
      if (width + written.size() > margin) {
        book += line_end;
        width = 0;
      }
      book += written;
      width += written.size();
    }
    book.append(line_end).append(line_end);
  }
  return book;
}

Cells pairs_in(const ss::Corpus& corpus) {
  return cells_of(ss::cooccurrence(corpus, {.window = 2}));
}

}  // namespace

TEST_CASE("A wrapped book is counted as the unwrapped one") {
  const auto paragraphs = random_sentences(GENERATE(3, 1200), 150, 30);
  const std::string book = wrapped_book(paragraphs, GENERATE(40, 72), "\r\n");
  const Cells expected = slow_counts(paragraphs, {.window = 2});
  CHECK(pairs_in(ss::unwrap(ss::read_corpus(text_input(book), ss::ProseTokenizer{}))) == expected);
  CHECK(pairs_in(ss::unwrap(ss::make_corpus({book}, ss::ProseTokenizer{}))) == expected);
}

TEST_CASE("Each text is unwrapped or not on its own evidence") {
  const auto counts =
      ss::cooccurrence(ss::unwrap(ss::make_corpus(
                           {"A ferry crossed the bay towards the grey\nharbour wall.\n\nRain.",
                            "The first sentence is as long as any one.\nSecond comes this."},
                           ss::ProseTokenizer{})),
                       {.window = 1});
  CHECK(counts("grey", "harbour") == 1);
  CHECK(counts("wall", "rain") == 0);
  CHECK(counts("rain", "the") == 0);
  CHECK(counts("one", "second") == 0);
}

TEST_CASE("Text with a sentence a line keeps its lines") {
  const Sentences equally_long(50, Sentences::value_type(12, "word"));
  const Sentences spaced = random_sentences(2000, 25, 30);
  for (const std::string& text :
       {file_bytes(project_file("data/corpus.txt")), as_lines(equally_long), as_lines(spaced),
        std::string("a b\nc d\n\ne f"), std::string("\n\n")}) {
    const auto corpus = ss::make_corpus({text});
    CHECK(pairs_in(ss::unwrap(corpus)) == pairs_in(corpus));
  }
}

TEST_CASE("Paragraphs end at blank lines, and errors name their first lines") {
  CHECK(pairs_in(ss::by_paragraphs(ss::make_corpus({"a\nb\n \t\nc\nd\n", "e\nf"}))) ==
        pairs_in(ss::make_corpus({"a b", "c d", "e f"})));
  const auto corpus = ss::read_corpus(text_input("a\nb\nc\n\nd\n\xff"), ss::ProseTokenizer{});
  CHECK_THROWS_WITH(pairs_in(ss::by_paragraphs(corpus)), mentions("sample: line 5"));
}
