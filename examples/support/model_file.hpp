#pragma once

#include <concepts>
#include <string>
#include <type_traits>

#include <semspace/io/save/core.hpp>

#include "program.hpp"

namespace example {

/// The options `--save` and `--load`. Include the header in io/save/ for the model's type too.
class ModelFile {
 public:
  explicit ModelFile(Program& program) {
    program.option("--save", &save_path_, "Write the fitted model to this file");
    program.option("--load", &load_path_, "Query this saved model instead of fitting one");
  }

  ModelFile(const ModelFile&) = delete;  // the program holds pointers into it
  ModelFile& operator=(const ModelFile&) = delete;

  /// The model named by `--load`, or else what `fit` returns. It is saved if `--save` was given.
  template <std::invocable Fit>
  [[nodiscard]] auto load_or_fit(const Fit& fit) const {
    using Model = std::invoke_result_t<Fit>;
    protect(load_path_);
    output(save_path_);  // A refusal should come before the wait.
    Model model = load_path_.empty() ? fit() : semspace::load<Model>(input(load_path_));
    if (!save_path_.empty()) semspace::save(output(save_path_), model);
    protect(save_path_);
    return model;
  }

 private:
  std::string save_path_;
  std::string load_path_;
};

}  // namespace example
