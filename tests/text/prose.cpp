#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/vocabulary.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

/// The words, with a space between them.
std::string prose(std::string_view text, ss::ProseTokenizer tokenizer = {}) {
  std::string joined;
  for (const auto& word : ss::tokenize(text, tokenizer))
    joined += (joined.empty() ? "" : " ") + word;
  return joined;
}

}  // namespace

TEST_CASE("Prose loses its punctuation, straight or curly") {
  CHECK(prose("\"Don't,\" she said -- 'the cats' well-known trick.'") ==
        "don't she said the cats well known trick");
  CHECK(prose("“Don’t,” she said—‘the cats’ well‐known trick…’") ==
        "don't she said the cats well known trick");
  CHECK(prose("donʼt don´t «oui» ¿qué? Acme™ a🙂b") == "don't don't oui qué acme a b");
  CHECK(prose("_very_ snake_case 3.14, 1,000. B12 end.Next") ==
        "very snake_case 3.14 1,000 b12 end next");
  CHECK(prose(" \t?! ").empty());
}

TEST_CASE("Each word of prose has one spelling") {
  CHECK(prose("CAFÉ Cafe\u0301 caf\u00e9") == "café café café");
  CHECK(prose("STRASSE Straße ﬁne Ｗｉｄｅ CO₂") == "strasse strasse fine wide co2");
  CHECK(prose("ΟΔΌΣ οδός Москва") == "οδόσ οδόσ москва");
  CHECK(prose("hy\u00adphen no\u00a0break zero\u200bwidth \ufeffmark") ==
        "hyphen no break zero width mark");
}

TEST_CASE("Prose in other scripts keeps its words whole") {
  CHECK(prose("हिन्दी भाषा। مرحبا، بالعالم 한국어 col·lecció") ==
        "हिन्दी भाषा مرحبا بالعالم 한국어 col·lecció");
  CHECK(prose("猫がコーヒーとﾊﾟﾝを。PC用") == "猫 が コーヒー と パン を pc 用");
}

TEST_CASE("Names with signs or points are words of their own") {
  CHECK(prose("İzmir izmir İZMİR I\u0307zmir") == "izmir izmir izmir izmir");
  CHECK(prose("C++ C# c, (C++17) F#.") == "c++ c# c c++ 17 f#");
  CHECK(prose("a+b i++j page#top issue#12 1++") == "a b i j page top issue 12 1");
  CHECK(prose("U.S. u.s. U.S, e.g. J.R.Tolkien т.е.") == "u.s. u.s. u.s. e.g. j.r. tolkien т.е.");
  CHECK(prose("É.U. E\u0301.U. Plan B. A go. x.org") == "é.u. é.u. plan b a go x org");
  CHECK(ss::tokenize("⑴ ⒉ ﷺ", ss::ProseTokenizer{}) ==
        std::vector<std::string>{"1", "2", "صلى", "الله", "عليه", "وسلم"});
}

TEST_CASE("Chinese and Japanese that blanks divide into words keep those words") {
  CHECK(prose("读者 喜欢 图书馆 。") == "读者 喜欢 图书馆");
  CHECK(prose("消しゴム を 図書館 で 買う") == "消しゴム を 図書館 で 買う");
  CHECK(prose("使用 Python 开发") == "使 用 python 开 发");
  CHECK(prose("今天天气很好 我们去公园吧") == "今 天 天 气 很 好 我 们 去 公 园 吧");
}

TEST_CASE("The first edition spells words as saved models have them") {
  CHECK(prose("İzmir C++ U.S. ⑴ 读者 喜欢", {.first_edition = true}) ==
        "i\u0307zmir c u s (1) 读 者 喜 欢");
}

TEST_CASE("A line of Chinese without blanks is streamed") {
  std::string text;
  for (int i = 0; i < 30'000; ++i) text += "图书馆2024。";
  const ss::ProseTokenizer tokenizer;
  for (const auto& corpus :
       {ss::read_corpus(text_input(text), tokenizer), ss::make_corpus({text}, tokenizer)}) {
    corpus.read([](const ss::Passage& passage) { CHECK(passage.text.size() <= 1U << 17U); });
    CHECK(ss::build_vocabulary(corpus).counts() == std::vector<std::int64_t>(4, 30'000));
  }
}

TEST_CASE("Stripping accents leaves other scripts' vowels") {
  CHECK(prose("Crème brûlée हिन्दी パン", {.strip_accents = true}) == "creme brulee हिन्दी パン");
}

TEST_CASE("An endless run of accents is cut off") {
  std::string text = "a";
  for (int i = 0; i < 100'000; ++i) text += "\u0301\u0316";
  CHECK(prose(text).size() < 64);
}

TEST_CASE("Prose that is not UTF-8 is refused with its line") {
  const std::string bad =
      GENERATE("caf\xe9 noir", "cut \xc3", "\xc0\xaf", "\xed\xa0\x80", "it'\x92");
  const auto corpus = ss::read_corpus(text_input("café\n\n" + bad), ss::ProseTokenizer{});
  CHECK_THROWS_WITH(ss::build_vocabulary(corpus),
                    mentions("sample: line 3: the text is not UTF-8") && mentions("skip_invalid"));
}

TEST_CASE("Bytes that are not UTF-8 can be skipped and counted") {
  const auto corpus = ss::read_corpus(text_input("café\nit\x92s \xff\xfe café \xe4\xb8"),
                                      ss::ProseTokenizer{.skip_invalid = true});
  CHECK(ss::build_vocabulary(corpus).words() == ss::LabelIndex<>{"café", "it", "s"});
  CHECK(ss::count_invalid_bytes(corpus) == 5);
}

TEST_CASE("Any code points give words that are UTF-8") {
  ss::Random random(5);
  std::string text;
  for (int i = 0; i < 100'000; ++i) {
    const auto code = static_cast<int>(random.below(i % 2 == 0 ? 0x3400 : 0x20000));
    std::array<utf8proc_uint8_t, 4> bytes{};
    if (utf8proc_codepoint_valid(code)) {
      text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
    }
  }
  const std::string words = prose(text);
  CHECK(words.size() > 100'000);
  CHECK(ss::detail::find_invalid_utf8(words) == std::string::npos);
  for (const auto& word : ss::tokenize(text, ss::ProseTokenizer{})) {
    if (word.find_first_of(" ()[]{}") != std::string::npos) FAIL(word);
  }
}
