#include <algorithm>
#include <filesystem>
#include <utility>

#include <semspace/core/line_reader.hpp>
#include <semspace/vsa/classifier.hpp>
#include <semspace/vsa/ngram_encoder.hpp>

#include "vsa/support.hpp"

namespace {

/// The first `limit` lines of each language, as (language, sentence).
auto language_sentences(const std::string& part, int limit) {
  std::vector<std::pair<std::string, std::string>> sentences;
  for (const auto& file : std::filesystem::directory_iterator(public_data("language-id/" + part))) {
    ss::LineReader lines(file.path());
    for (int count = 0; count < limit && lines.next(); ++count)
      sentences.emplace_back(file.path().stem().string(), lines.line());
  }
  std::ranges::sort(sentences);
  return sentences;
}

}  // namespace

TEST_CASE("4-grams of a third of the training text identify 98% of sentences", "[.data]") {
  ss::ItemMemory<unsigned char> bytes(10'000);
  for (int byte = 0; byte < 256; ++byte) bytes.add(byte);
  const ss::NgramEncoder ngrams(bytes, 4);
  ss::Classifier<> classifier(10'000);
  auto training = language_sentences("train", 3'333);
  for (const auto& [language, text] : training) classifier.learn(language, ngrams.encode(text));
  ss::Random(1).shuffle(training);
  for (const auto& [language, text] : training)
    classifier.retrain(language, ngrams.encode(text), {.margin = 0.04, .weight = 2});

  const auto tests = language_sentences("test", 1'000);
  REQUIRE(tests.size() == 21'000);
  const auto right = std::ranges::count_if(tests, [&](const auto& sentence) {
    return classifier.nearest(ngrams.encode(sentence.second), 1).front().label == sentence.first;
  });
  CHECK(right >= 20'580);
}
