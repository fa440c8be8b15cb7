#include "program.hpp"

#include <algorithm>
#include <concepts>
#include <exception>
#include <filesystem>
#include <iostream>
#include <new>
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

int Program::run(int argc, const char* const* argv, const std::function<void()>& lesson) const {
  const std::string name = std::filesystem::path(argv[0]).filename().string();
  CLI::App app(description_, name);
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
  }

  try {
    app.parse(argc, argv);
    lesson();
    return std::cout.flush() ? 0 : fail(name, "cannot write to the standard output", 1);
  } catch (const CLI::Success& request_for_help) {
    return app.exit(request_for_help);
  } catch (const CLI::ParseError& error) {
    return fail(name, std::string(error.what()) + " (see --help)", 2);
  } catch (const std::bad_alloc&) {
    return fail(name, "out of memory", 1);
  } catch (const std::exception& error) {
    return fail(name, error.what(), 1);
  }
}

std::string data_file(std::string_view name) {
  return (std::filesystem::path(SEMSPACE_SOURCE_DIR) / "data" / name).string();
}

semspace::Input input(const std::string& path) {
  return semspace::gzip(path == "-" ? semspace::Input(std::cin, "the standard input")
                                    : semspace::Input(path));
}

}  // namespace example
