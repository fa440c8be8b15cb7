// A hierarchy in the Poincaré ball: train, score, ask about a node, and draw.

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <string>
#include <tuple>

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/save/hierarchy.hpp>
#include <semspace/io/save/poincare.hpp>
#include <semspace/io/svg.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/plot/disk.hpp>
#include <semspace/plot/hierarchy.hpp>
#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/train.hpp>

#include "support/model_file.hpp"
#include "support/program.hpp"

namespace ss = semspace;

namespace {

ss::Hierarchy<> read(const std::string& path, const std::string& root) {
  const auto whole = std::filesystem::is_directory(path)
                         ? ss::read_wordnet(path).hierarchy(ss::PartOfSpeech::noun)
                         : ss::read_hierarchy(example::input(path));
  return root.empty() ? whole : whole.subtree(root);
}

// A node with something both above and below it, if there is one.
std::string typical_node(const ss::Hierarchy<>& tree) {
  if (tree.contains("dog.n.01")) return "dog.n.01";
  return std::ranges::max(tree.labels(), {}, [&](const std::string& node) {
    return tree.depth(node) * std::ssize(tree.children(node));
  });
}

// The answers come from the points alone. The hierarchy only marks them.
void describe(const ss::PoincareEmbedding<>& ball, const ss::Hierarchy<>& tree,
              const std::string& node) {
  const auto nearest = ball.nearest(node, 8);
  std::cout << "\nNearest to " << node << ", which is " << ball.depth(node) << " from the origin\n";
  for (const auto& [label, distance] : nearest) {
    const bool above = tree.is_a(node, label);
    std::cout << std::setw(8) << distance << "  " << label << (above ? "  (an ancestor)\n" : "\n");
  }
  std::cout << "Likely descendants\n";
  for (const auto& [label, score] : ball.likely_descendants(node, 5)) {
    const bool below = tree.is_a(label, node);
    std::cout << std::setw(8) << score << "  " << label << (below ? "  (a descendant)\n" : "\n");
  }
}

void draw(const ss::PoincareEmbedding<>& ball, const ss::Hierarchy<>& tree,
          const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  ss::write_svg(folder / "hierarchy.svg", ss::plot_hierarchy(tree));
  const auto disk = ball.dimensions() == 2 ? ball : ss::embed_poincare(tree, {.dimensions = 2});
  ss::write_svg(folder / "disk.svg", ss::plot_disk(disk, tree));
  std::cout << "\nhierarchy.svg and disk.svg are in " << folder.string() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  std::string path = example::data_file("mammals.tsv");
  std::string root;
  std::string node;
  std::string pictures;
  int dimensions = 5;
  int epochs = 0;
  example::Program program("Embeds a hierarchy in the Poincaré ball.");
  program.option("file", &path, "A table of (child, parent), or WordNet's folder for its nouns");
  program.option("--root", &root, "Use only this node and those below it");
  program.option("--node", &node, "The node to ask about");
  program.option("-d,--dimensions", &dimensions, "The ball's dimensions");
  program.option("--epochs", &epochs, "0 chooses by size");
  program.option("--pictures", &pictures, "Draw the hierarchy and its disk into this folder");
  example::ModelFile model_file(program);

  return program.run(argc, argv, [&] {
    const auto [tree, ball] = model_file.load_or_fit([&] {
      const auto nodes = read(path, root);
      const ss::PoincareOptions options{
          .dimensions = dimensions, .epochs = epochs, .progress = example::progress_bar()};
      return std::tuple(nodes, ss::embed_poincare(nodes, options));
    });
    std::cout << tree.size() << " nodes, " << tree.edges().size() << " edges and "
              << tree.closure().size() << " (node, ancestor) pairs\n";

    const auto scores = ss::evaluate_reconstruction(ball, tree);
    std::cout << std::fixed << std::setprecision(3) << "In " << ball.dimensions()
              << " dimensions, ancestors have mean rank " << scores.mean_rank << " and MAP "
              << scores.mean_average_precision << '\n';

    describe(ball, tree, node.empty() ? typical_node(tree) : node);
    if (!pictures.empty()) draw(ball, tree, pictures);
  });
}
