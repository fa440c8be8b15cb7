#pragma once

#include <compare>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>

namespace semspace {

/// Where the other concept of a feature stands in the statement.
enum class Side : std::uint8_t { left, right };

/// A statement with one concept left blank. "Baseball is a sport" gives baseball the right feature
/// `IsA/sport`, and sport the left feature `baseball\IsA`.
struct Feature {
  Side side = Side::right;
  std::string relation{};
  std::string other{};

  /// `other` `relation` ___
  static Feature left(std::string relation, std::string other) {
    return {Side::left, std::move(relation), std::move(other)};
  }

  /// ___ `relation` `other`
  static Feature right(std::string relation, std::string other) {
    return {Side::right, std::move(relation), std::move(other)};
  }

  friend std::strong_ordering operator<=>(const Feature&, const Feature&) = default;
};

template <>
struct LabelTraits<Feature> {
  static std::uint64_t hash(const Feature& feature) noexcept {
    return detail::combine_hashes(
        detail::hash_bytes(feature.relation) + static_cast<std::uint64_t>(feature.side),
        detail::hash_bytes(feature.other));
  }

  static std::string text(const Feature& feature) {
    return feature.side == Side::right ? feature.relation + '/' + feature.other
                                       : feature.other + '\\' + feature.relation;
  }

  /// `L` or `R`, then the relation and the other concept as a pair.
  static std::string bytes(const Feature& feature) {
    return (feature.side == Side::left ? 'L' : 'R') +
           Names::bytes({feature.relation, feature.other});
  }

  static Feature from_bytes(std::string_view bytes) {
    if (!bytes.starts_with('L') && !bytes.starts_with('R')) {
      throw InvalidArgument("a feature label has no side");
    }
    auto [relation, other] = Names::from_bytes(bytes.substr(1));
    return {bytes.front() == 'L' ? Side::left : Side::right, std::move(relation), std::move(other)};
  }

  static std::string name() { return "feature"; }

 private:
  using Names = LabelTraits<std::pair<std::string, std::string>>;
};

inline std::ostream& operator<<(std::ostream& out, const Feature& feature) {
  return out << label_text(feature);
}

}  // namespace semspace
