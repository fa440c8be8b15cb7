#include <cmath>
#include <map>
#include <string>
#include <vector>

#include <semspace/text/keyword_index.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/phrases.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/simple_tokenizer.hpp>
#include <semspace/text/stem.hpp>
#include <semspace/text/stop_words.hpp>

#include "support/test.hpp"
#include "text/oracle.hpp"

TEST_CASE("The simple tokenizer keeps letters and digits, in lower case") {
  const auto same = [](const std::string& text, const std::string& words) {
    return ss::tokenize(text, ss::SimpleTokenizer{}) == ss::tokenize(words);
  };
  CHECK(same("THE well-known B12, don't_stop!", "the well known b12 don t stop"));
  CHECK(same("“Yes”—«oui»…\u00a0ÉTÉ🙂ŁÓDŹ ЁЖИК Москва", "yes oui été łódź ёжик москва"));
  CHECK(same("Hy\u00adphen 5µm ȘTIU می\u200cروم", "hyphen 5µm știu می\u200cروم"));
  CHECK(same("PC用の图书，馆。", "pc 用 の 图 书 馆"));
  CHECK(same("Caf\xe9 cut\xe4\xb8", "caf\xe9 cut\xe4\xb8"));
}

TEST_CASE("Stemming makes one token of a word's forms, in each language") {
  CHECK(ss::tokenize("Connected CONNECTIONS, running caf\xe9s", ss::StemmingTokenizer("english")) ==
        ss::tokenize("connect connect run caf\xe9s"));
  CHECK(ss::tokenize("Книги книгами", ss::StemmingTokenizer("ru")) == ss::tokenize("книг книг"));
  CHECK(ss::tokenize("HÄUSER Haus", ss::StemmingTokenizer("German", ss::ProseTokenizer{})) ==
        ss::tokenize("haus haus"));
  for (const std::string& language : ss::stemmer_languages()) {
    CHECK(ss::tokenize("1984", ss::StemmingTokenizer(language)).size() == 1);
  }
  CHECK_THROWS_WITH(ss::StemmingTokenizer("elvish"), mentions("elvish") && mentions("french"));
}

TEST_CASE("Threads stem as one does") {
  std::string text;
  for (int i = 0; i < 20'000; ++i) text += "walking walked " + std::to_string(i) + '\n';
  const auto corpus = ss::make_corpus({text}, ss::StemmingTokenizer("english"));
  const auto vocabulary = ss::build_vocabulary(corpus, {.threads = 3});
  CHECK(vocabulary.count("walk") == 40'000);
  CHECK(vocabulary.size() == 20'001);
}

TEST_CASE("English stop words are left out under any tokenizer") {
  const std::map<int, std::string> notes{{1, "Why doesn't it have any of THESE cats?"}};
  const ss::VocabularyOptions options{.stop_words = ss::english_stop_words()};
  CHECK(ss::document_counts(notes, options).col_labels() == ss::LabelIndex<>{"cats"});
  CHECK(ss::document_counts(notes, options, ss::ProseTokenizer{}).cols() == 1);
  CHECK(ss::document_counts(notes, options, ss::StemmingTokenizer("english")).col_labels() ==
        ss::LabelIndex<>{"cat"});
}

TEST_CASE("A word that shares its stem with a stop word is still found") {
  const std::map<int, std::string> notes{{1, "A severe evening"}, {2, "Several cats, even"}};
  const ss::StemmingTokenizer stems("english");
  auto keywords = ss::keyword_index(notes, {.stop_words = ss::english_stop_words()}, stems);
  auto lsa = ss::lsa_index(notes, {.stop_words = ss::english_stop_words()}, stems);
  keywords.add(3, "several");
  lsa.add(3, "several");
  CHECK(labels_of(keywords.search("severity")) == std::vector{1});
  CHECK(lsa.search("evenings")[0].label == 1);
  CHECK(keywords.search("several").empty());
  CHECK(lsa.search("several").empty());
}

TEST_CASE("Phrases are found from counts, and joined") {
  std::string text = as_lines(random_sentences(500, 10, 20));
  for (int i = 0; i < 6; ++i) {
    const std::string other = 'w' + std::to_string(i);
    for (const char* rest : {" new york times\nnew york ", "\nnew ", "\nfar x", " away\n"}) {
      text.append(other).append(rest);
    }
  }
  const auto corpus = ss::make_corpus({text});
  const auto phrases = ss::find_phrases(corpus);
  REQUIRE(labels_of(phrases) == std::vector<std::string>{"new_york", "york_times"});
  const auto total = static_cast<double>(ss::tokenize(text).size());
  CHECK(phrases[0].score == Approx(std::log(total / 18) / std::log(total / 12)));
  CHECK(ss::find_phrases(corpus, {.stop_words = {"york"}}).empty());
  CHECK(ss::find_phrases(corpus, {.min_count = 7}).size() == 1);
  CHECK_THROWS_WITH(ss::find_phrases(corpus, {.threshold = 10}), mentions("threshold"));

  const auto joined = ss::join_phrases(corpus, phrases);
  CHECK(ss::build_vocabulary(joined).count("new_york") == 12);
  CHECK(labels_of(ss::find_phrases(joined)) == std::vector<std::string>{"new_york_times"});
  CHECK(ss::tokenize("New new York, new\nyork",
                     ss::PhraseTokenizer(phrases, ss::SimpleTokenizer{})) ==
        ss::tokenize("new new_york new york"));
}
