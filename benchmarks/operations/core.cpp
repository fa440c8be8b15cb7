// Small: 1,000 labels. Large: 1,000,000.

#include <string>
#include <unordered_map>
#include <vector>

#include <semspace/core/label_index.hpp>
#include <semspace/core/random.hpp>

#include "../support/inputs.hpp"
#include "../support/operations.hpp"

namespace {

namespace ss = semspace;
using ss::Index;

void labels(const bench::Timer& timer) {
  const auto index = bench::words(timer.pick(1'000, 1'000'000));
  std::vector<std::string> shuffled(index.begin(), index.end());
  ss::Random(1).shuffle(shuffled);
  const ss::LabelIndex<> reordered(shuffled);
  timer.share_lines("labels", index);
  timer.share_lines("shuffled", shuffled);

  timer.time("`LabelIndex` from labels", [&] { return ss::LabelIndex<>(shuffled); });
  timer.time("`add`, one by one", [&] {
    ss::LabelIndex<> grown;
    for (const auto& label : index) grown.add(label);
    return grown;
  });
  timer.peer("`add`, one by one", "`unordered_map`", [&] {
    std::unordered_map<std::string, Index> grown;
    for (const auto& label : index) grown.try_emplace(label, std::ssize(grown));
    return grown;
  });
  timer.time("`positions`", [&] { return index.positions(reordered); });
}

}  // namespace

int main(int argc, char** argv) {
  bench::Sweep(argc, argv).run(labels);
  return 0;
}
