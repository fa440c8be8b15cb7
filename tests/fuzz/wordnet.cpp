// WordNet's database: the input is data.noun, a form feed, then index.noun.

#include <fstream>

#include <semspace/io/wordnet.hpp>

#include "fuzz.hpp"

void fuzz(std::string_view bytes, unsigned /*choices*/) {
  static const ScratchFolder folder;
  for (const char* name : {"data.noun", "index.noun"}) {
    std::filesystem::remove(folder / name);  // Truncating a file makes ext4 wait for the disk.
    std::ofstream(folder / name, std::ios::binary) << ss::detail::take_until(bytes, '\f');
  }
  const auto wordnet = ss::read_wordnet(folder / ".");
  require(wordnet.hierarchy(ss::PartOfSpeech::noun).size() == wordnet.names().size());
}
