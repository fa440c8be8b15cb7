// Both source files include everything, so a definition that lacks `inline` fails to link.

#include "colours.hpp"

#include <utility>

#include <semspace/semspace.hpp>

semspace::SparseMatrix<> fruit_colours() {
  semspace::SparseMatrixBuilder<> builder;
  builder.add("apple", "red", 3);
  builder.add("apple", "green", 1);
  builder.add("lime", "green", 2);
  return std::move(builder).build();
}
