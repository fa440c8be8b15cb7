// A record whose keys are projected word vectors, so that it answers to words it has never held.

#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include <semspace/io/save/vsa.hpp>
#include <semspace/io/vectors.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/word_vectors.hpp>
#include <semspace/vsa/projection.hpp>
#include <semspace/vsa/record.hpp>

#include "support/model_file.hpp"
#include "support/program.hpp"

namespace ss = semspace;

namespace {

ss::Embedding<> vectors_from_wordnet() {
  example::protect(SEMSPACE_WORDNET_DIR);
  std::istringstream glosses(std::string(ss::read_wordnet(SEMSPACE_WORDNET_DIR).glosses()));
  return ss::word_vectors(
      ss::read_corpus(glosses),
      {.dimensions = 100, .min_count = 20, .progress = example::progress_bar()});
}

}  // namespace

int main(int argc, char** argv) {
  std::string path;
  std::string labels;
  int dimensions = 0;
  std::vector<std::string> questions{"cash", "town", "dialect", "meal", "hammer"};

  example::Program program("Asks a record about Mexico with words that only resemble its keys");
  example::ModelFile model_file(program);
  program.input_option("file", &path,
                       "Word vectors; by default they are learnt from WordNet's glosses");
  program.training_option("--labels", &labels, "Whether each line starts with a word",
                          {"true", "false"});
  program.training_option("--dimensions", &dimensions, "The numbers on each line; 0 finds out");
  program.option("--ask", &questions, "The words to ask with");
  return program.run(argc, argv, [&] {
    const ss::ItemMemory<> keys = model_file.load_or_fit([&] {
      ss::ReadVectorsOptions options;
      if (dimensions != 0) options.dimensions = dimensions;
      if (!labels.empty()) options.labels = labels == "true";
      return ss::to_item_memory(path.empty() ? vectors_from_wordnet()
                                             : ss::read_vectors(example::input(path), options));
    });

    std::cout << keys.size() << " words\n";

    const ss::Fields<> fields{
        {"money", "peso"}, {"city", "Guadalajara"}, {"language", "Spanish"}, {"food", "tacos"}};
    ss::ItemMemory<> fillers(keys.dimensions(), /*seed=*/1);
    for (const auto& [key, filler] : fields) {
      fillers.add(filler);
      std::cout << key << ": " << filler << '\n';
    }
    const ss::Bundle mexico = ss::encode_record(keys, fillers, fields);

    std::cout << '\n' << std::fixed << std::setprecision(1);
    for (const std::string& word : questions) {
      const auto answer = ss::read_field(keys, fillers, mexico, word);
      std::cout << word << "? ";
      if (answer) std::cout << answer->label << " (" << answer->sigmas << " sigmas)";
      std::cout << (answer ? "\n" : "nothing above chance\n");
    }
  });
}
