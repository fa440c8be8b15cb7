// Answers questions about a semantic network at a prompt: what is similar, what is likely, and why.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/io/save/reasoning.hpp>
#include <semspace/matrix/print.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/reasoning/fit.hpp>

#include "support/model_file.hpp"
#include "support/network_file.hpp"
#include "support/program.hpp"

namespace ss = semspace;

namespace {

constexpr std::string_view questions_help = R"(Questions:
  known pig                     what the network says
  similar pig                   the nearest concepts
  predict pig                   likely facts that the network does not hold
  why pig, IsA/ruminant         the known facts behind a prediction
  category car, bus, -train     what they share, and what else is like them
  imagine IsA/bird, -IsA/hawk   the same for a new concept with these features
A minus sign counts against. If a name holds a comma, separate the names with semicolons.
)";

std::vector<std::string_view> split_list(std::string_view text) {
  const char separator = text.find(';') == std::string_view::npos ? ',' : ';';
  std::vector<std::string_view> items;
  while (!text.empty()) items.push_back(ss::detail::trim(ss::detail::take_until(text, separator)));
  if (items.empty()) throw ss::InvalidArgument("the question names nothing");
  return items;
}

class Oracle {
 public:
  Oracle(ss::AnalogySpace<> space, int answers) : space_(std::move(space)), answers_(answers) {}

  void answer(std::string_view question) const {
    const std::string verb = ss::detail::ascii_lowercase(ss::detail::take_word(question));
    const std::string_view rest = ss::detail::trim(question);
    if (verb == "known") return show_known(rest);
    if (verb == "similar") return show("Similar", space_.neighbours(rest));
    if (verb == "predict") return show("Likely", space_.predict(rest));
    if (verb == "why") return explain(split_list(rest));
    if (verb == "category") return categorize(split_list(rest));
    if (verb == "imagine") return imagine(split_list(rest));
    if (verb != "help")
      throw ss::InvalidArgument(ss::detail::excerpt(verb) + " is no question; try help");
    std::cout << questions_help;
  }

 private:
  template <class Label>
  void show(std::string_view title, const ss::LazyVector<Label>& scores) const {
    std::cout << title << ":\n" << scores.top(answers_);
  }

  void show_known(std::string_view subject) const {
    auto facts = space_.known().row(subject).top(space_.known().cols());
    std::erase_if(facts, [](const auto& fact) { return fact.score == 0; });
    std::cout << facts;
  }

  // Every known feature adds to a prediction or takes from it, and nothing else does.
  void explain(const std::vector<std::string_view>& items) const {
    if (items.size() != 2) throw ss::InvalidArgument("why takes a concept and a feature");
    auto [prediction, baseline, reasons] = space_.explain(items[0], feature_named(items[1]));
    std::ranges::stable_sort(reasons, {}, [](const auto& r) { return -std::abs(r.score); });
    reasons.resize(std::min<std::size_t>(reasons.size(), answers_));
    double rest = prediction;
    for (const auto& reason : reasons) rest -= reason.score;
    std::cout << "The score is " << prediction << ", from:\n" << reasons;
    if (std::abs(rest) > 1e-6) std::cout << "and " << rest << " from the other facts\n";
  }

  // A category times a view is the weighted sum of its members' rows.
  void categorize(const std::vector<std::string_view>& items) const {
    ss::Mix<> category;
    std::vector<std::string> members;
    for (std::string_view item : items) {
      const double weight = space_.known().row_labels().contains(item) ? 1 : take_sign(item);
      category.emplace_back(item, weight);
      members.emplace_back(item);
    }
    show("In common", category * space_.predictions());
    show("Like them", (category * ss::similarity(space_.factors())).without(members));
  }

  // The new concept is placed on the axes that the SVD has already found.
  void imagine(const std::vector<std::string_view>& items) const {
    ss::Mix<ss::Feature> features;
    for (std::string_view item : items) {
      const double weight = take_sign(item);
      features.emplace_back(feature_named(item), weight);
    }
    const auto imagined = space_.new_concept(features);
    show("Likely", imagined.predictions);
    show("Similar", imagined.neighbours);
  }

  static double take_sign(std::string_view& item) {
    if (!item.starts_with('-')) return 1;
    item = ss::detail::trim(item.substr(1));
    return -1;
  }

  /// Features are typed as they are printed, such as IsA/bird or wing\PartOf.
  [[nodiscard]] const ss::Feature& feature_named(std::string_view text) const {
    for (const ss::Feature& feature : space_.known().col_labels()) {
      if (ss::label_text(feature) == text) return feature;
    }
    throw ss::UnknownLabel(text);
  }

  ss::AnalogySpace<> space_;
  int answers_;
};

}  // namespace

int main(int argc, char** argv) {
  example::Program program("Answers questions about a semantic network.\n\n" +
                           std::string(questions_help));
  example::NetworkFile network_file(program);
  example::ModelFile model_file(program);
  ss::Recipe recipe;
  int answers = 8;
  std::vector<std::string> questions;
  program.training_option("-k,--axes", &recipe.axes, "How many axes to keep");
  program.training_option("--weight-power", &recipe.weight_power,
                          "Raise each weight to this power");
  program.training_option("--axis-power", &recipe.axis_power,
                          "Raise each singular value to this power");
  program.option("-n,--answers", &answers, "How many answers to show");
  program.repeated_option("-q,--question", &questions, "Answer this, and show no prompt");

  return program.run(argc, argv, [&] {
    const auto fit = [&] {
      const auto known =
          ss::concept_feature_matrix(network_file.read(), {.cutoff = network_file.cutoff()});
      network_file.require_concepts(known.rows());
      return ss::analogy_space(known, recipe, {.progress = example::progress_bar()});
    };
    const Oracle oracle(model_file.load_or_fit(fit), answers);
    for (const std::string& question : questions) {
      std::cout << "\n> " << question << '\n';
      oracle.answer(question);
    }
    if (questions.empty()) {
      example::prompt(questions_help, [&](std::string_view line) { oracle.answer(line); });
    }
  });
}
