#include <complex>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/plot/detail/axes.hpp>
#include <semspace/plot/detail/labels.hpp>

#include "support/test.hpp"

TEST_CASE("Any bytes become text that XML can hold") {
  using ss::detail::xml_text;
  const std::string replaced = "\xef\xbf\xbd";
  CHECK(xml_text("<a href='x'>&\"") == "&#60;a href=&#39;x&#39;&#62;&#38;&#34;");
  CHECK(xml_text("naïve 日本 🐘") == "naïve 日本 🐘");
  CHECK(xml_text("a\tb\r\n") == "a b  ");
  CHECK(xml_text(std::string("\0\x1b", 2)) == replaced + replaced);
  CHECK(xml_text("\xff<\xe6\x97") == replaced + "&#60;" + replaced + replaced);
  CHECK(xml_text("\xef\xbf\xbf") == replaced);
}

TEST_CASE("A long name is cut between characters") {
  CHECK(ss::detail::fit_text("日本語の名前", 10, 45).text == "日本語…");
  CHECK(ss::detail::fit_text("short", 10, 45).text == "short");
}

TEST_CASE("Long names are shortened so that they still differ") {
  const auto shown = [](const std::vector<std::string>& names) {
    std::vector<ss::detail::Mark> marks;
    marks.reserve(names.size());
    for (const auto& name : names) {
      marks.push_back({.at = {0, 40.0 * static_cast<double>(marks.size())}, .name = name});
    }
    const ss::detail::LabelRoom room{.frame = {0, {900, 900}}, .max_labels = 9, .longest = 130};
    std::vector<std::string> texts;
    for (const auto& label : ss::detail::place_labels(marks, room)) {
      texts.push_back(label.value().name.text);
    }
    return texts;
  };
  CHECK(shown({"Abnormality of the skeleton", "Abnormality of the eye socket", "Abnormal gait"}) ==
        std::vector<std::string>{"…of the skeleton", "…the eye socket", "Abnormal gait"});
  const std::string run(40, 'x');
  const auto texts =
      shown({run + "a" + run, run + "b" + run, run + "c" + run, run + "1", run + "2"});
  CHECK(std::set(texts.begin(), texts.end()).size() == 5);
}

TEST_CASE("Turned boxes overlap only if they share area") {
  using ss::detail::Box;
  const Box slanted{{0, 0}, {10, 1}, std::polar(1.0, 0.785)};
  CHECK(slanted.overlaps({{5, 5}, {1, 1}}));
  CHECK_FALSE(slanted.overlaps({{5, -5}, {1, 1}}));
  CHECK_FALSE(slanted.overlaps({{0, 3}, {10, 1}, slanted.along}));
}

TEST_CASE("Labels of a crowd neither overlap nor leave the frame, and the first comes first") {
  ss::Random random(1);
  std::vector<ss::detail::Mark> marks(1200);
  for (auto& mark : marks) {
    mark.at = {100 * random.normal(), 100 * random.normal()};
    mark.name = std::string(1 + random.below(12), 'a');
  }
  marks[0].at = 0;
  const auto labels = ss::detail::place_labels(marks, {.frame = {0, {250, 250}}, .max_labels = 90});
  REQUIRE(labels[0].has_value());
  std::vector<ss::detail::Box> boxes;
  for (const auto& label : labels) {
    if (label) boxes.push_back(label->box);
  }
  CHECK(boxes.size() == 90);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    REQUIRE(std::abs(boxes[i].centre.real()) + boxes[i].half.real() <= 250);
    for (std::size_t j = 0; j < i; ++j) {
      const auto apart = boxes[i].centre - boxes[j].centre;
      const auto needed = boxes[i].half + boxes[j].half;
      REQUIRE((std::abs(apart.real()) >= needed.real() || std::abs(apart.imag()) >= needed.imag()));
    }
  }
}

TEST_CASE("Every range gets a few round ticks") {
  using ss::detail::Scale;
  CHECK(Scale(0, 1).ticks().size() == 6);
  CHECK(Scale::text(Scale(0, 0.7).ticks()[3]) == "0.3");
  CHECK(Scale(0, 2, true).ticks() == std::vector<double>{0, 1, 2});
  for (const Scale scale : {Scale(0, 0), Scale(5, 5), Scale(-1e308, 1.7e308), Scale(1, 1 + 1e-9),
                            Scale(1e-320, 2e-320), Scale(-3e-200, 1e-200)}) {
    CHECK(scale.ticks().size() >= 3);
    CHECK(scale.ticks().size() <= 10);
  }
}
