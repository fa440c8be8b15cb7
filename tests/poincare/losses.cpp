#include <cmath>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/poincare/detail/visit.hpp>

#include "support/test.hpp"

TEMPLATE_TEST_CASE("a loss's slopes are its central differences", "", ss::detail::RankingLoss,
                   ss::detail::SoftmaxLoss) {
  ss::Random random(4);
  ss::detail::Visit visit;
  visit.begin(0, std::vector<ss::Node>{1, 2, 3}, 11);
  visit.size += 11;
  for (ss::Index i = 0; i < visit.size; ++i) visit.cosh[i] = std::cosh(1 + 3 * random.uniform());

  const auto loss_after = [&](ss::Index i, double change) {
    const double original = std::exchange(visit.cosh[i], visit.cosh[i] + change);
    ss::detail::dispatch([&]<class Isa>(Isa) { TestType::template differentiate<Isa>(visit); });
    visit.cosh[i] = original;
    return TestType::value(visit);
  };
  for_each_instruction_set([&] {
    for (ss::Index i = 0; i < visit.size; ++i) {
      const double expected = (loss_after(i, 1e-5) - loss_after(i, -1e-5)) / 2e-5;
      loss_after(i, 0);
      CHECK(TestType::sharpness * visit.slope[i] == Approx(expected).epsilon(1e-4));
    }
  });
}
