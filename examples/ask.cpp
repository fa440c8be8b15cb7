// Answers questions about a semantic network at a prompt: what is similar, what is likely, and why.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/io/save/reasoning.hpp>
#include <semspace/matrix/print.hpp>
#include <semspace/network/matrices.hpp>
#include <semspace/reasoning/fit.hpp>
#include <semspace/reasoning/link_predictor.hpp>

#include "support/model_file.hpp"
#include "support/network_file.hpp"
#include "support/program.hpp"

namespace ss = semspace;

namespace {

constexpr std::string_view questions_help = R"(Questions:
  known pig                     what the network says
  similar pig                   the nearest concepts
  predict pig                   likely facts that the network does not hold
  fill ?, PartOf, car           likely answers that it does not hold; either end may be the ?
  why pig, IsA, mammal          the known facts behind a score; or why pig, IsA/mammal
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

// The link predictor answers questions about facts, and the SVD those about likeness. A saved file
// that holds only an SVD answers both.
class Answerer {
 public:
  Answerer(ss::AnalogySpace<> space, std::optional<ss::LinkPredictor<>> links, int answers)
      : space_(std::move(space)), links_(std::move(links)), answers_(answers) {}

  void answer(std::string_view question) const {
    const std::string verb = ss::detail::ascii_lowercase(ss::detail::take_word(question));
    const std::string_view rest = ss::detail::trim(question);
    if (verb == "known") return show_known(rest);
    if (verb == "similar") return show("Similar", space_.neighbours(rest));
    if (verb == "predict") return predict(rest);
    if (verb == "fill") return fill(split_list(rest));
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

  void predict(std::string_view subject) const {
    if (!links_) return show("Likely", space_.predict(subject));
    const auto facts = links_->likely_facts(subject, answers_);
    std::cout << "Likely:\n" << facts;
  }

  void fill(const std::vector<std::string_view>& items) const {
    if (items.size() != 3 || (items[0] == "?") == (items[2] == "?")) {
      throw ss::InvalidArgument("fill takes a source, a relation and a target, with ? for one end");
    }
    if (!links_) throw ss::InvalidArgument("this file holds no link predictor; fit a new one");
    show("Likely", items[0] == "?" ? links_->sources(items[1], items[2])
                                   : links_->targets(items[0], items[1]));
  }

  void explain(const std::vector<std::string_view>& items) const {
    if (items.size() != 2 && items.size() != 3) {
      throw ss::InvalidArgument(
          "why takes a source, a relation and a target, or a concept and a feature");
    }
    const ss::Feature feature =
        items.size() == 2 ? feature_named(items[1])
                          : ss::Feature::right(std::string(items[1]), std::string(items[2]));
    if (!links_) return show_reasons(space_.explain(items[0], feature));
    show_reasons(feature.side == ss::Side::right
                     ? links_->explain(items[0], feature.relation, feature.other)
                     : links_->explain(feature.other, feature.relation, items[0]));
  }

  template <class Label>
  void show_reasons(ss::Explanation<Label> explanation) const {
    auto& [prediction, baseline, reasons] = explanation;
    std::ranges::sort(reasons, {},
                      [](const auto& r) { return std::pair(-std::abs(r.score), r.label); });
    reasons.resize(std::min<std::size_t>(reasons.size(), answers_));
    double rest = prediction - baseline;
    for (const auto& reason : reasons) rest -= reason.score;
    std::cout << "The score is " << prediction << ", from:\n" << reasons;
    if (std::abs(rest) > 1e-6) std::cout << "and " << rest << " from the other facts\n";
    if (baseline != 0) std::cout << "on a baseline of " << baseline << '\n';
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
  [[nodiscard]] ss::Feature feature_named(std::string_view text) const {
    for (const ss::Feature& feature : space_.known().col_labels()) {
      if (ss::label_text(feature) == text) return feature;
    }
    if (!links_) throw ss::UnknownLabel(text);
    for (const std::string& relation : links_->network().relations()) {  // one that nothing has yet
      if (text.starts_with(relation + '/')) {
        return ss::Feature::right(relation, std::string(text.substr(relation.size() + 1)));
      }
      if (text.ends_with('\\' + relation)) {
        return ss::Feature::left(relation,
                                 std::string(text.substr(0, text.size() - relation.size() - 1)));
      }
    }
    throw ss::UnknownLabel(text);
  }

  ss::AnalogySpace<> space_;
  std::optional<ss::LinkPredictor<>> links_;
  int answers_;
};

template <class Fit>
Answerer load_or_fit(const example::ModelFile& file, const Fit& fit, int answers) {
  try {
    auto [space, links] = file.load_or_fit(fit);
    return {std::move(space), links, answers};
  } catch (const ss::FileError& error) {
    if (std::string_view(error.what()).find("holds \"AnalogySpace") == std::string_view::npos)
      throw;
    return {file.load_or_fit([&] { return std::get<0>(fit()); }), std::nullopt, answers};
  }
}

}  // namespace

int main(int argc, char** argv) {
  example::Program program("Answers questions about a semantic network.\n\n" +
                           std::string(questions_help));
  example::NetworkFile network_file(program);
  example::ModelFile model_file(program);
  ss::Recipe recipe;
  int answers = 8;
  std::vector<std::string> questions;
  program.training_option("-k,--axes", &recipe.axes, "How many axes to keep for likeness");
  program.training_option("--weight-power", &recipe.weight_power,
                          "Raise each weight to this power");
  program.training_option("--axis-power", &recipe.axis_power,
                          "Raise each singular value to this power");
  program.option("-n,--answers", &answers, "How many answers to show");
  program.repeated_option("-q,--question", &questions, "Answer this, and show no prompt");

  return program.run(argc, argv, [&] {
    const auto fit = [&] {
      const ss::Network network = network_file.read();
      const auto known = ss::concept_feature_matrix(network, {.cutoff = network_file.cutoff()});
      network_file.require_concepts(known.rows());
      return std::tuple{ss::analogy_space(known, recipe, {.progress = example::progress_bar()}),
                        ss::link_predictor(network, {.progress = example::progress_bar()})};
    };
    const Answerer answerer = load_or_fit(model_file, fit, answers);
    for (const std::string& question : questions) {
      std::cout << "\n> " << question << '\n';
      answerer.answer(question);
    }
    if (questions.empty()) {
      example::prompt(questions_help, [&](std::string_view line) { answerer.answer(line); });
    }
  });
}
