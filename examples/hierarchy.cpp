// A hierarchy or a graph in the Poincaré ball: train, score, ask about a node, and draw.

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/obo.hpp>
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
#include "support/table_flags.hpp"

namespace ss = semspace;

namespace {

using Ball = ss::PoincareEmbedding<>;

struct Job {
  std::string path = example::data_file("mammals.tsv");
  std::string root;
  std::string node;
  std::string pictures;
  bool graph = false;
  bool undirected = false;
  int dimensions = 0;
  int epochs = 0;
  ss::TableOptions table;
  std::optional<ss::Ontology> ontology;

  [[nodiscard]] std::string name(const std::string& label) const {
    return ontology ? ontology->name(label) : label;
  }

  [[nodiscard]] ss::PlotOptions<> plot_options() const {
    return {.name = [this](const std::string& label) { return name(label); }};
  }

  [[nodiscard]] ss::PoincareOptions options(bool is_forest) const {
    const int suitable = is_forest ? 5 : 10;
    return {.dimensions = dimensions == 0 ? suitable : dimensions,
            .epochs = epochs,
            .progress = example::progress_bar()};
  }

  void save_picture(const std::string& file, const std::string& svg) const {
    const auto target = example::output(std::filesystem::path(pictures) / file);
    std::filesystem::create_directories(pictures);
    ss::write_svg(target, svg);
    std::cout << "Drew " << target.string() << '\n';
  }
};

ss::Hierarchy<> read_whole_hierarchy(Job& job) {
  if (std::filesystem::is_directory(job.path)) {
    return ss::read_wordnet(job.path).hierarchy(ss::PartOfSpeech::noun);
  }
  if (job.path.ends_with(".obo") || job.path.ends_with(".obo.gz")) {
    job.ontology = ss::read_obo(example::input(job.path));
    return job.ontology->hierarchy;
  }
  return ss::read_hierarchy(example::input(job.path), job.table);
}

std::tuple<ss::Hierarchy<>, Ball> fit_hierarchy(Job& job) {
  const auto whole = read_whole_hierarchy(job);
  const auto tree = job.root.empty() ? whole : whole.subtree(job.root);
  const bool is_forest = tree.edges().size() + std::ssize(tree.roots()) == tree.size();
  return {tree, ss::embed_poincare(tree, job.options(is_forest))};
}

std::tuple<ss::RelatedPairs<>, Ball> fit_graph(const Job& job) {
  if (!job.root.empty()) throw ss::InvalidArgument("--root needs a hierarchy, not a graph");
  const auto given = ss::read_related_pairs(example::input(job.path), job.table);
  const auto graph = job.undirected ? given.undirected() : given;
  return {graph, ss::embed_poincare(graph, job.options(false))};
}

void print_scores(const Ball& ball, const ss::RelatedPairs<>& pairs, std::string_view related) {
  const auto scores = ss::evaluate_reconstruction(ball, pairs);
  std::cout << std::fixed << std::setprecision(3) << "In " << ball.dimensions() << " dimensions, "
            << related << " have mean rank " << scores.mean_rank << " and MAP "
            << scores.mean_average_precision << '\n';
}

// The answers come from the model alone. The input only marks those that are right.
void print_answers(const Job& job, const ss::Ranking<>& answers, std::string_view mark,
                   const auto& is_right) {
  for (const auto& [label, score] : answers) {
    std::cout << std::setw(8) << score << "  " << job.name(label) << (is_right(label) ? mark : "")
              << '\n';
  }
}

void show_neighbours(const Job& job, const Ball& ball, const ss::RelatedPairs<>& pairs,
                     const std::string& node, std::string_view mark) {
  const auto nearest = ball.nearest(node, 8);
  std::cout << "\nNearest to " << job.name(node) << ", which is " << ball.depth(node)
            << " from the origin\n";
  print_answers(job, nearest, mark, [&](const auto& other) { return pairs.contains(node, other); });
}

void draw_disk(const Job& job, const Ball& ball, const auto& nodes) {
  const auto disk = ball.dimensions() == 2 ? ball : ss::embed_poincare(nodes, {.dimensions = 2});
  job.save_picture("disk.svg", ss::plot_disk(disk, nodes, job.plot_options()));
}

// A node with something both above and below it, if there is one.
std::string typical_node(const ss::Hierarchy<>& tree) {
  if (tree.contains("dog.n.01")) return "dog.n.01";
  return std::ranges::max(tree.labels(), {}, [&](const std::string& node) {
    return tree.depth(node) * std::ssize(tree.children(node));
  });
}

void explore(const Job& job, const std::tuple<ss::Hierarchy<>, Ball>& model) {
  const auto& [tree, ball] = model;
  example::print_hierarchy_summary(tree);
  print_scores(ball, tree.closure(), "ancestors");
  const std::string node = job.node.empty() ? typical_node(tree) : job.node;
  show_neighbours(job, ball, tree.closure(), node, "  (an ancestor)");
  std::cout << "Likely parents\n";
  print_answers(job, ball.likely_parents(node, 3), "  (a parent)",
                [&](const auto& other) { return tree.edges().contains(node, other); });
  std::cout << "Likely descendants\n";
  print_answers(job, ball.likely_descendants(node, 5), "  (a descendant)",
                [&](const auto& other) { return tree.is_a(other, node); });
  if (job.pictures.empty()) return;
  job.save_picture("hierarchy.svg", ss::plot_hierarchy(tree, job.plot_options()));
  draw_disk(job, ball, tree);
}

void explore(const Job& job, const std::tuple<ss::RelatedPairs<>, Ball>& model) {
  const auto& [graph, ball] = model;
  const bool undirected = graph.is_undirected();
  std::cout << "Read a graph of " << graph.labels().size() << " nodes and "
            << graph.size() / (undirected ? 2 : 1) << (graph.weighted() ? " weighted" : "")
            << (undirected ? " undirected" : " directed") << " edges\n";
  print_scores(ball, graph, "neighbours");
  const std::string node = job.node.empty() ? graph.labels()[0] : job.node;
  show_neighbours(job, ball, graph, node, "  (a neighbour)");
  if (!job.pictures.empty()) draw_disk(job, ball, graph);
}

bool says(const ss::Error& error, std::string_view words) {
  return std::string_view(error.what()).find(words) != std::string_view::npos;
}

}  // namespace

int main(int argc, char** argv) {
  Job job;
  example::Program program("Embeds a hierarchy or a graph in the Poincaré ball.");
  program.input_option("file", &job.path,
                       "A table of (child, parent) or of edges, paths, an OBO file, or WordNet's "
                       "folder for its nouns");
  program.training_option("--root", &job.root, "Use only this node and those below it");
  program.training_option("--graph", &job.graph, "Take the edges as they are, as with a cycle");
  program.training_option("--undirected", &job.undirected, "Take each edge both ways");
  program.training_option("-d,--dimensions", &job.dimensions, "0 is 5 for a forest, and else 10");
  program.training_option("--epochs", &job.epochs, "0 chooses by size");
  program.option("--node", &job.node, "The node to ask about");
  program.option("--pictures", &job.pictures, "Draw the hierarchy and its disk into this folder");
  example::TableFlags table(program);
  example::ModelFile model_file(program);

  return program.run(argc, argv, [&] {
    job.table = table.options();
    if (!job.graph && !job.undirected) {
      try {
        return explore(job, model_file.load_or_fit([&] { return fit_hierarchy(job); }));
      } catch (const ss::FileError& error) {
        // A table with a cycle is read again as a graph, which the standard input cannot be.
        if (says(error, "not a hierarchy: a cycle") && job.path != "-") {
          std::cout << error.what() << "\nSo it is taken as a graph.\n";
        } else if (!says(error, "holds \"(RelatedPairs")) {
          throw;
        }
      }
    }
    explore(job, model_file.load_or_fit([&] { return fit_graph(job); }));
  });
}
