#include <semspace/io/matrix_market.hpp>

#include "fuzz.hpp"

void fuzz(std::string_view bytes, unsigned choices) {
  const auto matrix =
      ss::read_matrix_market(input_of(bytes, (choices & 1U) == 0), {.max_empty = 1000});
  must_succeed([&] {
    std::stringstream text;
    ss::write_matrix_market(text, matrix);
    const auto again = ss::read_matrix_market(text);
    require(again.entry_count() == matrix.entry_count());
    require((again.values().coeffs() == matrix.values().coeffs()).all());
  });
}
