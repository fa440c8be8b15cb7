#include <filesystem>
#include <string>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/io/gzip.hpp>
#include <semspace/io/word_pairs.hpp>
#include <semspace/svd/svd.hpp>
#include <semspace/text/evaluation.hpp>
#include <semspace/text/word_vectors.hpp>

#include "support/test.hpp"

namespace {

/// The letters a to z of the dictionary, in lower case and with a paragraph a line.
std::string dictionary_text(const std::filesystem::path& path) {
  std::string text;
  for (ss::LineReader lines(ss::gzip(path), {.require_utf8 = false});
       lines.next_including_blank();) {
    for (const char c : ss::detail::ascii_lowercase(lines.line()))
      text += c >= 'a' && c <= 'z' ? c : ' ';
    text += lines.line().empty() ? '\n' : ' ';
  }
  return text;
}

}  // namespace

TEST_CASE("The GCIDE dictionary gives the known PPMI matrix, and good vectors", "[.data]") {
  const auto wordsim = ss::read_word_pairs(public_data("word-similarity/wordsim353.tsv"));
  const auto men = ss::read_word_pairs(public_data("word-similarity/men-dev.txt"));
  const std::filesystem::path dictionary = "/usr/share/dictd/gcide.dict.dz";
  if (!exists(dictionary)) {
    WARN("skipped: Debian's dict-gcide is not installed");
    return;
  }
  const auto corpus = ss::make_corpus({dictionary_text(dictionary)});

  // These figures were computed with SciPy, in double.
  const auto matrix = ss::ppmi(ss::cooccurrence(
      corpus, {.window = 5, .min_count = 10, .weights = ss::WindowWeights::linear}));
  CHECK(matrix.rows() == 28'227);
  CHECK(matrix.entry_count() == 6'204'177);
  const auto f = ss::svd(matrix.cast<float>(), 300);
  CHECK(f.s[0] == Approx(1190.2511).epsilon(1e-5));
  CHECK(f.s[99] == Approx(146.45585).epsilon(1e-5));
  CHECK(f.s[299] == Approx(115.30411).epsilon(1e-5));

  const auto words = ss::word_vectors(corpus);
  const auto scores = ss::evaluate_word_pairs(words, wordsim);
  CHECK(scores.used == 298);
  CHECK(scores.spearman >= 0.70);
  CHECK(ss::evaluate_word_pairs(words, men).spearman >= 0.74);
}
