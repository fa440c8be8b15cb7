// Common sense by SVD: a semantic network becomes a matrix, and its strongest axes predict facts
// that nobody stated and tell which concepts are alike.

#include <filesystem>
#include <iostream>
#include <string>

#include <semspace/io/save/svd.hpp>
#include <semspace/io/svg.hpp>
#include <semspace/matrix/normalize.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/plot/scatter.hpp>
#include <semspace/plot/singular_values.hpp>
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
  std::cout << "\nLikely to be true of " << subject << ":\n" << guesses.top(5);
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
void compare_fairly(const Facts& a, int axes, const std::string& subject) {
  const Factors f = ss::svd(ss::normalize_all(a), axes, {.progress = example::progress_bar()});
  std::cout << "\nBy dot product, after normalising the matrix:\n"
            << ss::similarity(f).row(subject).top(5);
}

void draw(const Factors& f, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  ss::write_svg(example::output(folder / "singular-values.svg"), ss::plot_singular_values(f));
  ss::write_svg(example::output(folder / "concepts.svg"),
                ss::plot_scatter(f.u, 0, f.s.size() > 1 ? 1 : 0));
  std::cout << "\nsingular-values.svg and concepts.svg are in " << folder.string() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  example::Program program("Predicts facts and finds similar concepts in a semantic network.");
  example::NetworkFile network_file(program);
  example::ModelFile model_file(program);
  int axes = 100;
  std::string subject;
  std::string pictures;
  program.training_option("-k,--axes", &axes, "How many axes to keep");
  program.option("--concept", &subject, "What to ask about; by default pig, or a central concept");
  program.option("--pictures", &pictures, "Draw the values and the first axes into this folder");

  return program.run(argc, argv, [&] {
    Facts a;  // stays empty if the SVD is loaded
    const Factors f = model_file.load_or_fit([&] {
      // An edge such as (pig, IsA, swine) gives pig the feature IsA/swine, and swine pig\IsA.
      a = ss::concept_feature_matrix(network_file.read(), {.cutoff = network_file.cutoff()});
      network_file.require_concepts(a.rows());
      std::cout << a;
      return ss::svd(a, axes, {.progress = example::progress_bar()});
    });
    if (subject.empty()) {
      subject = f.u.row_labels().contains("pig") ? "pig" : f.u.col(0).top(1).front().label;
    }
    show_axes(f);
    if (f.u.row(subject).values().isZero(0)) {
      std::cout << "\nNo axis touches " << subject << ": it shares no feature, directly or through "
                << "others, with the concepts that the " << f.s.size() << " axes describe.\nSo its "
                << "cosine with every concept is 0, and nothing is predicted of it. More axes (-k) "
                << "may reach it.\n";
    } else {
      predict(f, a, subject);
      compare(f, subject);
      if (a.rows() > 0) compare_fairly(a, axes, subject);
    }
    if (!pictures.empty()) draw(f, pictures);
  });
}
