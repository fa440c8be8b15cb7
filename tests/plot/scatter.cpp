#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include <semspace/io/svg.hpp>
#include <semspace/plot/scatter.hpp>
#include <semspace/plot/singular_values.hpp>

#include "plot/fixtures.hpp"
#include "support/test.hpp"

namespace {

ss::DenseMatrix<> compass() {
  return {{"middle", "east", "north", "far west"},
          ss::DenseValues<double>{{0, 7, 0}, {1, 7, 0}, {0, 7, 2}, {-9, 7, 0}}};
}

}  // namespace

TEST_CASE("A scatter puts the chosen axes to the right and upwards") {
  const std::string svg = ss::plot_scatter(compass(), 0, 2, {.title = "Bearings"});
  const auto middle = dot_centre(svg, "middle");
  const auto east = dot_centre(svg, "east") - middle;
  CHECK(east.real() > 0);
  CHECK(east.imag() == 0);
  CHECK((dot_centre(svg, "far west") - middle).real() == Approx(-9 * east.real()).margin(1));
  CHECK(dot_centre(svg, "north").imag() < middle.imag());
  for (const char* text : {"Bearings", "axis 2", "middle", "east", "north", "far west"}) {
    CHECK(shows_text(svg, text));
  }
}

TEST_CASE("A budget keeps the most important points, or those round the focus") {
  using Names = std::vector<std::string>;
  const std::string longest = ss::plot_scatter(compass(), 0, 2, {.max_nodes = 2, .max_labels = 1});
  CHECK(hovers_of(longest) == Names{"far west", "north"});
  CHECK(shows_text(longest, "far west"));
  CHECK_FALSE(shows_text(longest, "north"));
  CHECK(shows_text(longest, "2 of 4 shown"));
  CHECK(hovers_of(ss::plot_scatter(ss::Embedding(compass()), 0, 2, {.max_nodes = 2})) ==
        Names{"east", "middle"});
  CHECK(hovers_of(ss::plot_scatter(compass(), 0, 2, {.focus = "north", .max_nodes = 2})) ==
        Names{"middle", "north"});
  const auto eastern = [](const std::string& label) { return label == "east" ? 1 : 0; };
  CHECK(hovers_of(ss::plot_scatter(compass(), 0, 2, {.importance = eastern, .max_nodes = 1})) ==
        Names{"east"});
}

TEST_CASE("Users' names and titles stay text, and their colours stay colours") {
  const std::string svg = ss::plot_scatter(
      compass(), 0, 2,
      {.title = "</text><b>",
       .name = [](const std::string& label) { return label == "east" ? "<b>" : label; },
       .color = [](const std::string& label) { return label == "north" ? "Teal" : ""; }});
  CHECK(svg.find("<b>") == std::string::npos);
  CHECK(shows_text(svg, "&#60;b&#62;"));
  CHECK(dot_attribute(svg, "north", "fill") == "Teal");
  CHECK(dot_attribute(svg, "middle", "fill").starts_with('#'));
  for (const char* color : {"url(#a)", "red\" x=\"", "#12345"}) {
    CHECK_THROWS_WITH(
        ss::plot_scatter(compass(), 0, 2, {.color = [&](const auto&) { return color; }}),
        mentions(color));
  }
}

TEST_CASE("No points, equal points and named columns can be drawn") {
  const ss::DenseMatrix<int, std::string, float> same({7, 8}, {"height", "weight"},
                                                      ss::DenseValues<float>::Ones(2, 2));
  const std::string svg = ss::plot_scatter(same, "weight", "height");
  CHECK(dot_centre(svg, "7") == dot_centre(svg, "8"));
  CHECK((shows_text(svg, "7") && shows_text(svg, "8") && shows_text(svg, "weight")));
  const std::string empty = ss::plot_scatter(ss::Embedding(compass()).select({}), 0, 1);
  CHECK(hovers_of(empty).empty());
  CHECK((svg + empty).find("nan") == std::string::npos);
}

TEST_CASE("Bad input to a scatter is named") {
  CHECK_THROWS_WITH(ss::plot_scatter(compass(), 0, 3), mentions("3"));
  CHECK_THROWS_WITH(ss::plot_scatter(compass(), 0, 1, {.focus = "south"}), mentions("south"));
  CHECK_THROWS_WITH(ss::plot_scatter(compass(), 0, 1, {.max_nodes = 0}), mentions("max_nodes"));
  CHECK_THROWS_WITH(ss::plot_scatter(compass(), 0, 1, {.size = 10}), mentions("size"));
  const ss::DenseMatrix<> lost({"lost"}, ss::DenseValues<double>{{0, std::nan("")}});
  CHECK_THROWS_WITH(ss::plot_scatter(lost, 0, 1), mentions("lost"));
}

TEST_CASE("Singular values are drawn in proportion, and written as they are") {
  const ss::Svd<> f{{}, Eigen::Vector3d(4, 2, 0), {}};
  const std::string svg = ss::plot_singular_values(f);
  const auto fall = dot_centre(svg, "axis 1: 2") - dot_centre(svg, "axis 0: 4");
  CHECK(fall.imag() > 0);
  CHECK(std::abs(dot_centre(svg, "axis 1: 2") + fall - dot_centre(svg, "axis 2: 0")) < 0.3);
  CHECK(hovers_of(ss::plot_singular_values(ss::Svd<>{})).empty());

  std::ostringstream out;
  ss::write_svg(out, svg);
  CHECK(out.str() == svg);
  CHECK_THROWS_WITH(ss::write_svg(out, "values.svg"), mentions("values.svg"));
}
