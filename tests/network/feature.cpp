#include <string>

#include <semspace/core/label_index.hpp>
#include <semspace/network/feature.hpp>

#include "support/test.hpp"

static_assert(ss::PortableLabel<ss::Feature>);

TEST_CASE("A feature shows on which side its concept stands") {
  CHECK(ss::label_text(ss::Feature::right("IsA", "sport")) == "IsA/sport");
  CHECK(ss::label_text(ss::Feature::left("IsA", "sport")) == "sport\\IsA");
}

TEST_CASE("Features that print alike are still different labels") {
  const ss::LabelIndex<ss::Feature> index{ss::Feature::right("a/b", "c"),
                                          ss::Feature::right("a", "b/c"),
                                          ss::Feature::left("a", "b/c")};
  CHECK(index.position(ss::Feature::right("a", "b/c")) == 1);
  CHECK_THROWS_WITH(index.position(ss::Feature::left("IsA", "pig")), mentions("pig\\IsA"));
}

TEST_CASE("A feature comes back from its bytes") {
  using Traits = ss::LabelTraits<ss::Feature>;
  for (const auto& feature :
       {ss::Feature::left("IsA", "機械"), ss::Feature::right("", std::string("a\0b", 3))}) {
    CHECK(Traits::from_bytes(Traits::bytes(feature)) == feature);
  }
  CHECK(Traits::bytes(ss::Feature::left("a", "b")) == std::string("L\1\0\0\0\0\0\0\0ab", 11));
  CHECK_THROWS_AS(Traits::from_bytes(""), ss::InvalidArgument);
  CHECK_THROWS_AS(Traits::from_bytes("R12"), ss::InvalidArgument);
}
