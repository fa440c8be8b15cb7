#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>
#include <thread>
#include <vector>

#include <semspace/core/search.hpp>

#include "support/test.hpp"

namespace {

double tied_score(ss::Index query, ss::Index row) {
  return static_cast<double>((row * 7 + query * 13) % 41);
}

void scan_tied_scores(ss::Index first, ss::detail::Share rows,
                      std::span<ss::detail::Collector> best) {
  for (ss::Index i = 0; i < std::ssize(best); ++i) {
    for (ss::Index row = rows.begin; row < rows.end; ++row) {
      best[i].offer(row, tied_score(first + i, row));
    }
  }
}

}  // namespace

TEST_CASE("A search is a filtered stable sort, however threads share it") {
  const auto labels = ss::LabelIndex<int>::numbered(200);
  const ss::Index queries = GENERATE(0, 1, 5, 600);
  const ss::Index grain = GENERATE(1, 64, 200);
  const bool lowest_first = GENERATE(false, true);
  const double sign = lowest_first ? -1 : 1;
  const auto caller = std::this_thread::get_id();
  std::vector<int> calls(200);
  bool on_caller = true;
  const auto odd = [&](int label) {
    ++calls[label];
    on_caller = on_caller && std::this_thread::get_id() == caller;
    return label % 2 == 1;
  };
  const auto answers = ss::detail::search_each(
      labels, {queries, 1'000'000, grain, lowest_first}, 9,
      {.filter = odd, .min_score = -35, .max_score = 35, .threads = 3}, &scan_tied_scores);

  std::vector<ss::Ranking<int>> expected(queries);
  for (ss::Index query = 0; auto& ranking : expected) {
    for (int row = 1; row < 200; row += 2) {
      if (tied_score(query, row) <= 35) ranking.push_back({row, sign * tied_score(query, row)});
    }
    std::ranges::stable_sort(ranking, {}, [&](const auto& entry) { return -sign * entry.score; });
    ranking.resize(9);
    ++query;
  }
  CHECK((answers == expected));
  CHECK(on_caller);
  CHECK(std::ranges::max(calls) <= 1);
}

TEST_CASE("A search refuses bad options, and stops when told to") {
  const auto labels = ss::LabelIndex<int>::numbered(10);
  const auto search = [&](ss::Index n, const ss::SearchOptions<int>& options) {
    return ss::detail::search_each(labels, {}, n, options, &scan_tied_scores);
  };
  CHECK_THROWS_WITH(search(-1, {}), mentions("-1"));
  CHECK_THROWS_WITH(search(1, {.min_score = std::nan("")}), mentions("min_score"));
  CHECK_THROWS_WITH(search(1, {.max_score = std::nan("")}), mentions("max_score"));
  CHECK_THROWS_WITH(search(1, {.threads = -2}), mentions("threads"));
  CHECK_THROWS_AS(search(1, {.progress = [](const ss::Progress&) { return false; }}), ss::Stopped);
}

TEST_CASE("A ranking prints without any other header") {
  std::ostringstream out;
  out << ss::Ranking<>{{"table", 1}, {"desk", 0.25}};
  CHECK(out.str() == "table  1\ndesk   0.25\n");
}
