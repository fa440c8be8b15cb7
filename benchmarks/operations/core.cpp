// Small: 1,000 labels or scores. Large: 1,000,000.

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <semspace/core/correlation.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/ranking.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

void labels(const bench::Timer& timer) {
  const Index count = timer.pick(1'000, 1'000'000);
  const Index bytes = count * static_cast<Index>(sizeof(std::string));
  const auto index = bench::words(count);
  std::vector<std::string> shuffled(index.begin(), index.end());
  ss::Random(1).shuffle(shuffled);
  const ss::LabelIndex<> reordered(shuffled);
  timer.share_lines("labels", index);
  timer.share_lines("shuffled", shuffled);

  const auto hash_map = [&] {
    std::unordered_map<std::string, Index> made;
    for (const auto& label : index) made.try_emplace(label, std::ssize(made));
    return made;
  };
  timer.time("`LabelIndex` from labels", bytes, [&] { return ss::LabelIndex<>(shuffled); });
  timer.time("`add`, one by one", bytes, [&] {
    ss::LabelIndex<> grown;
    for (const auto& label : index) grown.add(label);
    return grown;
  });
  timer.peer("`add`, one by one", "`unordered_map`", hash_map);

  timer.time("`add_each`", bytes, [&] { return ss::LabelIndex<>().add_each(shuffled); });
  timer.peer("`add_each`", "`unordered_map`", hash_map);

  const auto map = hash_map();
  timer.time("`position` of each", bytes, [&] {
    for (const auto& label : shuffled) benchmark::DoNotOptimize(index.position(label));
  });
  timer.peer("`position` of each", "`unordered_map`", [&] {
    for (const auto& label : shuffled) benchmark::DoNotOptimize(map.at(label));
  });
  timer.time("`positions`", bytes, [&] { return index.positions(reordered); });

  auto half = index.positions(reordered);
  half.resize(count / 2);
  timer.time("`subset` of half", bytes / 2, [&] { return index.subset(half); });
  timer.time("`numbered`", count * 4, [&] { return ss::LabelIndex<int>::numbered(count); });
}

void scores(const bench::Timer& timer) {
  const Index count = timer.pick(1'000, 1'000'000);
  const Index bytes = count * 8;
  const auto both = bench::dense_matrix(2, count);
  const std::vector<double> a(both.values().row(0).begin(), both.values().row(0).end());
  const std::vector<double> b(both.values().row(1).begin(), both.values().row(1).end());
  timer.share("scores", both.values());

  for (const Index n : {Index{10}, count}) {
    timer.time(n == count ? "`TopN` of all" : "`TopN` of 10", bytes, [&] {
      ss::TopN top(n);
      for (Index i = 0; i < count; ++i) top.offer(i, a[i]);
      return std::move(top).ranked();
    });
  }
  timer.time("`average_ranks`", bytes, [&] { return ss::average_ranks(a); });
  timer.time("`spearman`", 2 * bytes, [&] { return ss::spearman(a, b); });

  ss::Random random(1);
  auto drawn = a;
  timer.time("`Random::uniform`", bytes,
             [&] { std::ranges::generate(drawn, [&] { return random.uniform(); }); });
  timer.time("`Random::normal`", bytes,
             [&] { std::ranges::generate(drawn, [&] { return random.normal(); }); });
  timer.time("`Random::shuffle`", bytes, [&] { random.shuffle(drawn); });
}

}  // namespace

int main(int argc, char** argv) {
  const bench::Sweep sweep(argc, argv);
  sweep.run(labels);
  sweep.run(scores);
  return 0;
}
