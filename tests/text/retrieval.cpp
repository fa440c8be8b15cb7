#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/stem.hpp>

#include "support/test.hpp"

namespace {

struct TestCollection {
  using Rows = std::vector<std::pair<std::string, std::string>>;

  explicit TestCollection(const std::string& name)
      : documents(read(name + "/documents.tsv")), queries(read(name + "/queries.tsv")) {
    for (const auto& [query, document] : read(name + "/relevant.tsv")) {
      relevant[query].insert(document);
    }
  }

  static Rows read(const std::string& file) {
    Rows rows;
    for (ss::LineReader lines(public_data("retrieval/" + file)); lines.next();) {
      std::string_view rest = lines.line();
      const std::string_view id = ss::detail::take_until(rest, '\t');
      rows.emplace_back(id, rest);
    }
    return rows;
  }

  /// nDCG at 10, over the queries that have relevant documents.
  template <class Searchable>
  [[nodiscard]] double ndcg(const Searchable& index) const {
    double sum = 0;
    for (const auto& [id, text] : queries) {
      if (!relevant.contains(id)) continue;
      const auto hits = index.search(text, 10);
      double gain = 0;
      double ideal = 0;
      for (std::size_t i = 0; i < 10; ++i) {
        const double discount = 1 / std::log2(i + 2);
        gain += i < hits.size() && relevant.at(id).contains(hits[i].label) ? discount : 0;
        ideal += i < relevant.at(id).size() ? discount : 0;
      }
      sum += gain / ideal;
    }
    return sum / static_cast<double>(relevant.size());
  }

  Rows documents;
  Rows queries;
  std::map<std::string, std::set<std::string>> relevant;
};

}  // namespace

TEST_CASE("Keywords rank as BM25 does on classic collections, and the blend better", "[.data]") {
  // BM25 as computed in NumPy: plain, and with Porter's stemmer and stop words.
  struct Known {
    const char* name;
    double plain;
    double stemmed;
  };
  double mean = 0;
  for (const auto& [name, plain, stemmed] :
       {Known{"cranfield", 0.360, 0.392}, Known{"cisi", 0.349, 0.408},
        Known{"npl", 0.356, 0.438}}) {
    const TestCollection test(name);
    const auto index = ss::lsa_index(test.documents, {.stop_words = ss::english_stop_words()},
                                     ss::StemmingTokenizer("english"));
    const double keywords = test.ndcg(ss::keyword_index(test.documents));
    const double blend = test.ndcg(index);
    WARN(name << ": keyword_index " << keywords << ", lsa_index "
              << test.ndcg(ss::lsa_index(test.documents)) << "; with stems and stop words "
              << test.ndcg(*index.keywords()) << ", " << blend);
    CHECK(keywords > plain - 0.01);
    CHECK(blend > stemmed - 0.02);
    mean += blend / 3;
  }
  CHECK(mean >= 0.425);
}
