#include <iostream>
#include <string>

#include <unistd.h>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>

#include "program.hpp"

namespace example {

void prompt(std::string_view greeting, const std::function<void(std::string_view)>& answer) {
  const bool at_terminal = isatty(STDIN_FILENO) != 0;
  if (at_terminal) std::cout << greeting;
  for (std::string line; std::cout << (at_terminal ? "\n> " : ""), std::getline(std::cin, line);) {
    if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
    if (line.ends_with('\r')) line.pop_back();
    const std::string_view question = semspace::detail::trim(line);
    if (question == "quit") return;
    try {
      if (!question.empty()) answer(question);
    } catch (const semspace::Error& mistake) {
      if (!at_terminal) throw;
      std::cout << mistake.what() << '\n';
    }
  }
}

}  // namespace example
