#include <semspace/io/npy.hpp>

#include "fuzz.hpp"

void fuzz(std::string_view bytes, unsigned choices) {
  const auto values = ss::detail::read_npy_values<double>(input_of(bytes, (choices & 1U) == 0));
  must_succeed([&] {
    std::stringstream file;
    ss::ByteWriter writer(file);
    ss::detail::write_npy_values(writer, values);
    const auto again = ss::detail::read_npy_values<double>(file);
    require(again.rows() == values.rows() && (values.hasNaN() || again == values));
  });
}
