#include <limits>
#include <sstream>
#include <string>

#include <semspace/io/matrix_table.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

TEST_CASE("A table of cells has integer or string labels, and keeps its zeros") {
  const std::string ratings = "userId,movieId,rating,timestamp\n7,10,4.5,1\n9.0,10,0,2\n";
  const auto m = ss::read_matrix_table<int>(text_input(ratings));
  CHECK(m(7, 10) == 4.5);
  CHECK(m.row_labels() == ss::LabelIndex<int>{7, 9});
  CHECK(m.entry_count() == 2);
  const auto by_name = ss::read_matrix_table<std::string, int, float>(
      text_input(ratings), {.table = {.columns = {"movieId", "timestamp"}}});
  CHECK(by_name("10", 1) == 4.5F);
  CHECK(ss::read_matrix_table(text_input("a\tb\n"))("a", "b") == 1);
  CHECK_THROWS_WITH(ss::read_matrix_table<int>(text_input("1,2\n1,2.5\n")),
                    mentions("line 2") && mentions("\"2.5\" is not a whole number"));
}

TEST_CASE("Repeated cells of a table are merged as asked, and counted") {
  ss::ReadReport report;
  const auto cell = [&](ss::Repeats repeats) {
    return ss::read_matrix_table(text_input("a,b,1\nc,b,9\na,b,4\n"),
                                 {.table = {.report = &report}, .repeats = repeats})("a", "b");
  };
  CHECK(cell(ss::Repeats::sum) == 5);
  CHECK(cell(ss::Repeats::replace) == 4);
  CHECK(cell(ss::Repeats::average) == 2.5);
  CHECK(report == ss::ReadReport{.records = 3, .repeated = 1});
  CHECK_THROWS_WITH(cell(ss::Repeats::refuse), mentions("sample") && mentions("(a, b)"));
}

TEST_CASE("A long table gives the same matrix on any threads") {
  const int rows = GENERATE(32'768, 70'000);
  std::string text;
  for (int i = 0; i < rows; ++i)
    text += std::to_string(rows - i) + ',' + std::to_string(i % 7) + ",2\n";
  const int threads = GENERATE(1, 2);
  const auto m = ss::read_matrix_table<std::string, int>(text_input(text), {.threads = threads});
  CHECK(m.row_labels().position("1") == rows - 1);
  CHECK(m.values().sum() == 2 * rows);
  CHECK_THROWS_WITH(ss::read_matrix_table(text_input(text + "x"), {.threads = threads}),
                    mentions("line " + std::to_string(rows + 1)));
}

TEST_CASE("Awkward labels survive TSV, and none becomes a formula") {
  ss::SparseMatrixBuilder<> builder;
  for (const char* label : {"a\tb", "\"", " padded ", "# remark", "=1+1", "'=x", "'tis", "-1", "@a",
                            "row", "a,b;c", " =y", "' =y", "a,=z"}) {
    builder.add(label, label, 0.1 + 0.2);
  }
  const auto m = std::move(builder).build();
  std::stringstream text;
  ss::write_tsv(text, m);
  CHECK_THAT(text.str(), mentions("\n'=1+1\t'=1+1\t0.30000000000000004\n") && mentions("\n-1\t"));
  CHECK_THAT(text.str(), mentions("\n' =y\t") && mentions("\n\"a,=z\"\t"));
  const auto again = ss::read_matrix_table(text);
  CHECK(again.row_labels() == m.row_labels());
  CHECK(again.col_labels() == m.col_labels());
  CHECK(again.values().toDense() == m.values().toDense());
}

TEST_CASE("A dense matrix is written as a grid, unless it holds NaN") {
  const auto written = [](double value) {
    std::ostringstream text;
    ss::write_tsv(text, ss::DenseMatrix<>({"a", "b"}, ss::DenseValues<double>{{1, 2}, {3, value}}));
    return text.str();
  };
  CHECK(written(0.5) == "label\t0\t1\na\t1\t2\nb\t3\t0.5\n");
  CHECK_THROWS_WITH(written(std::numeric_limits<double>::quiet_NaN()), mentions("row \"b\""));
}

}  // namespace

TEST_CASE("Values under an unknown name are not silently dropped") {
  const std::string stars = "user;item;stars\nann;Alien;4,5\n";
  CHECK_THROWS_WITH(ss::read_matrix_table(text_input(stars)), mentions("stars"));
  const auto with_columns = [&](std::vector<std::string> names) {
    return ss::read_matrix_table(text_input(stars), {.table = {.columns = std::move(names)}});
  };
  CHECK(with_columns({"user", "item", "stars"})("ann", "Alien") == 4.5);
  CHECK(with_columns({"user", "item"})("ann", "Alien") == 1);
  CHECK(ss::read_matrix_table(text_input("user,item,note\nann,Alien,good\n"))("ann", "Alien") == 1);
  CHECK(ss::read_matrix_table(text_input("id,user,item\n7,ann,Alien\n"))("ann", "Alien") == 1);
}
