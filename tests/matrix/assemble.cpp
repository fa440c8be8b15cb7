#include <algorithm>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include <semspace/matrix/detail/assemble.hpp>

#include "support/test.hpp"

namespace {

TEMPLATE_TEST_CASE("Cells are compressed in order of arrival on any threads", "", float, double) {
  const int cols = GENERATE(50, 100'000);
  std::mt19937 random(1);
  std::vector<ss::detail::Cell> cells;
  std::map<std::pair<int, int>, double> last;
  for (int i = 0; i < 70'000; ++i) {
    cells.push_back(
        {2 * static_cast<int>(random() % 300), static_cast<int>(random() % cols), 1.0 * i});
    last[{cells.back().row, cells.back().col}] = i;
  }
  const auto keep_last = [](ss::Index, auto repeats) { return repeats.back().value; };
  const auto values = ss::detail::assemble<TestType>(601, cols, cells, keep_last, GENERATE(1, 3));
  CHECK(values.nonZeros() == std::ssize(last));
  CHECK(std::ranges::all_of(last, [&](const auto& cell) {
    return values.coeff(cell.first.first, cell.first.second) == cell.second;
  }));
}

}  // namespace
