#include <cmath>
#include <cstddef>
#include <map>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <semspace/matrix/builder.hpp>
#include <semspace/text/cooccurrence.hpp>
#include <semspace/text/ppmi.hpp>

#include "support/test.hpp"
#include "text/oracle.hpp"

TEST_CASE("PPMI without smoothing is the logarithm of observed over expected") {
  const auto counts = ss::cooccurrence(ss::make_corpus({"a b a c"}), {.window = 1});
  const auto scores = ss::ppmi(counts, {.smoothing = 1});
  CHECK(scores("a", "b") == Approx(std::numbers::ln2));
  CHECK(scores("a", "c") == Approx(std::numbers::ln2));
  CHECK(scores.entry_count() == 4);
  CHECK(scores.row_labels().shares_with(counts.row_labels()));
}

TEST_CASE("PPMI agrees with its formula") {
  const ss::PpmiOptions options{
      .smoothing = GENERATE(0.5, 0.75), .shift = GENERATE(1.0, 3.0), .threads = 3};
  const auto counts = ss::cooccurrence(ss::make_corpus(random_sentences(2000, 14, 600)),
                                       {.side = ss::WindowSide::left});
  const Cells cells = cells_of(counts);
  std::map<std::string, double> words;
  std::map<std::string, double> contexts;
  for (const auto& [cell, count] : cells) {
    words[cell.first] += count;
    contexts[cell.second] += count;
  }
  double total = 0;
  for (auto& [context, count] : contexts) total += count = std::pow(count, options.smoothing);
  Cells expected;
  for (const auto& [cell, count] : cells) {
    const double ratio = (count / words[cell.first]) / (contexts[cell.second] / total);
    if (ratio > options.shift) expected[cell] = std::log(ratio / options.shift);
  }
  CHECK(holds_cells(ss::ppmi(counts, options), expected));
}

TEST_CASE("Independent words, stored zeros and empty rows have no PPMI entries") {
  ss::SparseMatrixBuilder<int> builder;
  for (int row = 1; row <= 30; ++row) {
    for (int col = 1; col <= 30; ++col) builder.add(row, col, row * col);
  }
  builder.add(31, 31, 0);
  builder.add_row(32);
  const auto counts = std::move(builder).build();
  CHECK(ss::ppmi(counts, {.smoothing = 1}).entry_count() == 0);
  CHECK(ss::ppmi(ss::SparseMatrix<>()).rows() == 0);
}

TEST_CASE("PPMI names a bad count or option") {
  ss::SparseMatrixBuilder<> builder;
  builder.add("cat", "purr", GENERATE(-1.0, std::nan(""), HUGE_VAL));
  const auto counts = std::move(builder).build();
  CHECK_THROWS_WITH(ss::ppmi(counts), mentions("(cat, purr)"));
  CHECK_THROWS_WITH(ss::ppmi(counts, {.smoothing = 0}), mentions("smoothing"));
  CHECK_THROWS_WITH(ss::ppmi(counts, {.shift = 0}), mentions("shift"));
}

TEST_CASE("PPMI does not depend on the scale of the counts") {
  const double count = GENERATE(1e-320, 1.0, 1e300);
  ss::SparseMatrixBuilder<> builder;
  builder.add("cat", "purr", count);
  builder.add("dog", "bark", count);
  const auto counts = std::move(builder).build();
  CHECK(ss::ppmi(counts)("cat", "purr") == Approx(std::numbers::ln2));
}
