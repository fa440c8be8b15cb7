// The tokenizers and the joining of wrapped lines, each against what it promises.

#include <vector>

#include <semspace/text/paragraphs.hpp>
#include <semspace/text/phrases.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/simple_tokenizer.hpp>
#include <semspace/text/stem.hpp>

#include "fuzz.hpp"

namespace {

std::string text_of(const ss::Corpus& corpus) {
  std::string text;
  corpus.read([&](const ss::Passage& passage) { text += passage.text; });
  return text;
}

bool is_utf8(std::string_view text) {
  return ss::detail::find_invalid_utf8(text) == std::string_view::npos;
}

void check_tokenizers(std::string_view bytes, unsigned choices) {
  const ss::ProseTokenizer prose{(choices & 1U) != 0, true, (choices & 2U) != 0};
  for (const std::string& word : ss::tokenize(bytes, prose)) {
    require(is_utf8(word));
    require(prose.first_edition || word.find_first_of(" \t()[]{}") == std::string::npos);
  }
  const ss::SimpleTokenizer simple;
  for (const std::string& word : ss::tokenize(bytes, simple)) {
    require(!is_utf8(bytes) || (is_utf8(word) && ss::tokenize(word, simple) == std::vector{word}));
  }
  static const auto languages = ss::stemmer_languages();
  const ss::StemmingTokenizer stems(languages[choices / 8 % languages.size()]);
  const ss::PhraseTokenizer phrases(ss::LabelIndex<>{"a_b", "b_a"}, stems);
  require(ss::tokenize(bytes, phrases).size() <= ss::tokenize(bytes, simple).size());
}

}  // namespace

void fuzz(std::string_view bytes, unsigned choices) {
  must_succeed([&] { check_tokenizers(bytes, choices); });

  const auto open = [bytes] { return std::istringstream(std::string(bytes)); };
  const ss::Corpus corpus = ss::read_corpus(open);
  const std::string whole = text_of(corpus);
  must_succeed([&] {
    require((ss::count_invalid_bytes(corpus) == 0) == is_utf8(whole));
    const auto joined = (choices & 4U) != 0 ? ss::unwrap(corpus) : ss::by_paragraphs(corpus);
    require(ss::tokenize(text_of(joined)) == ss::tokenize(whole));

    std::string pieces;  // small blocks stand for long lines
    ss::LineReader lines(input_of(bytes),
                         {.require_utf8 = false, .split_long_lines = true, .block_bytes = choices});
    for (auto block = lines.next_block(); !block.text.empty(); block = lines.next_block()) {
      require(!is_utf8(whole) || is_utf8(block.text));
      pieces += block.text;
    }
    require(pieces == whole);
  });
}
