// Small: 1,000 vectors of 50. Large: 100,000 of 128. Searches are for the top 10, with the 8-bit
// copy built, and a batch has 100 queries.

#include <string>
#include <vector>

#include <Eigen/Core>

#include <semspace/space/embedding.hpp>
#include <semspace/space/procrustes.hpp>
#include <semspace/space/views.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

template <ss::Real Scalar>
using Words = ss::Embedding<std::string, Scalar>;

/// Rows 0, 10, 20 and so on.
ss::LabelIndex<> every_tenth(const ss::LabelIndex<>& labels, Index count) {
  ss::LabelIndex<> chosen;
  for (Index i = 0; i < count; ++i) chosen.add(labels[10 * i]);
  return chosen;
}

bool is_rare(const std::string& word) { return word.starts_with("te"); }  // 1 in 44

template <ss::Real Scalar>
void time_building(const bench::Timer& timer, const Words<Scalar>& words) {
  const auto matrix = words.matrix();
  timer.time("`Embedding` from a matrix", [&] { return Words<Scalar>(matrix); });
  timer.time("That and a first search", [&] { return Words<Scalar>(matrix).nearest("ne"); });
  timer.time("That and `prepare_search`", [&] { Words<Scalar>(matrix).prepare_search(); });

  const auto tenth = every_tenth(words.labels(), words.size() / 10);
  timer.time("`select` a tenth", [&] { return words.select(tenth); });
  const auto part = words.select(tenth);
  timer.time("`add` a tenth, one by one", [&] {
    Words<Scalar> grown;
    for (Index i = 0; i < part.size(); ++i) grown.add(tenth[i], part.values().row(i));
    return grown;
  });
  Words<Scalar> edited = words;
  timer.time("`remove` and `add` one vector", [&] {
    edited.remove(tenth[1]);
    edited.add(tenth[1], part.values().row(1));
  });
  timer.time("`procrustes`", [&] { return ss::procrustes(words, part); });
}

template <ss::Real Scalar>
void time_queries(const bench::Timer& timer, const Words<Scalar>& words) {
  using enum ss::AnalogyRule;
  timer.time("`nearest` to a label", [&] { return words.nearest("ne"); });
  timer.time("`nearest`, top 500", [&] { return words.nearest("ne", 500); });
  timer.time("`nearest`, filter passing 2%",
             [&] { return words.nearest("ne", 10, {.filter = is_rare}); });
  timer.time("`nearest`, all above 0.4",
             [&] { return words.nearest("ne", words.size(), {.min_score = 0.4}); });
  timer.time("`analogy` by addition", [&] { return words.analogy("re", "ne", "se", 10); });
  timer.time("`analogy` by multiplication",
             [&] { return words.analogy("re", "ne", "se", 10, multiplication); });
  timer.time("`rank` of an unrelated label", [&] { return words.rank("ne", "se"); });

  const auto some = every_tenth(words.labels(), 100);
  const std::vector<std::string> labels(some.begin(), some.end());
  std::vector<typename Words<Scalar>::Analogy> analogies;
  analogies.reserve(labels.size());
  for (const std::string& label : labels) analogies.push_back({"re", "ne", label});
  timer.time("`nearest_each` label", [&] { return words.nearest_each(labels); });
  timer.time("`analogy_each`", [&] { return words.analogy_each(analogies, 10); });
  const auto part = words.select(every_tenth(words.labels(), words.size() / 20));
  timer.time("`nearest_all` of a twentieth", [&] { return part.nearest_all(); });
}

template <ss::Real Scalar>
void time_views(const bench::Timer& timer, const Words<Scalar>& words) {
  const ss::Svd<std::string, std::string, Scalar> f{
      words.matrix(), Eigen::VectorX<Scalar>::LinSpaced(words.dimensions(), 2, 1), words.matrix()};
  timer.time("`cosine_similarity` view", [&] { return ss::cosine_similarity(f); });

  const auto view = ss::reconstruct(f);
  const auto some = every_tenth(words.labels(), 100);
  const std::vector<std::string> labels(some.begin(), some.end());
  benchmark::DoNotOptimize(view.top_each(labels, 10));  // builds the 8-bit copy
  timer.time("`row().top`", [&] { return view.row("ne").top(10); });
  timer.time("`top_each`", [&] { return view.top_each(labels, 10); });
  timer.time("`row().to_dense`", [&] { return view.row("ne").to_dense(); });

  const ss::ProductView<std::string, std::string, Scalar> shifted(
      f.u, f.s.template cast<double>(), f.v,
      {.cols = words.values().col(0).template cast<double>()});
  benchmark::DoNotOptimize(shifted.top_each(labels, 10));
  timer.time("`row().top` with shifts", [&] { return shifted.row("ne").top(10); });

  const auto tenth = every_tenth(words.labels(), words.size() / 10);
  const auto part =
      view.select_rows(tenth).select_cols(every_tenth(words.labels(), words.size() / 200 + 50));
  timer.time("`to_dense`, 100 × 55 and 10,000 × 550", [&] { return part.to_dense(); });
}

template <ss::Real Scalar>
void space(const bench::Timer& timer) {
  const Words<Scalar> words(
      bench::dense_matrix<Scalar>(timer.pick(1'000, 100'000), timer.pick(50, 128)));
  timer.share("vectors", words.values());
  timer.share_lines("vector-labels", words.labels());
  words.prepare_search();
  time_building(timer, words);
  time_queries(timer, words);
  time_views(timer, words);
}

}  // namespace

int main(int argc, char** argv) {
  bench::Sweep(argc, argv).run(space<float>, space<double>);
  return 0;
}
