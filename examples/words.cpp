// Word vectors from counts: words with the same neighbours get vectors that point the same way.

#include <filesystem>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include <semspace/io/save/space.hpp>
#include <semspace/io/svg.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/matrix/print.hpp>
#include <semspace/plot/scatter.hpp>
#include <semspace/text/paragraphs.hpp>
#include <semspace/text/prose.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/word_vectors.hpp>

#include "support/model_file.hpp"
#include "support/program.hpp"

namespace ss = semspace;

namespace {

// A row of neighbour counts already describes a word. The SVD says the same in fewer numbers.
void three_sentences(const std::string& pictures) {
  const auto corpus =
      ss::make_corpus({"I like deep learning .", "I like NLP .", "I enjoy flying ."});
  const auto counts = ss::cooccurrence(corpus, {.window = 1});
  const auto f = ss::svd(counts, 2);
  std::cout << "Neighbours in three sentences:\n"
            << counts << "\nThe first two axes:\n"
            << f.u << '\n';
  if (pictures.empty()) return;
  ss::write_svg(example::output(pictures + "/three-sentences.svg"), ss::plot_scatter(f.u, 0, 1));
}

ss::Corpus open_corpus(const std::string& path, const std::string& wordnet,
                       const ss::ProseTokenizer& prose) {
  if (!wordnet.empty()) return ss::make_corpus({ss::read_wordnet(wordnet).glosses()}, prose);
  if (std::filesystem::is_directory(path)) return ss::unwrap(ss::read_corpus(path, prose));
  return ss::unwrap(ss::read_corpus(example::input(path), prose));
}

// A query must be spelt as the text was, and a saved model may be from semspace 0.1.
std::string spelling(const ss::Embedding<>& words, const std::string& word) {
  for (const bool first_edition : {false, true}) {
    const auto tokens = ss::tokenize(word, ss::ProseTokenizer{.first_edition = first_edition});
    if (tokens.size() == 1 && words.contains(tokens.front())) return tokens.front();
  }
  return word;
}

std::vector<std::string> sample_words(const ss::Embedding<>& words) {
  std::vector<std::string> sample{"cat", "violin", "king", "rain", "bread"};
  std::erase_if(sample, [&](const std::string& word) { return !words.contains(word); });
  if (sample.empty()) sample.push_back(words.labels()[words.size() / 10]);
  return sample;
}

void show(const std::string& question, const ss::Ranking<>& answers) {
  std::cout << question << ':' << std::fixed << std::setprecision(2);
  for (const auto& [word, cosine] : answers) std::cout << "  " << word << ' ' << cosine;
  std::cout << '\n';
}

// A second SVD, of a few words' centred vectors, finds the plane that best tells them apart.
void draw(const ss::Embedding<>& words, const std::vector<std::string>& queries,
          const std::string& file) {
  ss::LabelIndex<> near;
  for (const std::string& query : queries) near.add(spelling(words, query));
  for (const std::string& query : queries) {
    for (const auto& match : words.nearest(spelling(words, query), 8)) near.add(match.label);
  }
  const auto f = ss::svd(ss::normalize_rows(words.select(near).matrix()), 2, {.center = true});
  // In an embedding the earliest labels, here the queries, are the first to be written out.
  ss::write_svg(example::output(file),
                ss::plot_scatter(ss::Embedding<>(f.u), 0, 1, {.title = "Words and their nearest"}));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string own_corpus = example::data_file("corpus.txt");
  std::string path = own_corpus;
  std::string wordnet;
  std::string pictures;
  std::vector<std::string> queries;
  std::vector<std::string> analogy;
  int window = ss::WordVectorOptions{}.window;
  ss::ProseTokenizer prose;
  int dimensions = 0;
  int min_count = 0;
  int top = 5;

  example::Program program("Word vectors from text, by counting and SVD");
  program.input_option("text", &path, "UTF-8 text, wrapped or with a sentence a line, or a folder");
  program.input_option("--wordnet", &wordnet,
                       "Learn from the glosses in this WordNet folder instead");
  program.option("-w,--word", &queries, "Words whose nearest words to show");
  program.option("--analogy", &analogy, "A B C: A is to B as C is to what?");
  program.option("-n,--top", &top, "Answers to show");
  program.training_option("-d,--dimensions", &dimensions, "0 suits the text's length");
  program.training_option("--min-count", &min_count,
                          "Leave out rarer words; 0 suits the text's length");
  program.training_option("--window", &window, "Neighbours on each side");
  program.training_option("--skip-invalid", &prose.skip_invalid,
                          "Read on past bytes that are not UTF-8");
  program.option("--pictures", &pictures, "Write SVG pictures into this folder");
  example::ModelFile model_file(program);
  return program.run(argc, argv, [&] {
    if (!analogy.empty() && analogy.size() != 3)
      throw ss::InvalidArgument("--analogy takes three words");
    if (!pictures.empty()) std::filesystem::create_directories(pictures);
    const auto words = model_file.load_or_fit([&] {
      if (path == own_corpus) three_sentences(pictures);
      const ss::Corpus corpus = open_corpus(path, wordnet, prose);
      if (prose.skip_invalid) {
        std::cout << "Bytes skipped as not UTF-8: " << ss::count_invalid_bytes(corpus) << '\n';
      }
      // On real text, raw counts mostly measure how common "the" is. word_vectors weights each
      // count by how far it exceeds chance (PPMI) before it takes the SVD.
      ss::WordVectorOptions options{.window = window, .progress = example::progress_bar()};
      if (dimensions != 0) options.dimensions = dimensions;
      if (min_count != 0) options.min_count = min_count;
      return ss::word_vectors(corpus, options);
    });
    std::cout << words.size() << " words in " << words.dimensions() << " dimensions\n";

    if (queries.empty() && analogy.empty()) queries = sample_words(words);
    for (const std::string& query : queries) {
      show("Near " + query, words.nearest(spelling(words, query), top));
    }
    if (!analogy.empty()) {
      show(analogy[0] + " is to " + analogy[1] + " as " + analogy[2] + " is to",
           words.analogy(spelling(words, analogy[0]), spelling(words, analogy[1]),
                         spelling(words, analogy[2]), top));
    }
    if (!pictures.empty() && !queries.empty()) draw(words, queries, pictures + "/words.svg");
  });
}
