#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include <semspace/io/conceptnet.hpp>
#include <semspace/io/divisi_graph.hpp>
#include <semspace/io/gzip.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/io/ratings_table.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

using Assertions = std::vector<ss::Assertion>;

Assertions assertions_of(const ss::Network& network) {
  Assertions all;
  for (const auto& edge : network.edges()) all.push_back(network.named(edge));
  return all;
}

TEST_CASE("A table of edges is read by position or by name, and written back") {
  const auto network =
      ss::read_network(text_input("pig\tCapableOf\tfly\t-0.5\n=pig\tIsA\t \"a\tb\"\t2\n"));
  CHECK(assertions_of(network) ==
        Assertions{{"pig", "CapableOf", "fly", -0.5}, {"=pig", "IsA", "a\tb", 2}});
  std::stringstream text;
  ss::write_tsv(text, network);
  CHECK(ss::read_network(text) == network);

  const auto triples = ss::read_network(text_input("Object;Subject;Predicate\nsport;baseball;IsA"));
  CHECK(assertions_of(triples) == Assertions{{"baseball", "IsA", "sport", 1}});
  CHECK_THROWS_WITH(ss::read_network("no-such.tsv"), mentions("no-such.tsv"));
  CHECK_THROWS_WITH(ss::read_network(text_input("a\tIsA\tb\nc\tIsA\n")),
                    mentions("sample: line 2"));
}

TEST_CASE("Ratings are read by concept and feature, and repeats are averaged") {
  const auto ratings = ss::read_ratings(
      text_input("pig\tright\tHasA\tleg\t1\nleg\tLeft\tHasA\tpig\t0\npig\tright\tHasA\tleg\t2\n"));
  CHECK(ratings("pig", ss::Feature::right("HasA", "leg")) == 1.5);
  CHECK(ratings.col_labels()[1] == ss::Feature::left("HasA", "pig"));
  CHECK(ratings.entry_count() == 2);
  CHECK_THROWS_WITH(ss::read_ratings(text_input("pig,up,HasA,leg,1")),
                    mentions("side cell \"up\""));
}

TEST_CASE("A Divisi graph is weighed by frequency and score") {
  const std::string graph =
      "c#\tlanguage \t{'freq': 5, 'score': 3, 'rel': u'IsA'}\n\n"
      "pig\tfly\t{u'note': u\"'score': 9, {\", 'rel': 'CapableOf', 'score': 1, 'freq': -5}\r\n"
      "pig\tfly\t{'freq': 5, 'score': -2, 'rel': u'CapableOf'}";
  ss::ReadReport report;
  const auto network = ss::read_divisi_graph(text_input(graph), {.report = &report});
  CHECK(assertions_of(network) ==
        Assertions{{"c#", "IsA", "language ", 1}, {"pig", "CapableOf", "fly", -0.5}});
  CHECK(report == ss::ReadReport{.records = 3, .dropped = 1});
  CHECK_THROWS_WITH(ss::read_divisi_graph(text_input(graph.substr(0, 80))), mentions("line 3"));
  CHECK_THROWS_WITH(ss::read_divisi_graph(text_input("a\tb\t{'freq': 5}")), mentions("\"score\""));
  CHECK_THROWS_WITH(ss::read_network(text_input(graph)), mentions("read_divisi_graph"));
}

TEST_CASE("A ConceptNet dump is filtered by language, with senses merged") {
  const std::string dump =
      "/a/1\t/r/NotDesires\t/c/en/bat/n/wn/animal\t/c/en/day_light\t"
      R"({"sources": [{"weight": 9}], "surfaceText": "it's \"weight\": 8", "weight": 2.5})"
      "\n/a/2\t/r/Synonym\t/c/en/bat\t/c/fr/batte\t{\"weight\": 1}"
      "\n/a/3\t/r/ExternalURL\t/c/en/bat\thttp://example.org/bat\t{\"weight\": 1}\n";
  ss::ReadReport report;
  const auto english = ss::read_conceptnet(
      text_input(dump), {.languages = {"en"}, .strip_prefix = true, .report = &report});
  CHECK(assertions_of(english) == Assertions{{"bat", "Desires", "day_light", -2.5}});
  CHECK(report == ss::ReadReport{.records = 3, .filtered = 1, .dropped = 1, .rewritten = 1});

  const auto raw = ss::read_conceptnet(
      text_input(dump), {.merge_senses = false, .negate = false, .symmetric = false});
  CHECK(assertions_of(raw) ==
        Assertions{{"/c/en/bat/n/wn/animal", "NotDesires", "/c/en/day_light", 2.5},
                   {"/c/en/bat", "Synonym", "/c/fr/batte", 1}});
  CHECK_THROWS_WITH(ss::read_conceptnet(text_input(dump), {.languages = {"English"}}),
                    mentions("no edge"));
  CHECK_THROWS_AS(ss::read_conceptnet(text_input(dump), {.strip_prefix = true}),
                  ss::InvalidArgument);
  CHECK_THROWS_WITH(ss::read_conceptnet(text_input(dump.substr(0, 90))), mentions("line 1"));
}

TEST_CASE("ConceptNet's symmetric relations hold both ways") {
  const auto network =
      ss::read_conceptnet(text_input("/a/1\t/r/Synonym\t/c/en/car\t/c/en/auto\t{\"weight\": 2}\n"
                                     "/a/2\t/r/IsA\t/c/en/car\t/c/en/thing\t{\"weight\": 1}\n"),
                          {.languages = {"en"}, .strip_prefix = true});
  CHECK(assertions_of(network) == Assertions{{"car", "Synonym", "auto", 2},
                                             {"auto", "Synonym", "car", 2},
                                             {"car", "IsA", "thing", 1}});
}

TEST_CASE("A Divisi graph may give its weights, or none") {
  const auto network = ss::read_divisi_graph(
      text_input("a\tb\t{'rel': 'IsA', 'weight': 0.25, 'score': 3}\nb\tc\t{'rel': 'IsA'}\n"));
  CHECK(assertions_of(network) == Assertions{{"a", "IsA", "b", 0.25}, {"b", "IsA", "c", 1}});
}

TEST_CASE("The public networks are read whole", "[.data]") {
  const auto english = ss::read_network(public_data("conceptnet4/en.tsv"));
  CHECK(english.edge_count() == 225'202);
  CHECK(english.concepts().size() == 22'144);
  CHECK(ss::read_ratings(public_data("conceptnet4/ratings.tsv")).entry_count() == 8322);

  ss::ReadReport report;
  const auto japanese =
      ss::read_divisi_graph(ss::gzip(public_data("conceptnet4/ja.graph.gz")), {.report = &report});
  CHECK(report.records == 101'413);
  CHECK(japanese.edges()[0].weight == Approx(0.5 * std::log2(37)));

  CHECK(ss::read_conceptnet(public_data("conceptnet5/assertions.csv"),
                            {.symmetric = false, .report = &report})
            .edge_count() == 682);
  CHECK(report.dropped == 82);
}

}  // namespace
