#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/io/record_reader.hpp>

#include "support/test.hpp"

namespace {

// Each record as "from|to|weight;".
std::string records_of(const std::string& text, ss::TableOptions options = {}) {
  ss::RecordReader records({std::istringstream(text), "table"},
                           {{.names = {"from"}},
                            {.names = {"to", "target"}},
                            {.names = {"weight"}, .kind = ss::CellKind::number, .required = false}},
                           std::move(options));
  std::string result;
  while (records.next()) {
    result.append(records.text(0)).append("|").append(records.text(1)).append("|");
    if (records.has(2)) ss::append_number(result, records.number(2));
    result += ';';
  }
  return result;
}

TEST_CASE("A table reads the same however it was saved") {
  const auto text = GENERATE(
      as<std::string>{}, "new york\tcity\t0.5\n#1\tb\t2\n",
      "from\tto\tweight\nnew york\tcity\t0.5\n#1\tb\t2",
      "\xef\xbb\xbf"
      "From,To,Weight\r\nnew york,city,0.5\r\n\r\n#1,b,2\r\n,,\r\n",
      "new york;city;0,5\r#1;b;2\r", "new york;city;0.5\n#1;b;2\n", "new york\tcity\t0,5\n#1\tb\t2",
      "sep=|\nnew york|city|5e-1\n#1|b|+2\n",
      "\"new york\",\"city\",\"0,5\"\n\"#1\", \"b\" ,\"2\"\n",
      " new york , city\xc2\xa0, 0.5,\n#1, b, 2,\n", "\"new york\"  city 0.5\n#1 b 2 \n",
      "Weight (kg),notes,TARGET ,from\n0.5,\"two\n\nlines, \"\"quoted\"\"\",city,new york\n2,,b,#1",
      "My edges,,\n,,\nfrom,to,weight\nnew york,city,0.5\n#1,b,2\n",
      "My edges\n\nnew york,city,0.5\n# remark\n#1,b,2\n",
      "# Made today, by me\n# from\tto\tweight\nnew york\tcity\t0.5\n#1\tb\t2\n",
      "from,to,weight\nnew york,city,0.5\nfrom,to,weight\n#1,b,2\n",
      "new york\tcity\t0.5\tx\n#1\tb\t2\ty\n");
  CAPTURE(text);
  CHECK(records_of(text) == "new york|city|0.5;#1|b|2;");
}

TEST_CASE("Labels keep what only looks like layout") {
  CHECK(records_of("a,b\tc;d\ne,f\tg;h\n") == "a,b|c;d|;e,f|g;h|;");
  CHECK(records_of("\"Jaws\" sequel\t12\" disc\n") == "\"Jaws\" sequel|12\" disc|;");
  CHECK(records_of("\"a,\"\"b\"\"\",c\n") == "a,\"b\"|c|;");
  CHECK(records_of("from\tthere\nto\tfro\n") == "from|there|;to|fro|;");
  CHECK(records_of("a\tb\t\n") == "a|b|;");
  CHECK(records_of("0,1,2\n3,4,5\n") == "0|1|2;3|4|5;");
  CHECK(records_of("class,category,2\ncat,dog,7\n") == "class|category|2;cat|dog|7;");
  CHECK(records_of("id,from,to\n1,a,b\n") == "a|b|;");
  CHECK(records_of("from,to\n").empty());
  CHECK_THROWS_WITH(records_of("\n"), mentions("empty"));
}

TEST_CASE("Options override the layout") {
  CHECK(records_of("w,b,a\n1,x,y\n", {.columns = {"a", "b", "w"}}) == "y|x|1;");
  CHECK(records_of("from,b\nx,y\n", {.columns = {"", "b"}}) == "x|y|;");
  CHECK(records_of("p,q,r\nx,y,1\n", {.header = true}) == "x|y|1;");
  CHECK(records_of("from,to\n", {.header = false}) == "from|to|;");
  CHECK(records_of("a,b|c\n", {.delimiter = '|'}) == "a,b|c|;");
  CHECK(records_of("a\tb\t1,234\n", {.decimal_mark = ','}) == "a|b|1.234;");
  CHECK(records_of("Edges, 2024\nfrom,to\nx,y\n", {.skip_lines = 1}) == "x|y|;");
  CHECK(records_of("\"\tquote\n", {.quotes = false}) == "\"|quote|;");
  CHECK(records_of("a b 1 x\nc d 2 x y\n", {.allow_extra_cells = true}) == "a|b|1;c|d|2;");
}

TEST_CASE("A table that is malformed or ambiguous is refused with its line and cause") {
  const auto [text, line, cause] = GENERATE(table<std::string, std::string, std::string>(
      {{"a\tb\t1\nc\td\n", "2", "expected 3 cells"},
       {"a\tb\nc\td\t1\n", "2", "expected 2 cells"},
       {"from,to,weight\na,b,0,5\n", "2", "found 4"},
       {"a,b,1\n\nc,d,nan\n", "3", "\"nan\" is not a finite number"},
       {"a,b,1\nc,d,\n", "2", "weight cell \"\" is empty"},
       {"a,b,1\nTotal,,1\n", "2", "is empty"},
       {"p,q,strength\na,b,1\n", "1", "header"},
       {"from,weight,x,y\na,1,b,c\n", "1", "no column called \"to\" or \"target\""},
       {"Stars,from,to\n4,a,b\n3.5,c,d\n", "1", "\"Stars\" may hold the weight"},
       {"from,note,to,n\na,x,b,3\n", "1", "\"n\" may hold the weight"},
       {"label\t0\t1\ncat\t0.5\t0.25\n", "1", "looks like a header"},
       {"0,1,2\na,b,1\n", "1", "looks like a header"},
       {"from,to,to\na,b,c\n", "1", "two columns"},
       {"Edges, 2024\nfrom,to\n", "2", "skip_lines"},
       {"a;b;0,5\nc;d;1.234\n", "2", "decimal mark"},
       {"a;b;1.234,5\n", "1", "not a finite number"},
       {"a\tb\t7\nc\td\t1,234\n", "2", "thousands"},
       {"a;b;1.234\n", "1", "thousands"},
       {"a,b\n\"c,d\ne,f\n", "2", "quote"},
       {"a,b\n\"c,d\ne\",f\n", "2", "quote"},
       {"a,b\ncaf\xe9,d\n", "2", "UTF-8"}}));
  CAPTURE(text);
  CHECK_THROWS_WITH(records_of(text), mentions("table") && mentions(line) && mentions(cause));
}

TEST_CASE("Numbers read the same in the midst of a long table") {
  const std::string more = "e;f;" + std::string(60, '0') + '\n';
  CHECK(records_of("a;b;-1,5e2\nc;d;\"7\"\n" + more) == "a|b|-150;c|d|7;e|f|0;");
  CHECK_THROWS_WITH(records_of("a;b;1.234\n" + more), mentions("thousands"));
  CHECK_THROWS_WITH(records_of("a;b;0,5\nc;d;0.5\n" + more), mentions("decimal mark"));
  CHECK_THROWS_WITH(records_of("a;b;1x\n" + more), mentions("not a finite number"));
}

TEST_CASE("A requested column must exist, and a label has a limit") {
  CHECK_THROWS_WITH(records_of("from,to\n", {.columns = {"", "", "cost"}}), mentions("cost"));
  CHECK_THROWS_AS(records_of("a," + std::string(ss::max_label_bytes + 1, 'b')), ss::LimitExceeded);
}

TEST_CASE("Records and skipped lines are counted") {
  ss::ReadReport report;
  records_of("Title\nfrom,to\na,b\n,\n# remark\nc,d\n", {.report = &report});
  CHECK(report == ss::ReadReport{.records = 2, .skipped_lines = 3});
}

}  // namespace
