#pragma once

#include <cstddef>
#include <sstream>
#include <string>

#include <semspace/io/save/core.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

template <class T>
std::string saved_bytes(const T& value) {
  std::ostringstream bytes;
  ss::save(bytes, value);
  return bytes.str();
}

/// `answer(model)` must be the same for `original`, for a copy that was saved and loaded, and for
/// the file `name` in saved/. Those files were written by the first release: never change them.
template <class T, class Answer>
void check_saving(const std::string& name, const T& original, const Answer& answer) {
  INFO(name);
  const std::string bytes = saved_bytes(original);
  const T copy = ss::load<T>(pipe_input(bytes));
  CHECK((answer(copy) == answer(original)));
  CHECK((saved_bytes(copy) == bytes));

  const auto kept = project_file("tests/io/saved/" + name + ".semspace");
  if (!exists(kept)) {
    ss::save(kept, original);
    FAIL_CHECK("a new type: commit " << kept);
  }
  CHECK((answer(ss::load<T>(kept)) == answer(original)));
}
