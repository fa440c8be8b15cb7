// Document search: index a folder, then find its files by their words and by their subject.

#include <filesystem>
#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/line_reader.hpp>
#include <semspace/io/save/text.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/stem.hpp>
#include <semspace/text/stop_words.hpp>

#include "support/model_file.hpp"
#include "support/program.hpp"

namespace ss = semspace;

namespace {

using Documents = std::map<std::string, std::string>;

// A folder's files under their paths, or one file's lines under their numbers and first words.
Documents read_collection(const std::string& path) {
  if (std::filesystem::is_directory(path)) {
    const auto files = ss::read_documents(
        path, [](const ss::FileError& error) { std::cerr << "Skipped " << error.what() << '\n'; });
    return {files.begin(), files.end()};
  }
  Documents documents;
  for (ss::LineReader lines(example::input(path)); lines.next();) {
    const std::string_view line = lines.line();
    const std::string start(line.substr(0, line.find(' ', 70)));
    documents.emplace(std::to_string(lines.line_number()) + ": " + start, line);
  }
  return documents;
}

void show(const ss::Ranking<>& hits) {
  if (hits.empty()) std::cout << "No document matches.\n";
  for (const auto& [label, score] : hits) {
    std::cout << std::fixed << std::setprecision(2) << score << "  " << label << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::string path = example::data_file("corpus.txt");
  std::string language = "english";
  std::vector<std::string> queries;
  ss::LsaOptions options;
  int top = 10;

  example::Program program("Search documents by BM25 blended with latent semantic analysis");
  program.input_option("documents", &path, "A folder of texts, or a file with a document a line");
  program.training_option("--language", &language, "Whose word endings to ignore",
                          ss::stemmer_languages());
  program.training_option("-d,--dimensions", &options.dimensions, "Axes of the latent space");
  program.training_option("--keyword-weight", &options.keyword_weight,
                          "From 0, for the subject alone, to 1, for the query's words alone");
  program.repeated_option("-q,--query", &queries, "Answer this, and show no prompt");
  program.option("-n,--top", &top, "Documents to show");
  example::ModelFile model_file(program);
  return program.run(argc, argv, [&] {
    const auto index = model_file.load_or_fit([&] {
      ss::LsaOptions chosen = options;
      if (language == "english") chosen.stop_words = ss::english_stop_words();
      chosen.progress = example::progress_bar();
      return ss::lsa_index(read_collection(path), chosen, ss::StemmingTokenizer(language));
    });
    std::cout << index.size() << " documents, " << index.weights().terms().size() << " terms, "
              << index.dimensions() << " dimensions\n";

    if (argc == 1) queries = {"Barking puppies", "playing the violin"};
    for (const std::string& query : queries) {
      std::cout << "\n> " << query << '\n';
      show(index.search(query, top));
    }
    if (queries.empty()) {
      example::prompt("Type a query, or quit.",
                      [&](std::string_view query) { show(index.search(query, top)); });
    }
  });
}
