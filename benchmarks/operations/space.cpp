// Small: 1,000 vectors of 50. Large: 100,000 of 128. Searches are for the top 10, with the 8-bit
// copy built, and a batch has 100 questions.

#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/space/embedding.hpp>
#include <semspace/space/print.hpp>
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
  const Index bytes = bench::bytes_of(words);
  timer.time("`Embedding` from a matrix", bytes, [&] { return Words<Scalar>(matrix); });
  timer.time("That and a first search", bytes, [&] { return Words<Scalar>(matrix).nearest("ne"); });
  timer.time("That and `prepare_search`", bytes, [&] { Words<Scalar>(matrix).prepare_search(); });

  const auto tenth = every_tenth(words.labels(), words.size() / 10);
  timer.time("`select` a tenth", bytes / 10, [&] { return words.select(tenth); });
  const auto part = words.select(tenth);
  timer.time("`add` a tenth, one by one", bytes / 10, [&] {
    Words<Scalar> grown;
    for (Index i = 0; i < part.size(); ++i) grown.add(tenth[i], part.values().row(i));
    return grown;
  });
  timer.time("`add` a tenth at once", bytes / 10, [&] {
    Words<Scalar> grown;
    grown.add(part);
    return grown;
  });
}

template <ss::Real Scalar>
void time_questions(const bench::Timer& timer, const Words<Scalar>& words) {
  using enum ss::AnalogyRule;
  const Index bytes = bench::bytes_of(words);
  const Index row = bytes / words.size();
  const Eigen::VectorX<Scalar> point = words.vector("ne");
  timer.time("`vector`", row, [&] { return words.vector("ne"); });
  timer.time("`similarity`", 2 * row, [&] { return words.similarity("ne", "se"); });
  timer.time("`odd_one_out` of 4", 4 * row,
             [&] { return words.odd_one_out({"te", "ne", "se", "re"}); });
  timer.time("`nearest` to a label", bytes, [&] { return words.nearest("ne"); });
  timer.time("`nearest` to a vector", bytes, [&] { return words.nearest(point); });
  timer.time("`nearest` to a mix", bytes, [&] { return words.nearest({"ne", "se", {"re", -1}}); });
  timer.time("`nearest`, top 500", bytes, [&] { return words.nearest("ne", 500); });
  timer.time("`nearest`, filter passing 2%", bytes,
             [&] { return words.nearest("ne", 10, {.filter = is_rare}); });
  timer.time("`nearest`, all above 0.4", bytes,
             [&] { return words.nearest("ne", words.size(), {.min_score = 0.4}); });
  timer.time("`analogy` by addition", bytes, [&] { return words.analogy("re", "ne", "se", 10); });
  timer.time("`analogy` by multiplication", bytes,
             [&] { return words.analogy("re", "ne", "se", 10, multiplication); });
  timer.time("`rank` of an unrelated label", bytes, [&] { return words.rank("ne", "se"); });

  const auto some = every_tenth(words.labels(), 100);
  const std::vector<std::string> labels(some.begin(), some.end());
  const ss::DenseValues<Scalar> points = words.select(some).values();
  std::vector<typename Words<Scalar>::Analogy> analogies;
  analogies.reserve(labels.size());
  for (const std::string& label : labels) analogies.push_back({"re", "ne", label});
  timer.time("`nearest_each` label", bytes, [&] { return words.nearest_each(labels); });
  timer.time("`nearest_each` vector", bytes, [&] { return words.nearest_each(points); });
  timer.time("`analogy_each`", bytes, [&] { return words.analogy_each(analogies, 10); });
  const auto part = words.select(every_tenth(words.labels(), words.size() / 20));
  timer.time("`nearest_all` of a twentieth", bytes / 20, [&] { return part.nearest_all(); });

  const Words<Scalar> copies(words.labels(), points.topRows(4).replicate(words.size() / 4, 1));
  copies.prepare_search();
  timer.time("`nearest_each` among copies of 4", bytes,
             [&] { return copies.nearest_each(points); });
  timer.time("`<<` of an embedding", 10 * row,
             [&] { return (std::ostringstream() << words).str(); });
}

template <ss::Real Scalar>
void time_views(const bench::Timer& timer, const Words<Scalar>& words) {
  const Index bytes = bench::bytes_of(words);
  const Index row = bytes / words.size();
  const ss::Svd<std::string, std::string, Scalar> f{
      words.matrix(), Eigen::VectorX<Scalar>::LinSpaced(words.dimensions(), 2, 1), words.matrix()};
  timer.time("`reconstruct`", row, [&] { return ss::reconstruct(f); });
  timer.time("`similarity` view", row, [&] { return ss::similarity(f); });
  timer.time("`cosine_similarity` view", bytes, [&] { return ss::cosine_similarity(f); });

  const auto view = ss::reconstruct(f);
  const auto some = every_tenth(words.labels(), 100);
  const std::vector<std::string> labels(some.begin(), some.end());
  const Eigen::VectorX<Scalar> point = words.vector("ne");
  benchmark::DoNotOptimize(view.top_each(labels, 10));  // builds the 8-bit copy
  timer.time("A view's cell", 2 * row, [&] { return view("ne", "se"); });
  timer.time("`transpose`", row, [&] { return view.transpose(); });
  timer.time("`row().top`", bytes, [&] { return view.row("ne").top(10); });
  timer.time("`row().bottom`", bytes, [&] { return view.row("ne").bottom(10); });
  timer.time("`row().without().top`", bytes,
             [&] { return view.row("ne").without(labels).top(10); });
  timer.time("`mix_rows().top`", bytes, [&] { return view.mix_rows({"ne", "se"}).top(10); });
  timer.time("`row_for().top`", bytes, [&] { return view.row_for(point).top(10); });
  timer.time("`top_each`", bytes, [&] { return view.top_each(labels, 10); });
  timer.time("`row().to_dense`", bytes, [&] { return view.row("ne").to_dense(); });

  const ss::ProductView<std::string, std::string, Scalar> shifted(
      f.u, f.s.template cast<double>(), f.v,
      {.cols = words.values().col(0).template cast<double>()});
  benchmark::DoNotOptimize(shifted.top_each(labels, 10));
  timer.time("`row().top` with shifts", bytes, [&] { return shifted.row("ne").top(10); });

  const auto tenth = every_tenth(words.labels(), words.size() / 10);
  timer.time("`select_rows`, a tenth", bytes / 10, [&] { return view.select_rows(tenth); });
  timer.time("`filter_rows`, 2%", bytes / 44, [&] { return view.filter_rows(is_rare); });
  const auto part =
      view.select_rows(tenth).select_cols(every_tenth(words.labels(), words.size() / 200 + 50));
  timer.time("`to_dense`, 100 × 55 and 10,000 × 550", bytes / 10, [&] { return part.to_dense(); });
  timer.time("`<<` of a view", 10 * row, [&] { return (std::ostringstream() << view).str(); });
}

template <ss::Real Scalar>
void space(const bench::Timer& timer) {
  const Words<Scalar> words(
      bench::dense_matrix<Scalar>(timer.pick(1'000, 100'000), timer.pick(50, 128)));
  timer.share("vectors", words.values());
  timer.share_lines("vector-labels", words.labels());
  words.prepare_search();
  time_building(timer, words);
  time_questions(timer, words);
  time_views(timer, words);
}

}  // namespace

int main(int argc, char** argv) {
  bench::Sweep(argc, argv).run(space<float>, space<double>);
  return 0;
}
