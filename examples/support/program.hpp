#pragma once

// What the examples share, so that each of them can be about its own subject.

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <semspace/core/input.hpp>
#include <semspace/core/progress.hpp>

namespace example {

/// A command line with `--help`, and a `main` that turns any failure into one line of text.
class Program {
 public:
  /// The variable that an option sets. Its value beforehand is the default. A `bool` is a flag.
  using Target = std::variant<bool*, int*, double*, std::string*, std::vector<std::string>*>;

  explicit Program(std::string description);

  /// `names` is like "-k,--axes", or a bare word for a positional argument. With `choices`, no
  /// other value is accepted.
  void option(std::string names, Target target, std::string help,
              std::vector<std::string> choices = {});

  /// An option that may be given many times, with one value each, so that it never swallows a file
  /// name that follows it.
  void repeated_option(std::string names, std::vector<std::string>* target, std::string help);

  /// An option that only matters while a model is fitted, so that `--load` refuses it.
  void training_option(std::string names, Target target, std::string help,
                       std::vector<std::string> choices = {});

  /// A training option that names a file or a folder to read, which `output` then protects.
  void input_option(std::string names, std::string* path, std::string help);

  /// Sets the options, then calls `lesson`. Returns the status for `main`: 0, or 1 if `lesson`
  /// throws, or 2 if the command line is wrong.
  int run(int argc, const char* const* argv, const std::function<void()>& lesson) const;

 private:
  struct Option {
    std::string names;
    Target target;
    std::string help;
    std::vector<std::string> choices;
    bool repeated = false;
    bool for_training = false;
    bool is_input = false;
  };

  [[nodiscard]] std::string with_flag_names(std::string message) const;

  std::string description_;
  std::vector<Option> options_;
};

/// The path of a file in the project's data/ folder.
std::string data_file(std::string_view name);

/// A user's file, plain or compressed by gzip. "-" is the standard input.
semspace::Input input(const std::string& path);

/// Every path that an example writes goes through here. Throws `InvalidArgument` if it is, under
/// any name, a file that the program reads or one in a folder that it reads.
std::filesystem::path output(const std::filesystem::path& path);

/// Makes `output` refuse this file, or the files in this folder. `input` and `input_option` do so.
void protect(const std::string& path);

/// For a `progress` option: draws a bar with the time remaining, if standard error is a terminal.
/// The bar is wiped when the last copy of the callback goes, so make one for each call.
semspace::ProgressCallback progress_bar();

/// Passes each line of the standard input to `answer`, until it ends or says "quit". At a terminal
/// it shows `greeting` and a prompt, and goes on after a mistake. Elsewhere a mistake ends the run.
void prompt(std::string_view greeting, const std::function<void(std::string_view)>& answer);

}  // namespace example
