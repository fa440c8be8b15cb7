#include "program.hpp"

#include <algorithm>
#include <concepts>
#include <exception>
#include <filesystem>
#include <iostream>
#include <new>
#include <set>
#include <system_error>
#include <utility>

#include <CLI/CLI.hpp>

#include <semspace/io/gzip.hpp>

namespace example {
namespace {

int fail(const std::string& program, std::string message, int status) {
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' '; }, ' ');
  std::cerr << program << ": " << message << '\n';
  return status;
}

std::vector<std::filesystem::path>& protected_paths() {
  static std::vector<std::filesystem::path> paths;
  return paths;
}

bool is_or_holds(const std::filesystem::path& source, const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!fs::is_directory(source, ignored)) return fs::equivalent(source, file, ignored);
  const auto walk = fs::directory_options::follow_directory_symlink |
                    fs::directory_options::skip_permission_denied;
  std::set<fs::path> seen{fs::canonical(source)};  // Links may lead in a circle.
  for (fs::recursive_directory_iterator entry(source, walk), end; entry != end; ++entry) {
    if (fs::equivalent(*entry, file, ignored)) return true;
    if (entry->is_directory(ignored) && !seen.insert(fs::canonical(*entry)).second) {
      entry.disable_recursion_pending();
    }
  }
  return false;
}

}  // namespace

Program::Program(std::string description) : description_(std::move(description)) {}

void Program::option(std::string names, Target target, std::string help,
                     std::vector<std::string> choices) {
  options_.push_back({std::move(names), target, std::move(help), std::move(choices)});
}

void Program::repeated_option(std::string names, std::vector<std::string>* target,
                              std::string help) {
  option(std::move(names), target, std::move(help));
  options_.back().repeated = true;
}

void Program::training_option(std::string names, Target target, std::string help,
                              std::vector<std::string> choices) {
  option(std::move(names), target, std::move(help), std::move(choices));
  options_.back().for_training = true;
}

void Program::input_option(std::string names, std::string* path, std::string help) {
  training_option(std::move(names), path, std::move(help));
  options_.back().is_input = true;
}

// Where the library says "the skip_lines option", a user of this program needs "--skip-lines".
std::string Program::with_flag_names(std::string message) const {
  for (const Option& option : options_) {
    const std::size_t dashes = option.names.find("--");
    if (dashes == std::string::npos) continue;
    const std::string flag = option.names.substr(dashes);
    std::string phrase = "the " + flag.substr(2) + " option";
    std::ranges::replace(phrase, '-', '_');
    for (auto at = message.find(phrase); at != std::string::npos; at = message.find(phrase, at)) {
      message.replace(at, phrase.size(), flag);
    }
  }
  return message;
}

int Program::run(int argc, const char* const* argv, const std::function<void()>& lesson) const {
  const std::string name = std::filesystem::path(argv[0]).filename().string();
  CLI::App app(description_, name);
  std::vector<const CLI::Option*> for_training;
  for (const Option& option : options_) {
    const auto declare = [&]<class Value>(Value* value) {
      if constexpr (std::same_as<Value, bool>) {
        return app.add_flag(option.names, *value, option.help);
      } else {
        return app.add_option(option.names, *value, option.help)->capture_default_str();
      }
    };
    CLI::Option* declared = std::visit(declare, option.target);
    if (option.repeated) declared->allow_extra_args(false);
    if (!option.choices.empty()) declared->check(CLI::IsMember(option.choices));
    if (option.for_training) for_training.push_back(declared);
  }

  try {
    app.parse(argc, argv);
    const CLI::Option* load = app.get_option_no_throw("--load");
    for (const CLI::Option* other : for_training) {
      if (load == nullptr || load->count() == 0 || other->count() == 0) continue;
      throw CLI::ValidationError("--load takes a fitted model, so it cannot be used with " +
                                 other->get_name());
    }
    protect("/dev/stdin");
    for (const Option& option : options_) {
      if (option.is_input) protect(*std::get<std::string*>(option.target));
    }
    lesson();
    return std::cout.flush() ? 0 : fail(name, "cannot write to the standard output", 1);
  } catch (const CLI::Success& request_for_help) {
    return app.exit(request_for_help);
  } catch (const CLI::ParseError& error) {
    return fail(name, std::string(error.what()) + " (see --help)", 2);
  } catch (const std::bad_alloc&) {
    return fail(name, "out of memory", 1);
  } catch (const std::exception& error) {
    return fail(name, with_flag_names(error.what()), 1);
  }
}

std::string data_file(std::string_view name) {
  return (std::filesystem::path(SEMSPACE_SOURCE_DIR) / "data" / name).string();
}

semspace::Input input(const std::string& path) {
  protect(path);
  return semspace::gzip(path == "-" ? semspace::Input(std::cin, "the standard input")
                                    : semspace::Input(path));
}

void protect(const std::string& path) { protected_paths().emplace_back(path); }

std::filesystem::path output(const std::filesystem::path& path) {
  // A folder on the way, as in "new/../mine.csv", may be made only later.
  std::error_code ignored;
  for (const auto& file : {path, std::filesystem::weakly_canonical(path, ignored)}) {
    if (!is_regular_file(file, ignored)) continue;
    for (const auto& source : protected_paths()) {
      if (!is_or_holds(source, file)) continue;
      throw semspace::InvalidArgument("writing " + path.string() + " would overwrite " +
                                      (is_directory(source) ? "a file in " : "") + source.string() +
                                      ", which this run uses; choose another name");
    }
  }
  return path;
}

}  // namespace example
