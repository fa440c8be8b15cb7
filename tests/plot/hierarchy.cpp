#include <algorithm>
#include <cmath>
#include <complex>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/io/hierarchy_table.hpp>
#include <semspace/plot/disk.hpp>
#include <semspace/plot/hierarchy.hpp>
#include <semspace/poincare/train.hpp>

#include "plot/fixtures.hpp"
#include "support/test.hpp"

namespace {

ss::Hierarchy<> pet_tree() {
  return {{"dog", "animal"}, {"cat", "animal"}, {"fish", "animal"}, {"pug", "dog"},
          {"collie", "dog"}, {"tabby", "cat"},  {"pug", "toy"}};
}

}  // namespace

TEST_CASE("A hierarchy's nodes are sized by degree and coloured by depth") {
  const std::string svg = ss::plot_hierarchy(pet_tree());
  for (const auto tree = pet_tree(); const auto& label : tree.labels())
    CHECK(shows_text(svg, label));
  CHECK(pieces_of(svg, "<path", ">").size() == 7);
  CHECK(std::stod(dot_attribute(svg, "dog", "r")) > std::stod(dot_attribute(svg, "cat", "r")));
  CHECK(dot_attribute(svg, "dog", "fill") == dot_attribute(svg, "fish", "fill"));
  CHECK(dot_attribute(svg, "dog", "fill") != dot_attribute(svg, "pug", "fill"));
}

TEST_CASE("A budget goes to a focus's ancestors, then its descendants, then its neighbours") {
  using Names = std::vector<std::string>;
  const auto drawn = [](int budget) {
    return hovers_of(ss::plot_hierarchy(pet_tree(), {.focus = "cat", .max_nodes = budget}));
  };
  CHECK(drawn(2) == Names{"animal", "cat"});
  CHECK(drawn(3) == Names{"animal", "cat", "tabby"});
  CHECK(drawn(5) == Names{"animal", "cat", "dog", "fish", "tabby"});
  CHECK(hovers_of(ss::plot_hierarchy(pet_tree(), {.max_nodes = 2})) == Names{"animal", "dog"});
  CHECK_THROWS_WITH(ss::plot_hierarchy(pet_tree(), {.focus = "newt"}), mentions("newt"));
}

TEST_CASE("An empty hierarchy, a chain and a large star can be drawn") {
  CHECK(hovers_of(ss::plot_hierarchy(ss::Hierarchy<>())).empty());
  std::vector<std::pair<int, int>> chain;
  std::vector<std::pair<int, int>> star;
  for (int i = 1; i <= 2000; ++i) chain.emplace_back(i, i - 1);
  for (int i = 1; i <= 100'000; ++i) star.emplace_back(i, 0);
  for (const auto& pairs : {chain, star}) {
    const std::string svg = ss::plot_hierarchy(ss::Hierarchy<int>(pairs));
    CHECK(hovers_of(svg).size() == 1500);
    CHECK(svg.find("nan") == std::string::npos);
  }
}

TEST_CASE("An edge in the disk is the arc that holds the geodesic") {
  const ss::detail::Disk disk{{0, 0}, 10'000};
  ss::Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const auto p = std::polar(0.99 * random.uniform(), 7 * random.uniform());
    const auto q = std::polar(0.99 * random.uniform(), 7 * random.uniform());
    const std::string path = disk.geodesic_path(p, q);
    std::istringstream arc(path.substr(path.find('A') + 1));
    double radius = 0;
    int sweep = 0;
    REQUIRE(arc >> radius >> radius >> sweep >> sweep >> sweep);

    // By the SVG specification, a short arc of sweep 1 has its centre on the chord's side of
    // rising angle.
    const auto half = (disk.place(q) - disk.place(p)) / 2.0;
    const double depth = std::sqrt(radius * radius / std::norm(half) - 1);
    const auto centre = disk.place(p) + half * std::complex(1.0, sweep == 1 ? depth : -depth);
    const ss::BallVector on =
        ss::geodesic(Eigen::Vector2d(p.real(), p.imag()), Eigen::Vector2d(q.real(), q.imag()), 0.4);
    REQUIRE(std::abs(disk.place({on[0], on[1]}) - centre) == Approx(radius).margin(0.5).epsilon(0));
  }
}

TEST_CASE("The disk of mammals names and colours the main groups") {
  const auto mammals = ss::read_hierarchy(project_file("data/mammals.tsv"));
  const auto ball = ss::embed_poincare(mammals, {.dimensions = 2, .epochs = 30});
  const std::string svg = ss::plot_disk(ball, mammals);
  CHECK(std::ssize(hovers_of(svg)) == mammals.size());
  for (const char* group : {"mammal.n.01", "carnivore.n.01", "ungulate.n.01", "rodent.n.01"}) {
    CHECK(shows_text(svg, group));
  }
  CHECK(dot_attribute(svg, "pug.n.01", "fill") == dot_attribute(svg, "carnivore.n.01", "fill"));
  CHECK(dot_attribute(svg, "pug.n.01", "fill") != dot_attribute(svg, "horse.n.01", "fill"));

  // Round a focus, what was a speck on the rim is spread over the disk.
  const std::string dogs = ss::plot_disk(ball, mammals, {.focus = "dog.n.01", .max_nodes = 200});
  const auto spread = [](const std::string& picture) {
    return std::abs(dot_centre(picture, "terrier.n.01") - dot_centre(picture, "pug.n.01"));
  };
  CHECK(spread(dogs) > 2 * spread(svg));
}

TEST_CASE("By default the disk's radii are in proportion to depth") {
  const ss::RelatedPairs<> path{{"a", "b"}, {"b", "a"}, {"c", "b"}};
  const ss::PoincareEmbedding<> ball(
      {"a", "b", "c"}, ss::DenseValues<double>{{0, 0}, {std::tanh(3), 0}, {std::tanh(12), 0}});
  const std::string svg = ss::plot_disk(ball, path);
  const auto from_centre = [&](const char* name) {
    return std::abs(dot_centre(svg, name) - dot_centre(svg, "a"));
  };
  CHECK(from_centre("c") == Approx(4 * from_centre("b")).epsilon(0.01));
  CHECK(pieces_of(svg, "<path", ">").size() == 2);
}

TEST_CASE("The disk takes any pairs, and only points in two dimensions") {
  const ss::RelatedPairs<> ring{{"a", "b"}, {"b", "c"}, {"c", "a"}};
  const ss::PoincareEmbedding<> ball({"c", "b", "a"},
                                     ss::DenseValues<double>{{0, 0}, {0.5, 0}, {0, 0.25}});
  const std::string svg = ss::plot_disk(ball, ring, {.scale = ss::DiskScale::disk});
  const auto to_b = dot_centre(svg, "b") - dot_centre(svg, "c");
  const auto to_a = dot_centre(svg, "a") - dot_centre(svg, "c");
  CHECK(std::abs(to_a - to_b * std::complex(0.0, -0.5)) < 0.3);
  CHECK_THROWS_AS(ss::plot_disk(ball, pet_tree()), ss::UnknownLabel);
  const ss::PoincareEmbedding<> solid(ring.labels(), ss::DenseValues<double>::Zero(3, 3));
  CHECK_THROWS_WITH(ss::plot_disk(solid, ring), mentions("dimensions = 2"));
}
