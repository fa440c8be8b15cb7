#include <cmath>
#include <random>
#include <sstream>
#include <string>

#include <semspace/io/matrix_market.hpp>
#include <semspace/matrix/builder.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

Eigen::MatrixXd market_grid(const std::string& text, const ss::MatrixMarketOptions& options = {}) {
  return ss::read_matrix_market(text_input("%%MatrixMarket matrix " + text), options).values();
}

TEST_CASE("Matrix Market files of every layout give their matrix") {
  using Grid = Eigen::MatrixXd;
  CHECK(market_grid("coordinate real general\n%x\n2 3 2\n2 3 1.5\n\n 1 1 -2e0 ") ==
        Grid{{-2, 0, 0}, {0, 0, 1.5}});
  CHECK(market_grid("Coordinate  INTEGER symmetric\r2 2 2\r1 1 3\r2 1 4\r") ==
        Grid{{3, 4}, {4, 0}});
  CHECK(market_grid("coordinate pattern skew-symmetric\n2 2 1\n2 1\n") == Grid{{0, -1}, {1, 0}});
  CHECK(market_grid("array real general\n2 3\n1\n2\n3\n4\n5\n6\n") == Grid{{1, 3, 5}, {2, 4, 6}});
  CHECK(market_grid("array real symmetric\n2 2\n1\n2\n3\n") == Grid{{1, 2}, {2, 3}});
  CHECK(market_grid("array real skew-symmetric\n3 3\n1\n2\n3\n") ==
        Grid{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
  CHECK(market_grid("coordinate real general\n0 0 0\n").size() == 0);
}

TEST_CASE("Matrix Market repeats add up and are counted, and labels count from 1") {
  ss::ReadReport report;
  const auto m =
      ss::read_matrix_market(pipe_input("%%MatrixMarket matrix coordinate real symmetric\n% a\n"
                                        "100000 100000 3\n2 1 1\n2 1 2\n% b\n100000 100000 0\n"),
                             {.report = &report});
  CHECK(m(1, 2) == 3);
  CHECK(m.entry_count() == 3);
  CHECK(report == ss::ReadReport{.records = 3, .repeated = 1, .skipped_lines = 2});
}

TEST_CASE("A bad Matrix Market file is refused with its line and cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"coordinate complex general\n", "line 1: the banner has \"complex\""},
       {"coordinate real general\n%\n", "ends before"},
       {"coordinate real general\n2 2\n", "line 2: expected the matrix's size"},
       {"coordinate real symmetric\n2 3 0\n", "square"},
       {"coordinate real general\n9 9 2000000000\n1 1 1\n", "line 2: the header promises"},
       {"array real general\n40000 40000\n1\n", "line 2: the header promises"},
       {"coordinate real general\n3000000000 1 0\n", "the limit is"},
       {"coordinate real general\n99999 99999 2147483648\n", "entries; the limit is 2147483646"},
       {"coordinate real symmetric\n99999 99999 1100000000\n", "mirrored; the limit is 2147483646"},
       {"array real general\n50000 50000\n", "entries; the limit is 2147483646"},
       {"coordinate real symmetric\n2 2 2\n1 2 5\n2 1 5\n", "both sides of its diagonal"},
       {"coordinate real general\n2000000000 1 0\n", "max_empty"},
       {"coordinate real general\n2 2 2\n1 1 1.00\n", "holds 1"},
       {"coordinate real general\n2 2 1\n1 1 1\n2 2 2\n", "holds more"},
       {"coordinate real general\n2 2 2\n1 1 1\n\n0 1 1\n", "line 5: the position is outside"},
       {"coordinate real general\n2 2 1\n1 1 nan\n", "line 3: expected a finite number"},
       {"coordinate real general\n2 2 2\n1 1\n2 2 2\n", "line 3: expected a finite number"},
       {"coordinate real general\n1 1 2\n1 1 1e308\n1 1 1e308\n", "too large"},
       {"coordinate pattern general\n2 2 1\n1 1 1\n", "line 3: expected the end"}}));
  CHECK_THROWS_WITH(market_grid(text), mentions("sample") && mentions(message));
}

TEMPLATE_TEST_CASE("A large matrix survives Matrix Market exactly, on any threads", "", float,
                   double) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  ss::SparseMatrixBuilder<std::string, int, TestType> builder;
  for (int i = 0; i < 70'000; ++i) {
    builder.add("row " + std::to_string(random() % 999), i % 777, std::pow(normal(random), 5));
  }
  const auto m = std::move(builder).build();
  const int threads = GENERATE(1, 3);
  std::stringstream entries;
  std::stringstream rows;
  std::stringstream cols;
  ss::write_matrix_market(entries, rows, cols, m, {.threads = threads});
  const auto again = ss::read_matrix_market<TestType>(entries, rows, cols, {.threads = threads});
  CHECK(again.row_labels() == m.row_labels());
  CHECK(again.col_labels()[776] == "776");
  CHECK((again.values() - m.values()).norm() == 0);

  const std::string last_line = std::to_string(m.entry_count() + 3);
  CHECK_THROWS_WITH(ss::read_matrix_market(text_input(entries.str() + "x"), {.threads = threads}),
                    mentions("line " + last_line));
}

TEST_CASE("One file cannot take two parts of a matrix, under any name") {
  const ScratchFolder folder;
  const auto file = folder / "file";
  const auto other = folder / "other";
  std::ofstream(file) << "old";
  std::filesystem::create_symlink("file", folder / "link");
  const auto same = folder / GENERATE("file", "./file", "link");
  const std::string banner = "%%MatrixMarket matrix coordinate pattern general\n";
  const auto wide = ss::read_matrix_market(text_input(banner + "1 2 1\n1 2\n"));
  CHECK_THROWS_WITH(ss::write_matrix_market(file, same, other, wide), mentions("twice"));
  CHECK_THROWS_AS(ss::write_matrix_market(file, other, same, wide), ss::InvalidArgument);
  CHECK_THROWS_AS(ss::write_matrix_market(other, file, same, wide), ss::InvalidArgument);
  CHECK(file_bytes(file) == "old");
  CHECK(folder.file_count() == 2);

  const auto square = ss::read_matrix_market(text_input(banner + "2 2 1\n1 2\n"));
  ss::write_matrix_market(other, file, same, square);
  CHECK(ss::read_matrix_market(other, file, same)("1", "2") == 1);
}

TEST_CASE("Comments and blank lines may stand anywhere in a long array") {
  constexpr int side = 400;
  std::string text = "%%MatrixMarket matrix array real general\n400 400\n";
  for (int i = 1; i <= side * side; ++i) {
    text += std::to_string(i) + (i % 1001 == 0 ? ".5\r\n\r\n% remark\r\n" : ".5\r\n");
  }
  ss::ReadReport report;
  const Eigen::MatrixXd grid =
      ss::read_matrix_market(pipe_input(text), {.threads = GENERATE(1, 3), .report = &report})
          .values();
  CHECK(grid.reshaped() == Eigen::VectorXd::LinSpaced(side * side, 1.5, side * side + 0.5));
  CHECK(report.skipped_lines == side * side / 1001);
}

TEST_CASE("Of several bad lines in a long Matrix Market file, the first is named") {
  std::string text = "coordinate real general\n9 9 20000\n";
  for (int line = 3; line < 20'003; ++line) {
    text += line >= 5'000 && line % 100 == 0 ? "1 2 x.50\n" : "1 2 0.50\n";
  }
  CHECK_THROWS_WITH(market_grid(text, {.threads = GENERATE(1, 3)}), mentions("line 5000:"));
}

TEST_CASE("A matrix without columns can be written") {
  const std::string text = "%%MatrixMarket matrix coordinate real general\n1 0 0\n";
  std::ostringstream written;
  ss::write_matrix_market(written, ss::read_matrix_market(text_input(text)));
  CHECK(written.str() == text);
}

TEST_CASE("Label files must fit their matrix, and hold what is written") {
  const std::string matrix = "%%MatrixMarket matrix coordinate real general\n2 1 0\n";
  const auto read = [&](const std::string& rows) {
    return ss::read_matrix_market(text_input(matrix), text_input(rows), text_input("c"));
  };
  CHECK(read("a b\r\n\r\nb ").row_labels() == ss::LabelIndex<>{"a b", "b"});
  CHECK_THROWS_WITH(read("a"), mentions("holds 1 labels"));
  CHECK_THROWS_WITH(read("a\na"), mentions("line 2") && mentions("repeated"));
  for (const char* label : {"", " a", "a\nb", "\xff"}) {
    std::ostringstream written;
    CHECK_THROWS_AS(ss::write_labels(written, ss::LabelIndex<>{"fine", label}),
                    ss::InvalidArgument);
    CHECK(written.str().empty());
  }
}

TEST_CASE("A first label that begins like a file's signature reads back") {
  const ss::LabelIndex<> labels{GENERATE(as<std::string>{}, "BZh91AY&SY", "\xef\xbb\xbfx")};
  std::stringstream text;
  ss::write_labels(text, labels);
  CHECK(ss::read_labels(text) == labels);
}

TEST_CASE("Public Matrix Market files equal their general forms and SciPy's figures", "[.data]") {
  const auto read = [](const std::string& name) {
    return ss::read_matrix_market(public_data("matrix-market/" + name + ".mtx")).values();
  };
  for (const std::string name :
       {"array_skew-symmetric", "array_symmetric", "coordinate_pattern_symmetric_row",
        "coordinate_skew_symmetric_row", "coordinate_symmetric_row"}) {
    CHECK(read(name).toDense() == read(name + "_general").toDense());
  }
  CHECK(read("windows_newlines").toDense().isIdentity());
  CHECK(read("nist_ex1_freeformat").toDense() == read("nist_ex1").toDense());
  CHECK(read("zenios").nonZeros() == 27'191);
  CHECK(read("karate").sum() == 156);
}

}  // namespace

TEST_CASE("A label file with several columns is labelled by its first") {
  CHECK(ss::read_labels(text_input("G1\tABC1\tGene Expression\nG2\tXYZ2\tGene Expression\n")) ==
        ss::LabelIndex<>{"G1", "G2"});
  CHECK(ss::read_labels(text_input("a\tb\nc\n")) == ss::LabelIndex<>{"a\tb", "c"});
  std::ostringstream file;
  CHECK_THROWS_WITH(ss::write_labels(file, ss::LabelIndex<>{"a\tb"}), mentions("tabs"));
}
