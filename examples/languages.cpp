// Tells languages apart by their letter n-grams, with one hypervector for each language.

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/line_reader.hpp>
#include <semspace/vsa/classifier.hpp>
#include <semspace/vsa/ngram_encoder.hpp>

#include "support/program.hpp"

namespace ss = semspace;

namespace {

struct Sentence {
  std::string language;
  std::string text;
};

/// Every line of every LANGUAGE.txt in a folder.
std::vector<Sentence> read_sentences(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".txt") files.push_back(entry.path());
  std::ranges::sort(files);

  std::vector<Sentence> sentences;
  for (const auto& file : files) {
    for (ss::LineReader lines(file); lines.next();)
      sentences.push_back({file.stem().string(), ' ' + std::string(ss::trim(lines.line())) + ' '});
  }
  if (sentences.empty()) throw ss::FileError(folder.string() + " has no .txt file with any text");
  return sentences;
}

/// The symbols are bytes, so any script works.
ss::ItemMemory<unsigned char> alphabet(int dimensions, int seed) {
  ss::ItemMemory<unsigned char> bytes(dimensions, seed);
  for (int byte = 0; byte < 256; ++byte) bytes.add(byte);
  for (int letter = 0; letter < 26; ++letter) bytes.assign('A' + letter, bytes['a' + letter]);
  return bytes;
}

}  // namespace

int main(int argc, char** argv) {
  std::string folder = example::data_file("languages");
  std::vector<std::string> questions;
  int dimensions = 10'000;
  int n = 4;
  int passes = 2;
  int seed = 1;

  example::Program program("Identifies the language of a sentence");
  program.option("folder", &folder,
                 "Holds train/ and test/, each with a LANGUAGE.txt of sentences");
  program.option("--text", &questions, "Sentences to identify, in place of those in test/");
  program.option("-d,--dimensions", &dimensions, "Components of a vector");
  program.option("-n", &n, "Letters in an n-gram");
  program.option("--passes", &passes, "Passes of retraining on close calls");
  program.option("--seed", &seed, "Chooses the random vectors");
  return program.run(argc, argv, [&] {
    const ss::NgramEncoder ngrams(alphabet(dimensions, seed), n);
    ss::Bundle sample(dimensions);
    const auto encode = [&](std::string_view text) -> const ss::Bundle& {
      ngrams.encode_into(sample, text);
      return sample;
    };

    auto training = read_sentences(std::filesystem::path(folder) / "train");
    ss::Classifier<> classifier(dimensions);
    for (const auto& [language, text] : training) classifier.learn(language, encode(text));
    ss::Random random(seed);
    for (int pass = 0; pass < passes; ++pass) {
      random.shuffle(training);
      for (const auto& [language, text] : training)
        classifier.retrain(language, encode(text), {.margin = 0.04, .weight = 2});
    }
    std::cout << "Learnt " << classifier.labels().size() << " languages from " << training.size()
              << " sentences\n";

    for (const std::string& text : questions) {
      const auto match = classifier.classify(encode(' ' + text + ' '));
      std::cout << (match ? match->label : "unknown") << '\t' << text << '\n';
    }
    if (!questions.empty()) return;

    const auto tests = read_sentences(std::filesystem::path(folder) / "test");
    double right = 0;
    int doubtful = 0;
    for (const auto& [language, text] : tests) {
      const ss::Match<> best = classifier.nearest(encode(text), 1).front();
      if (best.label == language) ++right;
      if (!best.significant) ++doubtful;
    }
    std::cout << std::fixed << std::setprecision(2) << 100 * right / std::ssize(tests) << "% of "
              << tests.size() << " test sentences are nearest to their own language; " << doubtful
              << " are too faint to be sure of\n";
  });
}
