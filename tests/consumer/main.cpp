#include <semspace/semspace.hpp>

#include "colours.hpp"

int main() { return fruit_colours().col("green").top(1).front().label == "lime" ? 0 : 1; }
