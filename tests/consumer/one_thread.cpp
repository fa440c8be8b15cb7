// With `threads = 1` nothing starts a thread, even where Eigen could by OpenMP. Prints the SVD's
// last bits, so that runs can be compared.

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <utility>

#include <semspace/core/random.hpp>
#include <semspace/matrix/product.hpp>
#include <semspace/svd/svd.hpp>

namespace ss = semspace;

namespace {

ss::DenseMatrix<int, int> random_matrix(int rows, int cols) {
  ss::Random random(rows);
  ss::DenseValues<double> values(rows, cols);
  for (double& value : values.reshaped()) value = random.normal();
  return {ss::LabelIndex<int>::numbered(rows), ss::LabelIndex<int>::numbered(cols),
          std::move(values)};
}

}  // namespace

int main() {
  const auto a = ss::product(random_matrix(600, 100), random_matrix(100, 200), 1);
  std::cout << std::hexfloat;
  for (const int k : {2, 40, 150}) {
    const auto f = ss::svd(a, k, {.threads = 1});
    std::cout << f.s.sum() << ' ' << f.u.values().sum() << ' ' << f.v.values().sum() << '\n';
  }
  const auto threads = std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  return threads == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
