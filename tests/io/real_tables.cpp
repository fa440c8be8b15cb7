// Tables as people and programs save them. Each is read rightly, or refused with advice that works.

#include <algorithm>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/io/hierarchy_table.hpp>
#include <semspace/io/matrix_table.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/io/sample_table.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

using ReadTable = std::string (*)(const std::string&, const ss::MatrixTableOptions&);

std::string sorted_words(std::vector<std::string> words) {
  std::ranges::sort(words);
  std::string text;
  for (const auto& word : words) text += (text.empty() ? "" : " ") + word;
  return text;
}

std::string as_text(double number) {
  std::string text;
  ss::append_number(text, number);
  return text;
}

// Each pair as "child<parent", with "=weight" if there are weights.
std::string pairs_in(const std::string& text, const ss::MatrixTableOptions& options) {
  const auto pairs = ss::read_related_pairs(text_input(text), options.table);
  std::vector<std::string> words;
  for (const auto& from : pairs.labels()) {
    for (const auto& to : pairs.labels()) {
      if (!pairs.contains(from, to)) continue;
      words.push_back(std::string(from).append("<").append(to));
      if (pairs.weighted()) words.back() += '=' + as_text(pairs.weight(from, to));
    }
  }
  return sorted_words(words);
}

std::string cells_in(const std::string& text, const ss::MatrixTableOptions& options) {
  const auto m = ss::read_matrix_table(text_input(text), options);
  std::vector<std::string> words;
  for (const auto& row : m.row_labels()) {
    for (const auto& col : m.col_labels()) {
      if (m(row, col) != 0)
        words.push_back(std::string(row).append("/").append(col).append("=") +
                        as_text(m(row, col)));
    }
  }
  return sorted_words(words);
}

std::string edges_in(const std::string& text, const ss::MatrixTableOptions& options) {
  const auto network = ss::read_network(text_input(text), options.table);
  std::vector<std::string> words;
  for (const auto& edge : network.edges()) {
    const auto [source, relation, target, weight] = network.named(edge);
    words.push_back(std::string(source).append("/").append(relation).append("/").append(target));
    if (weight != 1) words.back() += '=' + as_text(weight);
  }
  return sorted_words(words);
}

// Each sample as "class=sum".
std::string samples_in(const std::string& text, const ss::MatrixTableOptions& options) {
  const auto samples = ss::read_samples(text_input(text), options.table);
  std::vector<std::string> words = samples.labels;
  for (ss::Index i = 0; i < samples.values.rows(); ++i)
    words[i] += '=' + as_text(samples.values.row(i).sum());
  return sorted_words(words);
}

// Does what a message says in its first "set the ... option to ...", or a later one.
ss::MatrixTableOptions follow_advice(std::string_view message, int choice) {
  for (; choice >= 0; --choice) {
    REQUIRE(message.find("set the ") != std::string_view::npos);
    message.remove_prefix(message.find("set the ") + 8);
  }
  const auto name = ss::detail::take_word(message);
  message.remove_prefix(std::string_view(" option to ").size());
  auto value = message.starts_with('"') ? message.substr(1, message.find('"', 1) - 1)
                                        : message.substr(0, message.find_first_of("; ", 1));
  if (value.size() > 1 && value.ends_with('.')) value.remove_suffix(1);
  ss::MatrixTableOptions options;
  if (name == "grid") options.grid = value == "true";
  if (name == "header") options.table.header = value == "true";
  if (name == "quotes") options.table.quotes = value == "true";
  if (name == "allow_extra_cells") options.table.allow_extra_cells = value == "true";
  if (name == "skip_lines") options.table.skip_lines = std::stoi(std::string(value));
  if (name == "decimal_mark") options.table.decimal_mark = value[0];
  if (name == "path_separator") options.table.path_separator = value;
  while (name.starts_with("column") && !value.empty()) {
    const std::string item(ss::detail::take_until(value, ','));
    if (name == "columns") options.table.columns.push_back(item);
    if (name == "column_numbers") options.table.column_numbers.push_back(std::stoi(item));
  }
  return options;
}

void check_read(ReadTable read, const std::string& text, const std::string& expected) {
  CAPTURE(text);
  std::string found;
  CHECK_NOTHROW(found = read(text, {}));
  CHECK(found == expected);
}

// `expected` has the result of following each piece of advice in turn.
void check_advice(ReadTable read, const std::string& text, const std::string& cause,
                  const std::vector<std::string>& expected) {
  CAPTURE(text);
  std::string message;
  try {
    message = "no error, but " + read(text, {});
  } catch (const ss::ParseError& error) {
    message = error.what();
  }
  CAPTURE(message);
  CHECK_THAT(message, mentions(cause));
  for (int choice = 0; const std::string& result : expected) {
    const auto options = follow_advice(message, choice++);
    std::string found;
    CHECK_NOTHROW(found = read(text, options));
    CHECK(found == result);
  }
}

TEST_CASE("The child is the column in which the parents occur") {
  for (const char* text :
       {"category_id,parent_id,name\n1,,Garden\n2,1,Tools\n3,2,Spades\n",
        "name,code,parent_code\nGarden,1,\nTools,2,1\nSpades,3,2\n",
        "id,tax_id,parent_tax_id\n3,1,1\n1,2,1\n2,3,2\n",
        "ChildName;ParentName\n2;1\n3;2\n",
        "parent,kid\n1,2\n2,3\n",
        "sku,title,parent\n1,Garden,\n2,Tools,1\n3,Spades,2\n",
        "id,name,reports_to\n1,Ann,\n2,Bo,1\n3,Cy,2\n",
        "EmployeeID,Name,ManagerID\n1,Ann,\n2,Bo,1\n3,Cy,2\n",
        "\tUnique ID\tParent ID\tLabel\n\t1\t\tGarden\n\t2\t1\tTools\n\t3\t2\tSpades\n",
        ("Keys,,,Levels\nUnique ID,Parent,Name,Level 1\n"
         "1,,Garden,Garden\n2,1,Tools,Garden\n3,2,Spades,Garden\n"),
        "Shop\nterm_id,parent,slug\n1,,garden\n2,1,tools\n3,2,spades\n",
        ",node_key,parent_key\n0,1,\n1,2,1.0\n2,3,2.0\n",
        "id,parent_id\n1,\n2,1.0\n3,2.0\n",
        "id;parent_id\n1;\n2;1,0\n3;2,0\n",
        "1\t|\t1\t|\tno rank\t|\n2\t|\t1\t|\tkingdom\t|\n3\t|\t2\t|\tgenus\t|\n",
        "1|1|no rank\n2|1|kingdom\n3|2|genus\n",
        "2 | 1\n3 | 2\n",
        "2::1\n3::2\n",
        "\t2\t1\n\t3\t2\n",
        "| id | parent |\n|---|---|\n| 1 | |\n| 2 | 1 |\n| 3 | 2 |\n",
        "# Directed graph\n# FromNodeId\tToNodeId\n2\t1\n3\t2\n",
        "# parent child\n1 2\n2 3\n",
        "#parent,child\n1,2\n2,3\n",
        "# from child to parent\n2 1\n3 2\n",
        "% sym\n% 2 3 3\n2 1\n% it's \"odd\n3 2\n",
        "#made by hand today\n2 1\n3 2\n",
        "child,parent\n2,1\n# 4,1\n3,2\n"}) {
    check_read(pairs_in, text, "2<1 3<2");
  }
  check_read(pairs_in, "name,parent,slug\nTea,,tea\nGreen tea,tea,green\n", "green<tea");
  check_read(pairs_in, "name,parent,kingdom\ndog,pet,animal\ncat,pet,animal\nant,animal,animal\n",
             "ant<animal cat<pet dog<pet");
  check_advice(pairs_in, "1,Garden,\n2,Tools,1\n3,Spades,2\n", "no parent occurs",
               {"2<1 3<2", "1<Garden 2<Tools 3<Spades"});
  check_advice(pairs_in, "child,parent,key\nTea,,t\nGreen,t,g\n", "more like", {"g<t", "Green<t"});
}

TEST_CASE("A tree without a header is not read upside down") {
  const std::string text = "animal,pet\nanimal,bird\npet,dog\npet,cat\n";
  CHECK_THROWS_WITH(ss::read_hierarchy(text_input(text)), mentions("column_numbers option to 2,1"));
  CHECK(ss::read_hierarchy(text_input(text), {.column_numbers = {2, 1}}).is_a("dog", "animal"));
  CHECK(ss::read_related_pairs(text_input(text)).contains("animal", "pet"));
}

TEST_CASE("A null parent marks a root, unless it is a name") {
  for (const std::string null : {"NULL", "NA", "None", "\\N", "nan", "N/A", "-", "-1"}) {
    std::string text = "id,parent_id\n";
    text.append("1,").append(null).append("\n2,1\n3,").append(null).append("\n4,3\n");
    check_read(pairs_in, text, "2<1 4<3");
    check_read(pairs_in, "tea\t" + null + "\ngreen\ttea\n", "green<tea");
    CHECK(ss::read_hierarchy<int>(text_input("id,parent\n1," + null + "\n2,1\n")).size() == 2);
    std::stringstream written;
    ss::write_tsv(written, ss::Hierarchy<>{{"a", null}});
    CHECK(ss::read_hierarchy(written).is_a("a", null));
  }
  check_read(pairs_in, "\"\",\"id\",\"parent\"\n\"1\",\"tea\",NA\n\"2\",\"green\",\"tea\"\n",
             "green<tea");
  check_read(pairs_in, "id,name,parent_id\n1,Garden,0\n2,Tools,1\n", "2<1");
  check_read(pairs_in, "id,parent\n1,0\n2,1\n", "1<0 2<1");
  check_read(pairs_in, "child,parent\nUS,NA\nCA,NA\nFR,EU\n", "CA<NA FR<EU US<NA");
  check_read(pairs_in, "child,parent\nWindhoek,NA\nNA,Africa\n", "NA<Africa Windhoek<NA");
  check_read(pairs_in, "1.0,\n1.1,1.0\n1.2,1.0\n", "1.1<1.0 1.2<1.0");
}

TEST_CASE("Records are split before the layout is worked out") {
  for (const char* text :
       {"child,parent,\"notes\r\n(optional)\"\r\ndog,pet,x\r\ncat,pet,y\r\n",
        "child,parent,notes\r\ndog,pet,\"barks; bites\nfetches; sits\nrolls; begs\"\r\ncat,pet,\n",
        "dog,pet,\"a; b\nc; d\"\r\ncat,pet,\"e; f\"\r\n", "dog\tpet\t\"two\nlines\"\ncat\tpet\tx\n",
        "child,parent,note\ndog,pet,\"\ncat,pet,\"\n"}) {
    check_read(pairs_in, text, "cat<pet dog<pet");
  }
  check_read(pairs_in, "\"Smith; J\",staff\r\n\"Lee; M\",staff\r\n", "Lee; M<staff Smith; J<staff");
  check_read(pairs_in, "std::list std::range\nstd::set std::range\n",
             "std::list<std::range std::set<std::range");
  check_read(pairs_in, "\"a\" \"x, y\"\n\"b\" \"x, y\"\n", "a<x, y b<x, y");
  check_read(pairs_in, "New York|USA\nSan Jose|USA\n", "New York<USA San Jose<USA");
  check_read(pairs_in, "#cats #pets\n#dogs #pets\n", "#cats<#pets #dogs<#pets");
  check_read(
      edges_in,
      "source\trelation\ttarget\tnote\na\tIsA\tb\t\"as it says\nc\tIsA\tb\tok\nd\tIsA\tb\t12\"\n",
      "a/IsA/b c/IsA/b d/IsA/b");
  check_read(edges_in, "a\tIsA\tb\t1\t\"\nc\tIsA\tb\t1\t\"\nd\tIsA\tb\t1\t\"\n",
             "a/IsA/b c/IsA/b d/IsA/b");
  check_advice(pairs_in, "a,b\n\"c,b\ne,b\n", "not closed", {"\"c<b a<b e<b"});
  CHECK(pairs_in("% fat,food\nsalt,food\n", {.table = {.comments = false}}) ==
        "% fat<food salt<food");
}

TEST_CASE("A quoted cell may lie across two blocks of a long file") {
  std::string text = "child,parent,note\n";
  for (int i = 0; i < 3000; ++i)
    text += std::to_string(i) + ",root,\"" + std::string(90, '\n') + "a,b\"\n";
  CHECK(ss::read_hierarchy(text_input(text)).size() == 3001);
  CHECK_THROWS_WITH(ss::read_hierarchy(text_input(text + ",x,y")), mentions("line 273002"));
}

TEST_CASE("A header with unknown names is refused, and naming its columns settles it") {
  for (const std::string header : {"city,country", "Town,Region", "ville,pays", "STADT,LAND"}) {
    const std::string text = header + "\nLyon,France\nGraz,Austria\nNice,France\n";
    check_advice(pairs_in, text, "looks like a header", {});
    const std::size_t comma = header.find(',');
    CHECK(pairs_in(text,
                   {.table = {.columns = {header.substr(0, comma), header.substr(comma + 1)}}}) ==
          "Graz<Austria Lyon<France Nice<France");
  }
  check_advice(pairs_in, "dish,parent\npizza,food\ntea,drink\n", "columns option", {});
  check_advice(pairs_in, "class,category\noak,tree\n", "looks like a header",
               {"class<category oak<tree"});
  check_advice(pairs_in, "Trees,2024\nchild,parent\noak,tree\n", "above it", {"oak<tree"});
}

TEST_CASE("The weights of pairs count") {
  check_read(pairs_in, "a b 0.5\nb c 2\n", "a<b=0.5 b<c=2");
  check_read(pairs_in, "Source,Target,Type,Weight\na,b,Undirected,3\n", "a<b=3");
  check_read(pairs_in, "child,parent,weight\ndog,pet,20 kg\n", "dog<pet");
  check_advice(pairs_in, "id1,id2,weight\ndog,animal,1\ndog,plant,0\ndog,stone,-1\n",
               "not positive", {"dog<animal", "dog<animal dog<plant dog<stone"});
  check_advice(pairs_in, "a,b,2\nb,c,NA\n", "missing", {"a<b=2", "a<b b<c"});
  check_advice(pairs_in, "a,b,2\nTotal,,2\n", "a sum", {});
  CHECK(ss::read_hierarchy(text_input("a,b,2\nb,c,\n")).is_a("a", "c"));
  std::ostringstream written;
  ss::write_tsv(written, ss::read_related_pairs(text_input("a b 0.5\nb c 2\nd d 1\n")));
  check_read(pairs_in, written.str(), "a<b=0.5 b<c=2");
}

TEST_CASE("A hierarchy is read from paths") {
  const std::string garden = "Spades<Tools Tools<Garden";
  for (const char* text :
       {"Garden\nGarden > Tools\nGarden > Tools > Spades\n", "Garden>Tools>Spades\n",
        "Garden » Tools » Spades\n",
        "# Version: 2021\n1 - Garden\n7 - Garden > Tools\n9 - Garden > Tools > Spades\n",
        "gid://shop/a   : Garden\ngid://shop/a-1 : Garden > Tools > Spades\n",
        "Category\nGarden > Tools\nGarden > Tools > Spades\n",
        "id,path\n1,Garden\n2,Garden > Tools\n3,Garden > Tools > Spades\n",
        "Shop,\nid, path\n1, Garden\n2, Garden > Tools\n3, Garden > Tools > Spades\n",
        "1\tGarden\n2\tGarden > Tools\n3\tGarden > Tools > Spades\n"}) {
    check_read(pairs_in, text, garden);
  }
  check_read(pairs_in, "Food, Drink\nFood, Drink > Tea\n", "Tea<Food, Drink");
  check_read(pairs_in, "Men > Shoes\nWomen > Shoes\nWomen > Hats\n",
             "Hats<Women Men > Shoes<Men Women > Shoes<Women");
  check_read(pairs_in, "child,parent\nage > 30,adult\n", "age > 30<adult");
  check_read(pairs_in, "age > 30,adult\nage > 60,adult\n", "age > 30<adult age > 60<adult");
  check_advice(pairs_in, "Warengruppe\nGarden > Tools > Spades\n", "no other path",
               {garden, garden});
  check_advice(pairs_in, "Garden,,\nGarden,Tools,\nGarden,Tools,Spades\n", "a level", {garden});
  check_advice(pairs_in, "Level 1\tLevel 2\tLevel 3\nGarden\tTools\t\nGarden\tTools\tSpades\n",
               "a level", {garden});
  check_advice(pairs_in, "Garden\nGarden/Tools\nGarden/Tools/Spades\n", "path_separator", {});
  CHECK(pairs_in("/Garden\n/Garden/Tools/Spades\n", {.table = {.path_separator = "/"}}) == garden);
}

TEST_CASE("Ratings are read as their makers publish them") {
  const std::string ratings = "7/20=5 7/31=2 8/20=4";
  for (const char* text :
       {"7::20::5::970000001\n7::31::2::970000050\n8::20::4::970000900\n",
        "7 20 5 970000001\n7 31 2 970000050\n8 20 4 970000900\n",
        "# user item rating\n7 20 5\n7 31 2\n8 20 4\n",
        "# item user rating\n20 7 5\n31 7 2\n20 8 4\n",
        "%%edges\n% 3 2 2\n7 20 5\n7 31 2\n8 20 4\n",
        "user_id,book_id,rating\n7,20,5\n7,31,2\n8,20,4\n",
        "book_id,user_id,timestamp,rating,review\n20,7,1,5,good\n31,7,2,2,bad\n20,8,3,4,fine\n",
        ("\"User-ID\";\"ISBN\";\"Book-Rating\"\n"
         "\"7\";\"20\";\"5\"\n\"7\";\"31\";\"2\"\n\"8\";\"20\";\"4\"\n"),
        "customer,product,rating\n7,20,5\n7,31,2\n8,20,4\n",
        "\"user\" \"item\" \"rating\"\n\"1\" 7 20 5\n\"2\" 7 31 2\n\"3\" 8 20 4\n",
        "user\tbook\trating\n1\t7\t20\t5\n2\t7\t31\t2\n3\t8\t20\t4\n"}) {
    check_read(cells_in, text, ratings);
  }
  // As docs/divisi2.md says to write Divisi2's entries.
  check_read(cells_in, "value\trow\tcolumn\n0.5\tpig\t('right', u'IsA', u'pet')\n",
             "pig/('right', u'IsA', u'pet')=0.5");
  CHECK(ss::read_matrix_table<int>(text_input("7.000e+00 2.000e+01 5.000e+00\n"))(7, 20) == 5);
  check_advice(cells_in, "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 4\n",
               "read_matrix_market", {});
  const std::string ones = "7/20=1 7/31=1 8/20=1";
  check_read(cells_in, "% bip unweighted\n% 3 2 2\n7 20\n7 31\n8 20\n", ones);
  check_read(cells_in, "user,item,timestamp\n7,20,1\n7,31,2\n8,20,3\n", ones);
  check_advice(
      cells_in,
      "user_id,item_id,date,stars\n7,20,2024-01-05,5\n7,31,2024-01-09,2\n8,20,2024-02-11,4\n",
      "\"stars\" may hold", {ratings, ones});
  check_advice(cells_in, "plays,user,item\n5,7,20\n2,7,31\n4,8,20\n", "\"plays\" may hold",
               {ratings, ones});
  check_advice(cells_in, "user,item,note,stars\n7,20,a,5\n7,31,b,2\n8,20,c,4\n9,9,d,?\n",
               "\"stars\" may hold", {});
  check_advice(cells_in, "0.5,7,20\n2,7,31\n", "fractions", {"7/20=0.5 7/31=2", "0.5/7=20 2/7=31"});
  check_advice(cells_in, "a\tb\t1,234\n", "thousands", {"a/b=1.234"});
  check_advice(cells_in, "a b 1 x\na c 2 y z\n", "found 4", {"a/b=1 a/c=2"});
}

TEST_CASE("A grid is never read as cells") {
  check_read(cells_in, "label\t0\t1\t2\napple\t2\t1\t5\nlime\t0\t4\t6\n",
             "apple/0=2 apple/1=1 apple/2=5 lime/1=4 lime/2=6");
  check_read(cells_in, "label\tterm\tcat\ndog\t1\t2\n", "dog/cat=2 dog/term=1");
  for (const std::string corner : {"userId,", ",", "", "fruit,"}) {
    check_advice(cells_in, corner + "10,25,31\n1,4.0,0.0,3.5\n2,0.0,5.0,\n", "grid",
                 {"1/10=4 1/31=3.5 2/25=5"});
  }
  check_advice(cells_in, "gene,s1,s2\nA,1,2\nB,3,0\n", "grid", {"A/s1=1 A/s2=2 B/s1=3"});
  check_advice(cells_in, "fruit,2019,2020\nfig,1,2\nlime,3,0\n", "grid",
               {"fig/2019=1 fig/2020=2 lime/2019=3", "fig/1=2 fruit/2019=2020"});
}

TEST_CASE("A network's relation column is checked for sense") {
  check_advice(edges_in, "oak\ttree\tis_a\nleaf\toak\tpart_of\ntree\tplant\tis_a\n",
               "looks like targets",
               {"leaf/part_of/oak oak/is_a/tree tree/is_a/plant",
                "leaf/oak/part_of oak/tree/is_a tree/plant/is_a"});
  check_advice(edges_in, "a,p,likes\nb,q,likes\nc,r,likes\nd,s,hates\ne,t,hates\n",
               "looks like targets", {"a/likes/p b/likes/q c/likes/r d/hates/s e/hates/t"});
  check_advice(edges_in, "ann bo 0.5\nbo cy 2.0\n", "no relation column",
               {"ann/RelatedTo/bo=0.5 bo/RelatedTo/cy=2"});
  check_advice(edges_in, "ann tea 5\nbo rum 2\n", "no relation column",
               {"ann/RelatedTo/tea=5 bo/RelatedTo/rum=2"});
  check_advice(edges_in, "1 2 4\n1 3 5\n2 4 1\n", "no relation column",
               {"1/RelatedTo/2=4 1/RelatedTo/3=5 2/RelatedTo/4"});
  const std::string plain = "ann/RelatedTo/bo bo/RelatedTo/cy";
  check_advice(edges_in, "ann bo {}\nbo cy {}\n", "no relation column", {plain});
  check_advice(edges_in, "ann bo {'weight': 2}\nbo cy {'weight': 3, 'colour': 'red'}\n",
               "no relation column", {});
  check_read(edges_in, "# source target weight\nann bo 1\nbo cy 1\n", plain);
  check_read(edges_in, "ann bo\nbo cy\n", plain);
  check_read(edges_in, "Source,Target,Weight\nann,bo,1\nbo,cy,1\n", plain);
  check_read(edges_in, "source,target,label\nann,bo,knows\n", "ann/knows/bo");
  check_read(edges_in, "start,Antonym,end\nup,Antonym,down\n", "start/Antonym/end up/Antonym/down");
  check_read(edges_in, "head\tPartOf\tbody\t2\ntail\tPartOf\tdog\t1\n",
             "head/PartOf/body=2 tail/PartOf/dog");
  check_advice(edges_in, "source,target,verb\nann,bo,knows\nbo,cy,knows\n", "may hold the relation",
               {"ann/knows/bo bo/knows/cy", plain});

  ss::Network braces;
  braces.add("a", "IsA", "{'rel': 1}");
  std::stringstream written;
  ss::write_tsv(written, braces);
  CHECK(ss::read_network(written) == braces);
}

TEST_CASE("A table of samples has its classes in one column") {
  for (const char* text : {"1,0.5,2\n2,1,3.5\n1,0,0\n", "0.5,2,1\n1,3.5,2\n0,0,1\n",
                           "a,b,class\n0.5,2,1.0\n1,3.5,2.0\n0,0,1.0\n",
                           "Iris\n\nId;a;Label;b\n1;0,5;1;2\n2;1;2;3,5\n3;0;1;0\n",
                           ",0,1,2\n0,1,0.5,2\n1,2,1,3.5\n2,1,0,0\n",
                           "\"a\" \"b\" \"y\"\n\"1\" 0.5 2 1\n\"2\" 1 3.5 2\n\"3\" 0 0 1\n"}) {
    check_read(samples_in, text, "1=0 1=2.5 2=4.5");
  }
  check_read(samples_in, "1,9,9,0\n2,0,3,9\n", "1=18 2=12");
  check_advice(samples_in, "0,4,13,0\n1,2,5,1\n0,3,7,2\n", "unclear", {"0=17 1=8 2=10"});
  std::string zoo;
  for (char name = 'a'; name < 'm'; ++name)
    zoo += name + std::string(name < 'c' ? ",0.5,1\n" : ",1.5,2\n");
  CHECK(ss::read_samples(text_input(zoo)).class_column == 3);
  check_read(samples_in, "1,2,cat\n3,4,dog\n", "cat=3 dog=7");
  check_advice(samples_in, "1,5,0\n2,6,1\n3,7,0\n", "unclear", {"0=10 0=6 1=8", "1=5 2=7 3=7"});
  CHECK_THROWS_WITH(samples_in("a,1,2\nb,3,?\n", {}), mentions("line 2") && mentions("column 3"));
}

TEST_CASE("The public tables are read whole", "[.data]") {
  CHECK(ss::read_matrix_table<int>(public_data("movielens/ratings.csv")).rows() > 600);
  CHECK(ss::read_related_pairs(public_data("graphs/grqc.tsv")).labels().size() == 5242);
  CHECK(ss::read_related_pairs(public_data("graphs/diseases.txt")).size() == 1188);
  for (const std::string graph : {"umls", "wn18rr", "codex-s", "codex-m"}) {
    CHECK(ss::read_network(public_data("knowledge-graphs/" + graph + "/test.txt"))
              .relations()
              .size() < 60);
  }
  for (const std::string name : {"digits-train", "digits-test", "pendigits-train", "pendigits-test",
                                 "isolet-train", "isolet-test"}) {
    CHECK(ss::read_samples(public_data("tables/" + name + ".csv")).class_column == 1);
  }
}

}  // namespace
