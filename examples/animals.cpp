// Three spaces over one set of labels. For WordNet's animals, an SVD of their definitions tells
// what is similar, the Poincaré ball tells what is above, and hypervectors keep both answers as
// records.

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/io/save/poincare.hpp>
#include <semspace/io/save/svd.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/matrix/builder.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/poincare/train.hpp>
#include <semspace/space/print.hpp>
#include <semspace/space/views.hpp>
#include <semspace/svd/svd.hpp>
#include <semspace/text/ppmi.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/sign.hpp>

#include "support/model_file.hpp"
#include "support/program.hpp"
#include "support/table_flags.hpp"

namespace ss = semspace;

namespace {

constexpr int bits = 10'000;

// A row for each animal and a column for each word that defines it. The rows are given the
// hierarchy's own index, so the matrix, its SVD and the ball all share one table of labels.
ss::SparseMatrix<> definitions(const ss::WordNet& wordnet, const ss::LabelIndex<>& animals) {
  ss::SparseMatrixBuilder<> builder(animals, {});
  for (const std::string& animal : animals) {
    std::string gloss = ss::detail::ascii_lowercase(wordnet.synset(animal).gloss);
    std::ranges::replace_if(gloss, [](char c) { return c < 'a' || c > 'z'; }, ' ');
    for (std::string_view rest = ss::detail::trim(gloss); !rest.empty();) {
      builder.add(animal, ss::detail::take_word(rest), 1);
    }
  }
  return std::move(builder).build();
}

// An item memory on that same index.
template <std::invocable<const std::string&> VectorOf>
ss::ItemMemory<> memory_of(const ss::LabelIndex<>& animals, const VectorOf& vector_of) {
  std::vector<std::uint64_t> words;
  for (const std::string& animal : animals) {
    const ss::Hypervector vector = vector_of(animal);
    words.insert(words.end(), vector.words().begin(), vector.words().end());
  }
  return {bits, 0, animals, words};
}

// The most specific of the five nodes that lie nearest above `animal`; for the root, itself.
std::string group_of(const ss::PoincareEmbedding<>& ball, const std::string& animal) {
  const auto above = ball.likely_ancestors(animal, 5);
  if (above.empty()) return animal;
  return std::ranges::max(above, {}, [&](const auto& node) { return ball.depth(node.label); })
      .label;
}

// A record is the sum of three bound pairs: name * animal + like * its nearest by SVD + above * its
// group in the ball. Binding undoes itself, so either half of a pair fetches the other.
void query_records(const ss::ProductView<>& cosines, const ss::PoincareEmbedding<>& ball,
                   const std::string& subject) {
  ss::ItemMemory<> fresh(bits, /*seed=*/1);
  const auto items = memory_of(ball.labels(), [&](const auto& label) { return fresh.add(label); });
  const auto name = fresh.add("name");
  const auto like = fresh.add("like");
  const auto above = fresh.add("above");
  const auto records = memory_of(ball.labels(), [&](const std::string& animal) {
    const std::string similar = cosines.row(animal).without({animal}).top(1).at(0).label;
    return ss::sign(name * items[animal] + like * items[similar] +
                    above * items[group_of(ball, animal)]);
  });

  const std::string ancestor = items.winner(above * records[subject]).label;
  std::cout << "\nIts record of " << bits << " bits says that it is like "
            << items.winner(like * records[subject]).label << " and below " << ancestor
            << ".\nRecords with that same ancestor:\n";
  for (const auto& match : records.nearest(above * items[ancestor], 5)) {
    if (match.significant) std::cout << match.label << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::string folder = SEMSPACE_WORDNET_DIR;
  std::string root = "animal.n.01";
  std::string subject = "lion.n.01";
  example::Program program("Asks three vector spaces about one of WordNet's animals.");
  program.input_option("wordnet", &folder, "WordNet's folder");
  program.training_option("--root", &root, "Use the nouns below this one");
  program.option("--node", &subject, "The noun to ask about");
  example::ModelFile model_file(program);

  return program.run(argc, argv, [&] {
    const auto [f, ball] = model_file.load_or_fit([&] {
      const auto wordnet = ss::read_wordnet(folder);
      const auto animals = wordnet.hierarchy(ss::PartOfSpeech::noun).subtree(root);
      if (animals.size() < 2) throw ss::InvalidArgument("no noun lies below " + root);
      example::print_hierarchy_summary(animals);
      const auto weights = ss::normalize_rows(ss::ppmi(definitions(wordnet, animals.labels())));
      return std::tuple(ss::svd(weights, 100, {.progress = example::progress_bar()}),
                        ss::embed_poincare(animals, {.progress = example::progress_bar()}));
    });
    const auto cosines = ss::cosine_similarity(f);
    const auto similar = cosines.row(subject).without({subject}).top(5);
    std::cout << "\nDefined like " << subject << ", by cosine:\n" << similar;
    std::cout << "\nAbove it in the ball, by distance:\n" << ball.likely_ancestors(subject, 5);
    query_records(cosines, ball, subject);
  });
}
