// Common sense from a semantic network. A link predictor finds facts that were hidden from it, and
// says why. Then the method at its heart, step by step: the network becomes a matrix, whose
// strongest axes fill its gaps and tell which concepts are alike.

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include <semspace/io/save/svd.hpp>
#include <semspace/io/svg.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/plot/scatter.hpp>
#include <semspace/plot/singular_values.hpp>
#include <semspace/reasoning/hold_out.hpp>
#include <semspace/reasoning/link_ranks.hpp>
#include <semspace/reasoning/views.hpp>
#include <semspace/space/print.hpp>
#include <semspace/svd/svd.hpp>

#include "support/model_file.hpp"
#include "support/network_file.hpp"
#include "support/program.hpp"

namespace ss = semspace;

namespace {

using Facts = ss::SparseMatrix<std::string, ss::Feature>;
using Factors = ss::Svd<std::string, ss::Feature>;

// Asks for the end of a hidden fact that is not `given`. If it comes first, shows why.
bool show_if_found(const ss::LinkPredictor<>& model, const ss::Assertion& fact, ss::Side given) {
  const auto [source, relation, target, weight] = fact;
  const ss::Network& known = model.network();
  if (weight <= 0 || !known.relations().contains(relation) || !known.concepts().contains(source) ||
      !known.concepts().contains(target)) {
    return false;
  }
  const bool forward = given == ss::Side::left;
  const auto best =
      (forward ? model.targets(source, relation) : model.sources(relation, target)).top(1);
  if (best.empty() || best[0].label != (forward ? target : source)) return false;
  std::cout << "\n(" << (forward ? source : "?") << ", " << relation << ", "
            << (forward ? "?" : target) << ")  " << best[0].label << '\n';
  auto reasons = model.explain(source, relation, target).reasons;
  if (reasons.size() > 3) reasons.resize(3);
  for (const auto& reason : reasons) std::cout << "  " << reason.label << '\n';
  return true;
}

// The facts that it shows are about the earliest concepts of `interesting` that have any.
void find_hidden_facts(const ss::Network& network, double share, const ss::Ranking<>& interesting) {
  const auto [rest, hidden] = ss::hold_out(network, {.share = share});
  const auto is_true = [](const ss::Network::Edge& edge) { return edge.weight > 0; };
  if (rest.edge_count() == 0 || std::ranges::none_of(hidden.edges(), is_true)) {
    std::cout << "\nThere are too few facts to hide that share of them (--hide).\n";
    return;
  }
  const auto model = ss::link_predictor(rest, {.progress = example::progress_bar()});
  const auto ranks = ss::evaluate_links(model, hidden);
  std::cout << '\n'
            << hidden.edge_count() << " facts were hidden, and each was asked for from both ends.\n"
            << "The hidden answer came first " << std::round(100 * ranks.hits(1))
            << "% of the time, and among the first ten " << std::round(100 * ranks.hits(10))
            << "%.\nSome that came first, with the strongest reasons:\n";
  int shown = 0;
  for (const auto& [name, likeness] : interesting) {
    const auto node = hidden.concepts().find(name);
    if (!node) continue;
    for (const auto& edge : hidden.edges()) {
      if (edge.source != *node && edge.target != *node) continue;
      const ss::Side given = edge.source == *node ? ss::Side::left : ss::Side::right;
      if (show_if_found(model, hidden.named(edge), given) && ++shown == 5) return;
    }
  }
}

// A = U S V'. A row of U places a concept on the axes, a row of V places a feature, and S holds the
// strength of each axis.
void show_axes(const Factors& f) {
  std::cout << "\nThe " << f.s.size() << " axes fall in strength from " << f.s.maxCoeff() << " to "
            << f.s.minCoeff() << ". The concepts and features highest on the first:\n"
            << f.u.col(0).top(3) << f.v.col(0).top(3);
}

// With only the strongest axes, U S V' cannot copy A, so it fills gaps with what is true of similar
// concepts. The product is never formed: a view works out just the cells that are asked for.
void predict(const Factors& f, const Facts& a, const std::string& subject) {
  const auto guesses = ss::new_predictions(ss::reconstruct(f), a, subject);
  std::cout << "\nNot stated of " << subject << ", but true of concepts like it:\n"
            << guesses.top(5);
  std::cout << "\nUnlikely:\n" << guesses.bottom(3);
}

// Dot products favour the concepts about which most is known. Cosines have a clear scale, from -1
// to 1, but magnify the concepts about which little is.
void compare(const Factors& f, const std::string& subject) {
  std::cout << "\nLike " << subject << ", by dot product:\n"
            << ss::similarity(f).row(subject).top(5);
  std::cout << "\nBy cosine:\n" << ss::cosine_similarity(f).row(subject).top(5);
}

// Normalising before the SVD avoids both: all concepts start nearly equal, and those that the axes
// describe poorly come out short.
void compare_fairly(const Factors& normalized, const std::string& subject) {
  std::cout << "\nBy dot product, after normalising the matrix:\n"
            << ss::similarity(normalized).row(subject).top(5);
}

bool is_untouched(const Factors& f, const std::string& subject) {
  return f.u.row(subject).values().isZero(0);
}

// The concepts nearest the subject, on the two directions in which they differ most. Each has the
// colour of the nearest of a few leaders, which are chosen to lie far apart.
std::string map_of_concepts(const Factors& f, const std::string& subject) {
  const auto cosines = ss::cosine_similarity(f);
  ss::LabelIndex<> near{subject};
  for (const auto& other : cosines.row(subject).top(150, {.min_score = 1e-6}))
    near.add(other.label);
  ss::DenseValues<double> directions(near.size(), f.s.size());
  for (ss::Index i = 0; i < near.size(); ++i) {
    directions.row(i) = f.u.row(near[i]).values().cwiseProduct(f.s).normalized();
  }
  const auto map = ss::svd(ss::DenseMatrix<>(near, directions), 2, {.center = true}).u;

  const std::array colors{"#c0392b", "#2f6db5", "#2e9447", "#e07b1a", "#8e44ad"};
  std::vector<std::string> leaders{subject};
  const auto distance = [&](const std::string& a, const std::string& b) {
    return (map.row(a).values() - map.row(b).values()).norm();
  };
  const auto leader_of = [&](const std::string& name) {
    return std::ranges::min_element(leaders, {},
                                    [&](const auto& one) { return distance(name, one); });
  };
  while (leaders.size() < colors.size()) {
    leaders.push_back(std::ranges::max(
        near, {}, [&](const auto& name) { return distance(name, *leader_of(name)); }));
  }
  const auto color = [&](const std::string& name) {
    return colors[leader_of(name) - leaders.begin()];
  };
  return ss::plot_scatter(
      map, 0, map.cols() > 1 ? 1 : 0,
      {.title = "The concepts most like " + subject, .color = color, .focus = subject});
}

void draw(const Factors& f, const std::string& subject, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  ss::write_svg(example::output(folder / "singular-values.svg"), ss::plot_singular_values(f));
  ss::write_svg(example::output(folder / "concepts.svg"), map_of_concepts(f, subject));
  std::cout << "\nsingular-values.svg and concepts.svg are in " << folder.string() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  example::Program program("Predicts facts and finds similar concepts in a semantic network.");
  example::NetworkFile network_file(program);
  example::ModelFile model_file(program);
  int axes = 100;
  double hide = 0.01;
  std::string subject;
  std::string pictures;
  program.training_option("-k,--axes", &axes, "How many axes to keep");
  program.training_option("--hide", &hide, "The share of the facts to hide and find again, or 0");
  program.option("--concept", &subject,
                 "What to ask about; by default sheep, or a central concept");
  program.option("--pictures", &pictures, "Draw the values and a map of concepts into this folder");

  return program.run(argc, argv, [&] {
    ss::Network network;  // both stay empty if the SVD is loaded
    Facts a;
    const Factors f = model_file.load_or_fit([&] {
      network = network_file.read();
      // An edge such as (pig, IsA, swine) gives pig the feature IsA/swine, and swine pig\IsA.
      a = ss::concept_feature_matrix(network, {.cutoff = network_file.cutoff()});
      network_file.require_concepts(a.rows());
      return ss::svd(a, axes, {.progress = example::progress_bar()});
    });
    if (subject.empty()) {
      subject = f.u.row_labels().contains("sheep") ? "sheep" : f.u.col(0).top(1).front().label;
    }
    const Factors normalized =
        a.rows() == 0 ? f
                      : ss::svd(ss::normalize_all(a), axes, {.progress = example::progress_bar()});
    if (a.rows() > 0) {
      const auto by_likeness = ss::cosine_similarity(f).row(subject).top(a.rows());
      if (hide != 0) find_hidden_facts(network, hide, by_likeness);
      std::cout << "\nThe whole network, as a matrix of concepts by features:\n" << a;
    }
    show_axes(f);
    if (is_untouched(f, subject)) {
      std::cout
          << "\nNo axis touches " << subject << ": no chain of shared features links it to "
          << "the concepts that the " << f.s.size() << " axes describe.\nSo its cosine with "
          << "every concept is 0, and nothing is predicted of it. More axes (-k) may reach it.\n";
    } else {
      predict(f, a, subject);
      compare(f, subject);
      if (a.rows() > 0 && !is_untouched(normalized, subject)) compare_fairly(normalized, subject);
    }
    if (!pictures.empty()) draw(normalized, subject, pictures);
  });
}
