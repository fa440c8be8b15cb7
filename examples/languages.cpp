// Tells languages apart by their letter n-grams, with one hypervector for each language.

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <semspace/core/line_reader.hpp>
#include <semspace/io/save/vsa.hpp>
#include <semspace/vsa/classifier.hpp>
#include <semspace/vsa/ngram_encoder.hpp>

#include "support/model_file.hpp"
#include "support/program.hpp"

namespace ss = semspace;

namespace {

struct Sentence {
  std::string language;
  std::string text;
};

/// So that the first and last words begin and end as the others do.
std::string padded(std::string_view text) {
  return ' ' + std::string(ss::detail::trim(text)) + ' ';
}

/// Every line of every LANGUAGE.txt in a folder.
std::vector<Sentence> read_sentences(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".txt" && !entry.path().filename().string().starts_with('.'))
      files.push_back(entry.path());
  std::ranges::sort(files);

  std::vector<Sentence> sentences;
  for (const auto& file : files) {
    for (ss::LineReader lines(file); lines.next();)
      sentences.push_back({file.stem().string(), padded(lines.line())});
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

struct Settings {
  int dimensions = 10'000;
  int n = 4;
  int passes = 2;
  int seed = 1;
};

using Model = std::tuple<ss::NgramEncoder<unsigned char>, ss::Classifier<>>;

Model train(std::vector<Sentence> sentences, const Settings& settings) {
  const ss::NgramEncoder ngrams(alphabet(settings.dimensions, settings.seed), settings.n);
  ss::Classifier<> classifier(settings.dimensions);
  ss::Bundle sample(settings.dimensions);
  for (const auto& [language, text] : sentences) {
    ngrams.encode_into(sample, text);
    classifier.learn(language, sample);
  }
  // The sums are mostly the n-grams that related languages share. Close calls bring out the rest.
  ss::Random random(settings.seed);
  for (int pass = 0; pass < settings.passes; ++pass) {
    random.shuffle(sentences);
    for (const auto& [language, text] : sentences) {
      ngrams.encode_into(sample, text);
      classifier.retrain(language, sample, {.margin = 0.04, .weight = 2});
    }
  }
  return {ngrams, classifier};
}

void evaluate(const Model& model, const std::vector<Sentence>& sentences) {
  const auto& [ngrams, classifier] = model;
  int right = 0;
  int doubtful = 0;
  for (const auto& [language, text] : sentences) {
    const ss::Match<> best = classifier.nearest(ngrams.encode(text), 1).front();
    if (best.label == language) ++right;
    if (!best.significant) ++doubtful;
  }
  std::cout << std::fixed << std::setprecision(2) << 100.0 * right / std::ssize(sentences)
            << "% of " << sentences.size()
            << " test sentences are nearest to their own language, of "
            << classifier.labels().size() << "; " << doubtful << " are too faint to be sure of\n";
}

}  // namespace

int main(int argc, char** argv) {
  std::string folder = example::data_file("languages");
  std::vector<std::string> questions;
  Settings settings;

  example::Program program("Identifies the language of a sentence");
  program.option("folder", &folder,
                 "Holds train/ and test/, each with a LANGUAGE.txt of sentences");
  program.option("--text", &questions, "Sentences to identify, in place of those in test/");
  program.training_option("-d,--dimensions", &settings.dimensions, "Components of a vector");
  program.training_option("-n", &settings.n, "Letters in an n-gram");
  program.training_option("--passes", &settings.passes, "Passes of retraining on close calls");
  program.training_option("--seed", &settings.seed, "Chooses the random vectors");
  const example::ModelFile model_file(program);
  return program.run(argc, argv, [&] {
    example::protect(folder + "/train");
    example::protect(folder + "/test");
    const Model model =
        model_file.load_or_fit([&] { return train(read_sentences(folder + "/train"), settings); });
    if (questions.empty()) evaluate(model, read_sentences(folder + "/test"));
    const auto& [ngrams, classifier] = model;
    for (const std::string& text : questions) {
      const auto match = classifier.classify(ngrams.encode(padded(text)));
      std::cout << (match ? match->label : "unknown") << '\t' << text << '\n';
    }
  });
}
