// Keyword search beside Xapian, on the same tokens and with the same BM25 constants. Each line of
// the file in SEMSPACE_CORPUS, or else each of WordNet's glosses, is a document. A query is the
// middle words of a document, with any word enough for a match. Xapian runs with its in-memory
// backend and with its usual one on disk, and stores no positions.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>
#include <unistd.h>
#include <xapian.h>

#include <semspace/core/random.hpp>
#include <semspace/io/wordnet.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/read_corpus.hpp>

namespace ss = semspace;

namespace {

using Collection = std::vector<std::pair<int, std::string>>;

const Collection& collection() {
  static const Collection lines = [] {
    std::string text;
    if (const char* path = std::getenv("SEMSPACE_CORPUS")) {
      ss::read_corpus(path).read([&](const ss::Passage& passage) { text += passage.text; });
    } else {
      text = ss::read_wordnet(SEMSPACE_WORDNET_DIR).glosses();
    }
    Collection all;
    for (std::string_view rest = text; !rest.empty() && all.size() < 250'000;) {
      all.emplace_back(static_cast<int>(all.size()), ss::detail::take_until(rest, '\n'));
    }
    return all;
  }();
  return lines;
}

std::vector<std::string> tokens_of(std::string_view text) {
  return ss::tokenize(text, ss::SimpleTokenizer{});
}

std::vector<std::string> sample_queries(std::size_t words) {
  ss::Random random(words);
  std::vector<std::string> queries;
  while (queries.size() < 100) {
    const auto tokens = tokens_of(collection()[random.below(std::ssize(collection()))].second);
    if (tokens.size() < words) continue;
    std::string& query = queries.emplace_back();
    for (std::size_t i = 0; i < words; ++i) query += tokens[(tokens.size() - words) / 2 + i] + ' ';
  }
  return queries;
}

/// A Xapian database of the collection, which removes its files afterwards.
class XapianIndex {
 public:
  explicit XapianIndex(bool on_disk) {
    Xapian::WritableDatabase writer(folder_.string(),
                                    on_disk ? Xapian::DB_CREATE_OR_OVERWRITE | Xapian::DB_NO_SYNC
                                            : Xapian::DB_BACKEND_INMEMORY);
    for (const auto& entry : collection()) {
      Xapian::Document document;
      for (const std::string& token : tokens_of(entry.second)) document.add_term(token);
      writer.add_document(document);
    }
    writer.commit();
    // NOLINTNEXTLINE(cppcoreguidelines-slicing): both are handles, and Xapian converts them so
    database_ = on_disk ? Xapian::Database(folder_.string()) : Xapian::Database(writer);
  }

  XapianIndex(const XapianIndex&) = delete;
  XapianIndex& operator=(const XapianIndex&) = delete;
  ~XapianIndex() { std::filesystem::remove_all(folder_); }

  [[nodiscard]] Xapian::MSet search(std::string_view query) const {
    const auto tokens = tokens_of(query);
    Xapian::Enquire enquire(database_);
    enquire.set_weighting_scheme(Xapian::BM25Weight(1.2, 0, 1, 0.75, 0));
    enquire.set_query(Xapian::Query(Xapian::Query::OP_OR, tokens.begin(), tokens.end()));
    return enquire.get_mset(0, 10);
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("semspace-xapian-" + std::to_string(getpid()));
  Xapian::Database database_;
};

/// Builds an index once, then times short and long queries on it. All on one thread.
template <class Build>
void build_and_search(benchmark::State& state, const Build& build) {
  static_cast<void>(collection());
  for ([[maybe_unused]] auto iteration : state) {
    using Clock = std::chrono::steady_clock;
    const auto seconds_since = [](Clock::time_point start) {
      return std::chrono::duration<double>(Clock::now() - start).count();
    };
    const auto began = Clock::now();
    const auto index = build();
    state.counters["build_s"] = seconds_since(began);
    for (const std::size_t words : {1, 3, 20}) {
      const auto queries = sample_queries(words);
      std::vector<double> times(3);
      for (double& time : times) {
        const auto start = Clock::now();
        for (const std::string& query : queries) benchmark::DoNotOptimize(index.search(query));
        time = seconds_since(start) / static_cast<double>(queries.size());
      }
      std::ranges::sort(times);
      state.counters["query_" + std::to_string(words) + "_s"] = times[1];
    }
  }
}

void keyword_index(benchmark::State& state) {
  build_and_search(state, [] { return ss::keyword_index(collection(), {.threads = 1}); });
}
BENCHMARK(keyword_index)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

void xapian_in_memory(benchmark::State& state) {
  build_and_search(state, [] { return XapianIndex(false); });
}
BENCHMARK(xapian_in_memory)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

void xapian_on_disk(benchmark::State& state) {
  build_and_search(state, [] { return XapianIndex(true); });
}
BENCHMARK(xapian_on_disk)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace
